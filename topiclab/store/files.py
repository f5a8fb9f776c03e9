"""Writing so that a file or folder is whole or absent, also after a power cut."""

from __future__ import annotations

import contextlib
import os
import shutil
import sys
import time
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock

from topiclab.language.message import to_json
from topiclab.store.scratch import is_scratch, remove, scratch_name, scratch_path

Output = TypeVar("Output")

_WAITS = 0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8, 1.5


@contextlib.contextmanager
def written_aside(path: Path) -> Iterator[Path]:
    """Yield a place to make a file or folder, which becomes `path`, on the disk, if the block ends well."""
    with naming(path):
        make_folder(path.parent)
        with scratch_path(path.parent, path.suffix) as aside:
            yield aside
            flush(aside)
            move(aside, path)
            flush_names(path.parent)


def locked(folder: Path) -> FileLock:
    """Hold this from reading a file of the folder until it is written back, so that no other change is lost."""
    return FileLock(folder / ".state.lock", is_singleton=True)


def write_once(folder: Path, write: Callable[[Path], object]) -> None:
    """Make a folder whose name stands for its content, unless it is there or another process makes it meanwhile."""
    if folder.exists():
        return
    try:
        with written_aside(folder) as aside:
            write(aside)
    except OSError:
        if not folder.exists():
            raise


def write_json(path: Path, content: Any, indent: int | None = 1) -> None:
    with written_aside(path) as aside:
        aside.write_text(to_json(content, indent), encoding="utf-8")


def copy_once(source: Path, folder: Path, without: Collection[str] = ()) -> None:
    """Hard links take no room, and are as good as copies: saved files are replaced, never changed in place."""

    def link(file: str, target: str) -> None:
        try:
            os.link(file, target)
        except OSError:
            shutil.copyfile(file, target)

    def left_out(parent: str, names: list[str]) -> list[str]:
        return [name for name in names if name in without or is_scratch(Path(name))]

    write_once(folder, lambda aside: shutil.copytree(source, aside, ignore=left_out, copy_function=link))


def remove_whole(path: Path) -> None:
    """Delete a file or folder so that no half of it is ever seen under its name. This needs no free space."""
    gone = scratch_name(path.parent)
    with contextlib.suppress(FileNotFoundError):
        move(path, gone)
        flush_names(path.parent)
    remove(gone)


def move(source: Path, target: Path) -> None:
    patiently(lambda: source.replace(target))


def patiently(action: Callable[[], Output]) -> Output:
    """Windows refuses to replace a file that a reader or a virus scanner has open, and to open one being replaced."""
    for seconds in _WAITS:
        with contextlib.suppress(PermissionError):
            return action()
        time.sleep(seconds)
    return action()


def flush(path: Path) -> None:
    """Force a file, or a folder with all that it holds, to the disk."""
    if not path.is_dir():
        return patiently(lambda: _sync(path, os.O_RDWR if sys.platform == "win32" else os.O_RDONLY))
    for entry in path.iterdir():
        flush(entry)
    return flush_names(path)


def flush_names(folder: Path) -> None:
    with contextlib.suppress(OSError):  # Windows and some network disks cannot, and journal their folders instead
        _sync(folder, os.O_RDONLY)


@contextlib.contextmanager
def naming(path: Path) -> Iterator[None]:
    """An error that names no file, as a full disk's, or only a hidden one of ours, names `path`."""
    try:
        yield
    except OSError as error:
        named = Path(os.fsdecode(error.filename)) if isinstance(error.filename, str | bytes | Path) else None
        if error.errno and (named is None or any(map(is_scratch, (named, *named.parents)))):
            error.filename, error.filename2 = str(path), None
        raise


def make_folder(folder: Path) -> None:
    if not folder.is_dir() and folder != folder.parent:
        make_folder(folder.parent)
        folder.mkdir(exist_ok=True)
        flush_names(folder.parent)


def _sync(path: Path, flags: int) -> None:
    handle = os.open(path, flags)
    try:
        os.fsync(handle)
        if sys.platform == "darwin":
            import fcntl

            with contextlib.suppress(OSError):  # there, fsync stops at the drive's own cache
                fcntl.fcntl(handle, fcntl.F_FULLFSYNC)
    finally:
        os.close(handle)
