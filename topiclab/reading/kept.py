"""Files that a workspace keeps as they were uploaded, so that they can be read again in another way."""

from collections.abc import Iterable

from topiclab.reading.sources import Upload
from topiclab.store.damage import read_json, read_optional, reading
from topiclab.store.files import write_json, written_aside
from topiclab.store.workspace import Workspace, new_id


def keep_uploads(workspace: Workspace, kind: str, uploads: Iterable[Upload], replace: bool = True) -> None:
    earlier = workspace.items(kind)
    for upload in uploads:
        workspace.require_room()
        with written_aside(workspace.folder(kind, new_id())) as aside:
            write_json(aside / "name.json", upload.name)
            if upload.encoding:
                write_json(aside / "encoding.json", upload.encoding)
            (aside / "upload").write_bytes(upload.data)
    for item in earlier if replace else ():
        workspace.discard(kind, item)


def upload_names(workspace: Workspace, kind: str) -> dict[str, str]:
    """By id, in the order in which they came."""
    return {item: read_json(workspace.folder(kind, item) / "name.json", str) for item in workspace.items(kind)[::-1]}


def kept_upload(workspace: Workspace, kind: str, item: str) -> Upload:
    folder = workspace.folder(kind, item)
    with reading(folder / "upload"):
        data = (folder / "upload").read_bytes()
    return Upload(read_json(folder / "name.json", str), data, read_optional(folder / "encoding.json", str) or None)
