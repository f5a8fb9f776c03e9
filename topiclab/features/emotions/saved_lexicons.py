"""The lexicons of a workspace. Edits are kept apart from what they change, so that they can be undone."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from topiclab.features.emotions.lexicon_files import resembles_dutir
from topiclab.language.message import Message
from topiclab.store.damage import read_json, read_optional, read_record
from topiclab.store.files import locked, write_json, written_aside
from topiclab.store.workspace import Workspace, new_id
from topiclab.text.lexicon import BUILT_IN, Entry, Lexicon, built_in_lexicon

KIND = "lexicons"
LEXICON, REPOSTED_TEXT = "lexicon", "emotions.reposted_text"


def lexicon_names(workspace: Workspace) -> dict[str, str]:
    """Id → name to show, with the built-in one first."""
    imported = {item: _about(workspace, item) for item in workspace.items(KIND) if item != BUILT_IN}
    return {BUILT_IN: Message("built-in")} | {item: of.get("title") or of["name"] for item, of in imported.items()}


def choice_key(workspace: Workspace, choice: str, posts: str | None) -> str:
    """Where LEXICON or REPOSTED_TEXT is kept for a dataset: one that came in a bundle has its own."""
    own = _own_key(choice, posts)
    return choice if workspace.recall(own) is None else own


def choose_for(workspace: Workspace, posts: str, item: str, reposted_text: bool) -> None:
    workspace.remember(**{_own_key(LEXICON, posts): item, _own_key(REPOSTED_TEXT, posts): reposted_text})


def chosen_id(workspace: Workspace, posts: str | None) -> str:
    item = workspace.recall(choice_key(workspace, LEXICON, posts))
    return item if item in lexicon_names(workspace) else BUILT_IN


def reads_reposted_text(workspace: Workspace, posts: str | None) -> bool:
    return bool(workspace.recall(choice_key(workspace, REPOSTED_TEXT, posts)))


def scorer_key(item: str) -> str:
    """Where the choice of a scorer for this lexicon is kept."""
    return f"lexicon.scorer.{item}"


def add_lexicon(workspace: Workspace, lexicon: Lexicon, title: str = "") -> str:
    item = new_id()
    with written_aside(workspace.folder(KIND, item)) as aside:
        write_json(aside / "about.json", {"name": lexicon.name, "title": title, "may_travel": lexicon.may_travel})
        write_json(aside / "entries.json", lexicon.entries)
    workspace.remember(**{scorer_key(item): lexicon.scorer})
    return item


def load_lexicon(workspace: Workspace, item: str) -> Lexicon:
    """The lexicon with the user's edits."""
    return unedited(workspace, item).with_edits(edits_of(workspace, item))


def edits_of(workspace: Workspace, item: str) -> dict[str, list[list[Any]]]:
    """Each edited word → its entries, of which a removed word has none."""
    return read_optional(_file(workspace, item, "edits"))


def change_lexicon(workspace: Workspace, item: str, change: Callable[[Lexicon], Lexicon]) -> None:
    with locked(workspace.root):
        save_edits(workspace, item, change(load_lexicon(workspace, item)))


def save_edits(workspace: Workspace, item: str, edited: Lexicon) -> None:
    write_json(_file(workspace, item, "edits"), unedited(workspace, item).edits_to(edited))


def undo_edits(workspace: Workspace, item: str) -> None:
    _file(workspace, item, "edits").unlink(missing_ok=True)


def unedited(workspace: Workspace, item: str) -> Lexicon:
    scorer = workspace.recall(scorer_key(item))
    if item == BUILT_IN:
        return built_in_lexicon().read_by(scorer)
    entries = tuple(Entry(*entry) for entry in read_json(_file(workspace, item, "entries"), list))
    about = _about(workspace, item)
    may_travel = about.get("may_travel", not resembles_dutir(about["name"], entries))
    return Lexicon(about["name"], entries, may_travel).read_by(scorer)


def unedited_lexicons(workspace: Workspace) -> Iterator[Lexicon]:
    return (unedited(workspace, item) for item in lexicon_names(workspace))


def _own_key(choice: str, posts: str | None) -> str:
    """It outlasts the dataset, since a run keeps its posts."""
    return f"{choice}.of-{posts}"


def _about(workspace: Workspace, item: str) -> dict[str, Any]:
    return read_record(_file(workspace, item, "about"), "name")


def _file(workspace: Workspace, item: str, name: str) -> Path:
    return workspace.folder(KIND, item) / f"{name}.json"
