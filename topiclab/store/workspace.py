"""The folder that holds a user's datasets, runs and caches."""

from __future__ import annotations

import contextlib
import functools
import re
import uuid
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar

from topiclab.dataset import Dataset
from topiclab.errors import FIXABLE, InputError
from topiclab.language.message import Message
from topiclab.run import Run, RunInfo
from topiclab.store import runs
from topiclab.store.choices import change_choices, default_root, read_choices
from topiclab.store.damage import Damaged, read_or_discard, read_record, reading
from topiclab.store.files import naming, remove_whole, write_json, write_once, written_aside
from topiclab.store.output import settle
from topiclab.store.scratch import clear_abandoned, clear_abandoned_below, scratch_path

Facts = TypeVar("Facts")

_FORMAT = 1
"""Of the folder's layout. Each run and study in it states its own."""
_OUTPUT_PLACES = "output_places"
_MOST_PLACES = 50
_LOAD_AGAIN = Message("Load the posts again from their file.")


class Listing(dict[str, Facts]):
    """Saved things by id. One that cannot be read stays on disk, and does not keep the others from opening."""

    def __init__(self) -> None:
        self.unreadable: dict[str, str] = {}
        """Id → why."""


def new_id() -> str:
    """A name that sorts by time of making."""
    return f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}-{uuid.uuid4().hex[:4]}"


@dataclass(frozen=True)
class Workspace:
    root: Path

    @classmethod
    def open(cls, root: Path | None = None) -> Workspace:
        """Open or make the workspace at `root`, else at TOPICLAB_HOME, else in the user's data folder."""
        root = Path(root or default_root())
        root = root.expanduser().resolve()
        marker = root / "workspace.json"
        try:
            runs.check_format(read_record(marker, "format")["format"], (_FORMAT,), root)
        except Damaged:  # or missing
            root.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_json(marker, {"format": _FORMAT})
        _tidy_once(root)
        return cls(root)

    @property
    def cache(self) -> Path:
        """Deleting this folder loses nothing."""
        return self.root / "cache"

    def folder(self, kind: str, item: str) -> Path:
        """Where one dataset, run or other saved thing is."""
        if not re.fullmatch(r"[\w-]+", item):
            raise InputError("'{item}' is not the name of anything saved here.").format(item=item)
        return self.root / kind / item

    def items(self, kind: str) -> list[str]:
        """The saved things of a kind, last name first: for ids from `new_id`, the newest."""
        return sorted((path.name for path in (self.root / kind).glob("[!.]*") if path.is_dir()), reverse=True)

    def listing(self, kind: str, read: Callable[[Path], Facts]) -> Listing[Facts]:
        found = Listing[Facts]()
        for item in self.items(kind):
            try:
                found[item] = read(self.folder(kind, item))
            except InputError as error:
                found.unreadable[item] = str(error)
        return found

    def discard(self, kind: str, item: str) -> None:
        """Remove something that has been replaced."""
        remove_whole(self.folder(kind, item))

    def delete(self, kind: str, item: str) -> None:
        """Remove something, with all that was worked out from its posts unless they are still a dataset here."""
        folder, posts = self.folder(kind, item), None
        had_posts = (folder / "dataset.parquet").exists()
        with contextlib.suppress(Damaged):
            posts = runs.dataset_facts(folder)
        remove_whole(folder)
        if kind == "datasets" or (had_posts and posts not in self.datasets().values()):
            remove_whole(self.cache)  # all of it: it is keyed by text, and does not know whose text
        with contextlib.suppress(OSError):  # deleting must work on a full disk
            self.forget_choices(item)
        self.tidy()

    def tidy(self) -> None:
        """Clear away what killed processes left, here and where commands have written."""
        clear_abandoned_below(self.root)
        for place in self.recall(_OUTPUT_PLACES) or ():
            with contextlib.suppress(*FIXABLE):
                settle(Path(place))
                clear_abandoned(Path(place))

    def note_output(self, path: Path) -> None:
        """Remember that a command is about to write `path`, so that `tidy` looks there."""
        known, new = self.recall(_OUTPUT_PLACES) or [], [str(path.resolve()), str(path.resolve().parent)]
        self.remember(**{_OUTPUT_PLACES: list(dict.fromkeys([*new, *known]))[:_MOST_PLACES]})

    @contextlib.contextmanager
    def scratch(self) -> Iterator[Path]:
        """An empty folder for the length of the block."""
        with naming(self.root), scratch_path(self.root) as folder:
            folder.mkdir()
            yield folder

    def add_dataset(self, dataset: Dataset) -> str:
        """Save a dataset under a name made from its content, so that the same one is kept once."""
        folder = self.folder("datasets", dataset.digest)
        read_or_discard(folder, runs.load_dataset)
        write_once(folder, lambda aside: runs.save_dataset(dataset, aside))
        return folder.name

    def dataset(self, item: str) -> Dataset:
        with reading(self.folder("datasets", item), _LOAD_AGAIN):
            return runs.load_dataset(self.folder("datasets", item), self.cache)

    def datasets(self) -> Listing[dict[str, Any]]:
        """Each dataset's name, columns, notes and number of posts."""
        return self.listing("datasets", runs.dataset_facts)

    def add_run(self, run: Run) -> str:
        item = new_id()
        with written_aside(self.folder("runs", item)) as aside:
            runs.save_run(run, aside)
        return item

    def run(self, item: str) -> Run:
        return runs.load_run(self.folder("runs", item), self.cache)

    def runs(self) -> Listing[RunInfo]:
        """Newest first."""
        return self.listing("runs", runs.load_run_info)

    def recall(self, key: str, default: Any = None) -> Any:
        """A small choice of the user's, such as the current run, which outlives a reload and a restart."""
        return read_choices(self.root).get(key, default)

    def remember(self, **values: Any) -> None:
        change_choices(self.root, lambda choices: choices | values)

    def revise(self, key: str, change: Callable[[Any], Any]) -> None:
        """Change a choice from what it is now, which is None if there is none."""
        change_choices(self.root, lambda choices: choices | {key: change(choices.get(key))})

    def copy_choices(self, item: str, to: str) -> None:
        """Let what was chosen for one saved thing hold for another, where that has no choice of its own."""
        change_choices(self.root, lambda old: {key.replace(item, to): value for key, value in old.items()} | old)

    def forget_choices(self, item: str) -> None:
        change_choices(self.root, lambda old: {key: value for key, value in old.items() if item not in key.split(".")})

    def require_room(self) -> None:
        """Refuse to store more in a workspace that has a limit and has reached it."""


@functools.cache
def _tidy_once(root: Path) -> None:
    Workspace(root).tidy()
