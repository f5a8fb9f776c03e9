"""The lexicons of a workspace. Edits are kept apart from what they change, so that they can be undone."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from topiclab.store.damage import read_json, read_optional, read_record
from topiclab.store.files import locked, write_json, written_aside
from topiclab.store.workspace import Workspace, new_id
from topiclab.text.lexicon import BUILT_IN, Entry, Lexicon, built_in_lexicon

KIND = "lexicons"


def lexicon_names(workspace: Workspace) -> dict[str, str]:
    """Id → name, with the built-in one first."""
    imported = (item for item in workspace.items(KIND) if item != BUILT_IN)
    return {BUILT_IN: BUILT_IN} | {item: _name(workspace, item) for item in imported}


def add_lexicon(workspace: Workspace, lexicon: Lexicon) -> str:
    item = new_id()
    with written_aside(workspace.folder(KIND, item)) as aside:
        write_json(aside / "about.json", {"name": lexicon.name})
        write_json(aside / "entries.json", lexicon.entries)
    return item


def load_lexicon(workspace: Workspace, item: str) -> Lexicon:
    """The lexicon with the user's edits."""
    edits = edits_of(workspace, item)
    unedited = _unedited(workspace, item)
    if not edits:
        return unedited
    return unedited.replacing(edits, (Entry(*entry) for entries in edits.values() for entry in entries))


def edits_of(workspace: Workspace, item: str) -> dict[str, list[list[Any]]]:
    """Each edited word → its entries, of which a removed word has none."""
    return read_optional(_file(workspace, item, "edits"))


def change_lexicon(workspace: Workspace, item: str, change: Callable[[Lexicon], Lexicon]) -> None:
    with locked(workspace.root):
        save_edits(workspace, item, change(load_lexicon(workspace, item)))


def save_edits(workspace: Workspace, item: str, edited: Lexicon) -> None:
    before, after = _by_word(_unedited(workspace, item).entries), _by_word(edited.entries)
    edits = {word: after.get(word, []) for word in after | before if before.get(word) != after.get(word)}
    write_json(_file(workspace, item, "edits"), edits)


def undo_edits(workspace: Workspace, item: str) -> None:
    _file(workspace, item, "edits").unlink(missing_ok=True)


def _unedited(workspace: Workspace, item: str) -> Lexicon:
    if item == BUILT_IN:
        return built_in_lexicon()
    entries = tuple(Entry(*entry) for entry in read_json(_file(workspace, item, "entries"), list))
    return Lexicon(_name(workspace, item), entries)


def _name(workspace: Workspace, item: str) -> str:
    return read_record(_file(workspace, item, "about"), "name")["name"]


def _by_word(entries: Iterable[Entry]) -> dict[str, list[Entry]]:
    words: dict[str, list[Entry]] = {}
    for entry in entries:
        words.setdefault(entry.word.casefold(), []).append(entry)
    return words


def _file(workspace: Workspace, item: str, name: str) -> Path:
    return workspace.folder(KIND, item) / f"{name}.json"
