"""A class's private workspaces, inside the teacher's, and what the teacher shares with them."""

from __future__ import annotations

import contextlib
import shutil
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from topiclab.dataset import Dataset
from topiclab.errors import InputError
from topiclab.serving.policy import MOST_BYTES, MOST_CHARACTERS, MOST_POSTS
from topiclab.store.files import copy_once, remove_whole
from topiclab.store.workspace import Workspace

SHAREABLE = ("datasets", "runs")
_KIND = "classroom"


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

    def shared(self) -> dict[str, list[str]]:
        chosen = self.teacher.recall("shared", {})
        return {
            kind: [item for item in chosen.get(kind, ()) if self.teacher.folder(kind, item).exists()]
            for kind in SHAREABLE
        }

    def share(self, chosen: Mapping[str, Collection[str]]) -> None:
        """Share these datasets and runs, and no others."""
        self.teacher.remember(shared={kind: list(chosen.get(kind, ())) for kind in SHAREABLE})

    def hand_out(self, visitor: Workspace) -> None:
        """Give a visitor copies of what is shared, and take back those of what no longer is."""
        shared, earlier = self.shared(), visitor.recall("received", {})
        received: dict[str, list[str]] = {}
        for kind in SHAREABLE:
            had = earlier.get(kind, [])
            for item in set(had) - set(shared[kind]):
                visitor.delete(kind, item)
            missing = [item for item in shared[kind] if not visitor.folder(kind, item).exists()]
            for item in missing:
                copy_once(self.teacher.folder(kind, item), visitor.folder(kind, item))
            received[kind] = [item for item in shared[kind] if item in had or item in missing]
        if any(received[kind] != earlier.get(kind, []) for kind in SHAREABLE):
            visitor.remember(received=received)
        if shared["datasets"] and visitor.recall("dataset") not in visitor.items("datasets"):
            visitor.remember(dataset=shared["datasets"][0])

    def reset(self) -> None:
        """Delete every visitor's workspace. The teacher's own is untouched."""
        remove_whole(self.teacher.root / _KIND)
