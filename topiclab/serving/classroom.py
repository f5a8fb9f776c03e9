"""A class's private workspaces, inside the teacher's, and what the teacher shares with them."""

from __future__ import annotations

import contextlib
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from topiclab.dataset import Dataset
from topiclab.edits import Edit
from topiclab.errors import InputError
from topiclab.serving.policy import MOST_BYTES, MOST_CHARACTERS, MOST_POSTS
from topiclab.store.edits import EDITS, UNDONE, load_edits, save_edits
from topiclab.store.files import copy_once, locked, remove_whole
from topiclab.store.workspace import Workspace

SHAREABLE = ("datasets", "runs")
Offer = dict[str, dict[str, Any]]
"""What is shared: under `datasets` the preparation of each, and under `runs` the edits of each."""

_KIND = "classroom"
_SHARED = "shared"
"""An empty file in a shared folder. It goes when that goes, so the same posts, loaded again, are not shared."""
_RECEIVED_EDITS = "received_edits.json"


class VisitorWorkspace(Workspace):
    """A workspace with limits, so that one visitor cannot use up the teacher's machine."""

    def add_dataset(self, dataset: Dataset) -> str:
        characters = int(dataset.texts.str.len().sum())
        if len(dataset) > MOST_POSTS or characters > MOST_CHARACTERS:
            raise InputError(
                "In a classroom you can load {most_posts:,} posts with {most_characters:,} characters, and these "
                "are {posts:,} with {characters:,}. Load a sample, or ask the teacher to share the whole."
            ).format(most_posts=MOST_POSTS, most_characters=MOST_CHARACTERS, posts=len(dataset), characters=characters)
        self.require_room()
        return super().add_dataset(dataset)

    def require_room(self) -> None:
        if self._own_bytes() > MOST_BYTES:
            shutil.rmtree(self.cache, ignore_errors=True)
            if self._own_bytes() > MOST_BYTES:
                raise InputError("Your workspace is full ({most_bytes} MB). Delete some runs or posts.").format(
                    most_bytes=MOST_BYTES // 10**6
                )

    def _own_bytes(self) -> int:
        total = 0
        for path in self.root.rglob("*.*"):
            with contextlib.suppress(FileNotFoundError):
                facts = path.stat()
                total += facts.st_size if facts.st_nlink == 1 else 0
        return total


@dataclass(frozen=True)
class Classroom:
    teacher: Workspace

    def visitor(self, name: str) -> Workspace:
        return VisitorWorkspace.open(self.teacher.folder(_KIND, name))

    def visitors(self) -> list[Workspace]:
        return [VisitorWorkspace(self.teacher.folder(_KIND, name)) for name in self.teacher.items(_KIND)]

    def shared(self, kind: str) -> list[str]:
        if listed := self.teacher.recall("shared"):  # as the first release kept it
            for old_kind, item in ((old_kind, item) for old_kind, items in listed.items() for item in items):
                with contextlib.suppress(FileNotFoundError):
                    self.share(old_kind, item)
            self.teacher.remember(shared=None)
        return [item for item in self.teacher.items(kind) if (self.teacher.folder(kind, item) / _SHARED).exists()]

    def share(self, kind: str, item: str) -> None:
        (self.teacher.folder(kind, item) / _SHARED).touch()

    def unshare(self, kind: str, item: str) -> None:
        (self.teacher.folder(kind, item) / _SHARED).unlink(missing_ok=True)

    def offer(self) -> Offer:
        return {
            "datasets": {item: self.teacher.recall(f"preparation.{item}") for item in self.shared("datasets")},
            "runs": {item: _edits(self.teacher.folder("runs", item)) or () for item in self.shared("runs")},
        }

    def editors(self, run: str) -> int:
        """How many visitors have made a run of the teacher's their own by editing it."""
        return sum(_is_edited(visitor.folder("runs", run)) for visitor in self.visitors())

    def hand_out(self, visitor: Workspace) -> None:
        """Make a visitor's copies what is shared now. What they have changed themselves is theirs, and stays."""
        offer = self.offer()
        with locked(visitor.root):
            earlier = visitor.recall("received", {})
            received = {kind: self._copy(kind, offer, visitor, earlier.get(kind, [])) for kind in SHAREABLE}
            choices: dict[str, Any] = {"received": received}
            for item, preparation in offer["datasets"].items():
                own, given = f"preparation.{item}", f"received_preparation.{item}"
                if visitor.recall(own) in (None, visitor.recall(given), preparation):
                    choices |= dict.fromkeys((own, given), preparation or {})
            for item, edits in offer["runs"].items():
                _follow(visitor.folder("runs", item), edits)
            if offer["datasets"] and visitor.recall("dataset") not in visitor.items("datasets"):
                teachers = self.teacher.recall("dataset")
                choices["dataset"] = teachers if teachers in offer["datasets"] else next(iter(offer["datasets"]))
            visitor.remember(**choices)

    def _copy(self, kind: str, offer: Offer, visitor: Workspace, had: list[str]) -> list[str]:
        """Returns the copies that the visitor now has. Posts that they had loaded themselves are none."""
        for item in set(had) - offer[kind].keys():
            if not _is_edited(visitor.folder(kind, item)):
                visitor.discard(kind, item)  # their choices for it stay, in case it is shared again
                remove_whole(visitor.cache)
        missing = [item for item in offer[kind] if not visitor.folder(kind, item).exists()]
        for item in missing:
            copy_once(self.teacher.folder(kind, item), visitor.folder(kind, item), (_SHARED, EDITS, UNDONE))
        return [item for item in offer[kind] if kind == "runs" or item in had or item in missing]

    def reset(self) -> None:
        """Delete every visitor's workspace. The teacher's own is untouched."""
        remove_whole(self.teacher.root / _KIND)


def _follow(copy: Path, teachers: tuple[Edit, ...]) -> None:
    received = _edits(copy, _RECEIVED_EDITS)
    if received != teachers and _edits(copy) in (received, teachers):
        save_edits(teachers, copy)
        save_edits(teachers, copy, _RECEIVED_EDITS)


def _is_edited(copy: Path) -> bool:
    return _edits(copy) != _edits(copy, _RECEIVED_EDITS)


def _edits(folder: Path, name: str = EDITS) -> tuple[Edit, ...] | None:
    """None if they are damaged, which must not close every page of the class."""
    try:
        return load_edits(folder, name)
    except InputError:
        return None
