"""The checks of a workspace: a file for each dataset and scheme. They hold no text, and outlast their dataset."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable
from pathlib import Path

from topiclab.dataset import Dataset
from topiclab.errors import InputError
from topiclab.features.coding.checks import Answers, Checks, Scheme
from topiclab.store.damage import read_record, reading
from topiclab.store.files import locked, remove_whole, write_json
from topiclab.store.runs import check_format
from topiclab.store.workspace import Workspace

KIND = "checks"
_FORMAT = 1


def saved_ids(workspace: Workspace, posts: Dataset) -> list[str]:
    return sorted(file.stem for file in workspace.folder(KIND, posts.texts_digest).glob("[!.]*.json"))


def load_checks(workspace: Workspace, posts: Dataset, scheme: str) -> Checks | None:
    if not (file := _file(workspace, posts, scheme)).exists():
        return None
    saved = read_record(file, "format")
    check_format(saved["format"], (_FORMAT,), file)
    with reading(file):
        return Checks(Scheme(**saved["scheme"]), [Answers(**answers) for answers in saved["given"]])


def change_checks(
    workspace: Workspace, posts: Dataset, scheme: Scheme, change: Callable[[Checks], Checks], may_begin: bool = False
) -> Checks:
    """Apply `change` to the checks as they are on disk, while nobody else can."""
    with locked(workspace.root):
        old = load_checks(workspace, posts, scheme.id)
        if old is None and not may_begin:
            raise InputError("The categories “{name}” have been deleted.").format(name=scheme.name)
        new = change(Checks(scheme) if old is None else old)
        content = {"format": _FORMAT, "scheme": dataclasses.asdict(new.scheme), "given": list(map(vars, new.given))}
        write_json(_file(workspace, posts, scheme.id), content, indent=None)
        return new


def add_checks(workspace: Workspace, posts: Dataset, checks: Checks) -> None:
    change_checks(workspace, posts, checks.scheme, lambda _: checks, may_begin=True)


def delete_checks(workspace: Workspace, posts: Dataset, scheme: str) -> None:
    with locked(workspace.root):
        remove_whole(_file(workspace, posts, scheme))


def _file(workspace: Workspace, posts: Dataset, scheme: str) -> Path:
    return workspace.folder(f"{KIND}/{posts.texts_digest}", scheme).with_suffix(".json")
