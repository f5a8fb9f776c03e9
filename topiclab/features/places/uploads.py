"""The map and the table of values that a workspace keeps, as they were uploaded."""

from __future__ import annotations

from typing import Literal

from topiclab.reading import Upload
from topiclab.store.damage import read_json
from topiclab.store.files import write_json, written_aside
from topiclab.store.workspace import Workspace, new_id

Kind = Literal["map-areas", "map-values"]


def keep_upload(workspace: Workspace, kind: Kind, name: str, data: bytes) -> None:
    """In place of the last one."""
    earlier = workspace.items(kind)
    with written_aside(workspace.folder(kind, new_id())) as aside:
        write_json(aside / "name.json", name)
        (aside / "upload").write_bytes(data)
    for item in earlier:
        workspace.discard(kind, item)


def upload_id(workspace: Workspace, kind: Kind) -> str | None:
    return next(iter(workspace.items(kind)), None)


def kept_upload(workspace: Workspace, kind: Kind, item: str) -> Upload:
    folder = workspace.folder(kind, item)
    return Upload(read_json(folder / "name.json", str), (folder / "upload").read_bytes())
