"""A run's edits, and a glossary, as JSON files in a folder."""

from __future__ import annotations

import functools
import json
import math
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from topiclab.edits import Edit
from topiclab.glossary import Glossary
from topiclab.store.damage import OPTIONAL, read_json, reading
from topiclab.store.files import locked, patiently, write_json
from topiclab.tree import Branch, Division

EDITS, GLOSSARY = "edits.json", "glossary.json"
UNDONE = "undone.json"


def save_edits(edits: Sequence[Edit], folder: Path, name: str = EDITS) -> None:
    """A tree is large, and is written with the first level alone."""
    first = next((step for step, edit in enumerate(edits) if edit.tree), None)
    trees = [list(map(_plain_branch, edit.tree)) if step == first else [] for step, edit in enumerate(edits)]
    plain = [
        vars(edit) | {"word_weights": dict(edit.word_weights), "tree": tree}
        for edit, tree in zip(edits, trees, strict=True)
    ]
    write_json(folder / name, plain, indent=None)


def load_edits(folder: Path, name: str = EDITS) -> tuple[Edit, ...]:
    with reading(folder / name, OPTIONAL):
        return _edits_in(patiently((folder / name).read_bytes)) if (folder / name).exists() else ()


@functools.lru_cache(maxsize=16)  # every click reads the edits of every run
def _edits_in(content: bytes) -> tuple[Edit, ...]:
    if not isinstance(saved := json.loads(content), list):
        raise TypeError(type(saved))
    return tuple(map(_saved_edit, saved))


def _plain_branch(branch: Branch) -> dict[str, Any]:
    return vars(branch) | {"division": branch.division and vars(branch.division)}


def _saved_edit(saved: Mapping[str, Any]) -> Edit:
    return Edit(
        saved["action"],
        tuple(map(int, saved["topics"])),
        str(saved["text"]),
        **vars(_saved_division(saved)),
        level=int(saved.get("level", 0)),
        tree=tuple(map(_saved_branch, saved.get("tree", ()))),
        theme_words=tuple(tuple(map(str, words)) for words in saved.get("theme_words", ())),
        description=str(saved.get("description", "")),
        proposed_by=str(saved.get("proposed_by", "")),
    )


def _saved_branch(saved: Mapping[str, Any]) -> Branch:
    first, second = map(int, saved["parts"])
    return Branch(
        int(saved["whole"]), (first, second), _saved_division(saved["division"]) if saved["division"] else None
    )


def _saved_division(saved: Mapping[str, Any]) -> Division:
    weights, threshold = {w: float(x) for w, x in saved["word_weights"].items()}, float(saved["threshold"])
    sharpness = None if saved.get("sharpness") is None else float(saved["sharpness"])
    if not math.isfinite(sum(weights.values(), threshold + (sharpness or 0))):
        raise ValueError("a weight is no number")
    return Division(weights, threshold, sharpness)


def change_glossary(folder: Path, change: Callable[[Glossary], Glossary]) -> None:
    with locked(folder):
        save_glossary(change(load_glossary(folder)), folder)


def save_glossary(glossary: Glossary, folder: Path) -> None:
    plain = {"show": glossary.show, "entries": dict(glossary.entries), "proposed_by": dict(glossary.proposed_by)}
    write_json(folder / GLOSSARY, plain)


def load_glossary(folder: Path) -> Glossary:
    if not (folder / GLOSSARY).exists():
        return Glossary()
    with reading(folder / GLOSSARY, OPTIONAL):
        saved = read_json(folder / GLOSSARY)
        entries = {word: str(display) for word, display in saved["entries"].items()}
        credits = {word: str(model) for word, model in saved.get("proposed_by", {}).items() if word in entries}
        return Glossary(entries, saved["show"], credits)
