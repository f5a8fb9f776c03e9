"""Reading the files last uploaded to a workspace, and reading them again with other options."""

import contextlib
import dataclasses
import functools
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from topiclab.dataset import Dataset
from topiclab.errors import InputError
from topiclab.reading import ReadOptions, Upload
from topiclab.reading.files import load_tables
from topiclab.reading.kept import keep_uploads, kept_upload, upload_names
from topiclab.reading.posts import read_posts
from topiclab.reading.table import Table
from topiclab.store.workspace import Workspace

_KIND = "upload"
_SPLITTING = "encoding", "separator", "sheet", "header_row"
COLUMNS = "text_column", "time_column", "group_column", "author_column"


@dataclass(frozen=True)
class LastUpload:
    """How the files were last read, and what came of it."""

    options: dict[str, Any] = field(default_factory=dict)
    """As they were typed, and so perhaps wrong."""
    columns: Sequence[str] = ()
    sheets: Sequence[str] = ()
    questions: Sequence[str] = ()
    error: str = ""
    dataset: str | None = None
    """What the last good reading became."""
    is_new: bool = False
    """Whether that dataset was not in the workspace before."""
    in_use: str | None = None
    """The dataset in use after the last try. Beside any other, the user has moved on."""

    @classmethod
    def of(cls, workspace: Workspace) -> Self | None:
        saved = workspace.recall(_KIND)
        return cls(**saved) if saved and workspace.items(_KIND) else None


def read_upload(workspace: Workspace, files: Sequence[Upload], in_use: str | None, amends: bool = False) -> str | None:
    """Returns the dataset to use from now on. `amends` says that these are the last files, with some more or fewer."""
    last = LastUpload.of(workspace) if amends else None
    keep_uploads(workspace, _KIND, files)
    return _read(workspace, last or LastUpload(in_use=in_use))


def read_again(workspace: Workspace, changes: Mapping[str, Any]) -> str | None:
    last = LastUpload.of(workspace) or LastUpload()
    forgotten = dict.fromkeys(COLUMNS if changes.keys() & set(_SPLITTING) else ())
    return _read(workspace, dataclasses.replace(last, options={**last.options, **forgotten, **changes}))


def forget_upload(workspace: Workspace) -> None:
    keep_uploads(workspace, _KIND, [])
    workspace.remember(**{_KIND: None})
    _tables.cache_clear()


def delete_dataset(workspace: Workspace, item: str) -> None:
    """With the files that it was read from."""
    if (last := LastUpload.of(workspace)) and last.dataset == item:
        forget_upload(workspace)
    workspace.delete("datasets", item)


def uploaded_names(workspace: Workspace, in_use: str | None) -> list[str]:
    """Empty if the user has moved on to other posts."""
    last = LastUpload.of(workspace)
    return list(upload_names(workspace, _KIND).values()) if last and last.in_use == in_use else []


def uploaded_files(workspace: Workspace, but: Collection[str]) -> list[Upload]:
    names = upload_names(workspace, _KIND)
    return [kept_upload(workspace, _KIND, item) for item, name in names.items() if name not in but]


def uploaded_tables(workspace: Workspace, options: Mapping[str, Any]) -> list[Table]:
    splitting = ReadOptions().changed({name: options.get(name) for name in _SPLITTING})
    return _tables(workspace, tuple(upload_names(workspace, _KIND)), splitting)


@functools.lru_cache(1)
def _tables(workspace: Workspace, files: tuple[str, ...], options: ReadOptions) -> list[Table]:
    return load_tables([kept_upload(workspace, _KIND, item) for item in files], options)


def _read(workspace: Workspace, last: LastUpload) -> str | None:
    """A corrected reading takes the place of the one before, and keeps what was chosen for it."""
    record = dataclasses.asdict(last) | {"columns": [], "questions": [], "error": ""}
    before = workspace.items("datasets")
    try:
        tables = uploaded_tables(workspace, last.options)
        record["sheets"] = list(dict.fromkeys(sheet for table in tables for sheet in table.sheets))
        record["columns"] = list(dict.fromkeys(name for table in tables for name in table.cells.column_names))
        reading = read_posts(tables, ReadOptions().changed(last.options))
        item = workspace.add_dataset(reading.dataset)
    except InputError as error:
        workspace.remember(**{_KIND: record | {"error": str(error)}})
        return last.in_use
    is_new = item not in before or (item == last.dataset and last.is_new)
    record |= {"questions": sorted(reading.questions), "dataset": item, "in_use": item, "is_new": is_new}
    workspace.remember(**{_KIND: record})
    if item not in before and not last.dataset:
        _inherit_choices(workspace, reading.dataset)
    if last.dataset and last.dataset != item:
        workspace.copy_choices(last.dataset, item)
        if last.is_new:
            workspace.discard("datasets", last.dataset)
            workspace.forget_choices(last.dataset)
    return item


def _inherit_choices(workspace: Workspace, dataset: Dataset) -> None:
    """The same file can be read with other roles or notes than before, as by a newer version."""
    for item, facts in workspace.datasets().items():
        if item != dataset.digest and (facts["name"], facts["posts"]) == (dataset.name, len(dataset)):
            with contextlib.suppress(InputError):
                if workspace.dataset(item).texts_digest == dataset.texts_digest:
                    workspace.copy_choices(item, dataset.digest)
