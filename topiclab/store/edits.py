"""A run's edits, and a glossary, as JSON files in a folder."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from topiclab.edits import Edit
from topiclab.glossary import Glossary
from topiclab.store.damage import OPTIONAL, read_json, read_optional, reading
from topiclab.store.files import locked, write_json

EDITS, GLOSSARY = "edits.json", "glossary.json"
UNDONE = "undone.json"


def save_edits(edits: Sequence[Edit], folder: Path, name: str = EDITS) -> None:
    write_json(folder / name, [dataclasses.asdict(edit) for edit in edits])


def load_edits(folder: Path, name: str = EDITS) -> tuple[Edit, ...]:
    with reading(folder / name, OPTIONAL):
        return tuple(map(_saved_edit, read_optional(folder / name, list)))


def _saved_edit(saved: Mapping[str, Any]) -> Edit:
    topics, weights = tuple(map(int, saved["topics"])), {w: float(x) for w, x in saved["word_weights"].items()}
    return Edit(saved["action"], topics, str(saved["text"]), weights, float(saved["threshold"]))


def change_glossary(folder: Path, change: Callable[[Glossary], Glossary]) -> None:
    with locked(folder):
        save_glossary(change(load_glossary(folder)), folder)


def save_glossary(glossary: Glossary, folder: Path) -> None:
    write_json(folder / GLOSSARY, {"show": glossary.show, "entries": dict(glossary.entries)})


def load_glossary(folder: Path) -> Glossary:
    if not (folder / GLOSSARY).exists():
        return Glossary()
    with reading(folder / GLOSSARY, OPTIONAL):
        saved = read_json(folder / GLOSSARY)
        return Glossary({word: str(display) for word, display in saved["entries"].items()}, saved["show"])
