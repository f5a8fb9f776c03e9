"""A run's edits, and a glossary, as JSON files in a folder."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from pathlib import Path

from topiclab.edits import Edit
from topiclab.glossary import Glossary
from topiclab.store.damage import OPTIONAL, read_json, read_optional, reading
from topiclab.store.files import write_json

EDITS, GLOSSARY = "edits.json", "glossary.json"


def save_edits(edits: Sequence[Edit], folder: Path) -> None:
    write_json(folder / EDITS, [dataclasses.asdict(edit) for edit in edits])


def load_edits(folder: Path) -> tuple[Edit, ...]:
    with reading(folder / EDITS, OPTIONAL):
        return tuple(
            Edit(
                saved["action"],
                tuple(map(int, saved["topics"])),
                str(saved["text"]),
                {word: float(weight) for word, weight in saved["word_weights"].items()},
                float(saved["threshold"]),
            )
            for saved in read_optional(folder / EDITS, list)
        )


def save_glossary(glossary: Glossary, folder: Path) -> None:
    write_json(folder / GLOSSARY, {"show": glossary.show, "entries": dict(glossary.entries)})


def load_glossary(folder: Path) -> Glossary:
    if not (folder / GLOSSARY).exists():
        return Glossary()
    with reading(folder / GLOSSARY, OPTIONAL):
        saved = read_json(folder / GLOSSARY)
        return Glossary({word: str(display) for word, display in saved["entries"].items()}, saved["show"])
