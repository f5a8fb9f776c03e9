"""Changing the edits of a saved run. Each change starts from what is on disk, which another tab may have added to."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from topiclab.edits import Edit, grouping_after
from topiclab.errors import InputError
from topiclab.run import Run
from topiclab.store.edits import UNDONE, load_edits, save_edits
from topiclab.store.files import locked
from topiclab.store.workspace import Workspace


@dataclass(frozen=True)
class EditHistory:
    workspace: Workspace
    item: str
    fitted: Run

    @property
    def undone(self) -> tuple[Edit, ...]:
        """What Redo would bring back, in order."""
        return load_edits(self._folder, UNDONE)

    def add(self, *edits: Edit) -> None:
        with locked(self.workspace.root):
            self._save([*load_edits(self._folder), *edits], undone=[])

    def undo(self) -> None:
        with locked(self.workspace.root):
            edits = load_edits(self._folder)
            self._save(edits[:-1], [*edits[-1:], *self.undone])

    def redo(self) -> None:
        with locked(self.workspace.root):
            self._save([*load_edits(self._folder), *self.undone[:1]], self.undone[1:])

    @property
    def _folder(self) -> Path:
        return self.workspace.folder("runs", self.item)

    def _save(self, edits: Sequence[Edit], undone: Sequence[Edit]) -> None:
        if not self._folder.exists():
            raise InputError("This run has been deleted.")
        grouping_after(self.fitted.info.topics, edits)  # so that only edits that work are kept
        save_edits(edits, self._folder)
        save_edits(undone, self._folder, UNDONE)
