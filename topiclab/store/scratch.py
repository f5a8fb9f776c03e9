"""Hidden folders for unfinished files. Each is locked while in use, so that those of a killed process can be told."""

from __future__ import annotations

import contextlib
import os
import shutil
import time
import uuid
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock

_PREFIX = ".topiclab-partial-"
_LOCK = "lock"
_SECONDS_TO_LOCK = 60


def scratch_name(parent: Path) -> Path:
    """Whatever has such a name and no lock is removed by the next `clear_abandoned`."""
    return parent / f"{_PREFIX}{uuid.uuid4().hex[:8]}"


def is_scratch(path: Path) -> bool:
    return path.name.startswith(_PREFIX)


@contextlib.contextmanager
def scratch_path(parent: Path, suffix: str = "") -> Iterator[Path]:
    """Yield an unused path below `parent`. What is there after the block is removed."""
    clear_abandoned(parent)
    folder = scratch_name(parent)
    try:
        folder.mkdir()
        with FileLock(folder / _LOCK):
            yield folder / f"new{suffix}"
    finally:
        remove(folder)


def clear_abandoned(parent: Path) -> None:
    for path in list(parent.glob(f"{_PREFIX}*")):
        with contextlib.suppress(OSError):  # it has gone meanwhile, or is another user's
            if not _is_in_use(path):
                remove(path)


def clear_abandoned_below(root: Path) -> None:
    for parent, folders, files in os.walk(root):
        if any(name.startswith(_PREFIX) for name in folders + files):
            clear_abandoned(Path(parent))
            folders[:] = [name for name in folders if not name.startswith(_PREFIX)]


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        with contextlib.suppress(OSError):
            path.unlink()


def _is_in_use(path: Path) -> bool:
    if not path.is_dir():
        return False
    names = {entry.name for entry in path.iterdir()}
    if names <= {_LOCK} and time.time() - path.stat().st_mtime < _SECONDS_TO_LOCK:
        return True  # its maker may be about to lock it
    if _LOCK not in names:
        return False
    try:
        with FileLock(path / _LOCK, blocking=False):
            return False
    except TimeoutError:
        return True
