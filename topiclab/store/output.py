"""What `--out` names. It holds our old output or the new, whole, and nobody else's file is overwritten.

Linux and macOS exchange the two folders in one step. Where that cannot be done, the old files are moved into
`.topiclab-old` and the new ones out of `.topiclab-new`, and `settle` completes or undoes what a kill has cut short.
"""

from __future__ import annotations

import ctypes
import functools
import hashlib
import json
import os
import shutil
import sys
import tempfile
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from topiclab.errors import InputError
from topiclab.language.message import Message
from topiclab.store.damage import read_json
from topiclab.store.files import flush, flush_names, make_folder, move, naming, remove_whole, written_aside
from topiclab.store.scratch import clear_abandoned, is_scratch, scratch_path

_MANIFEST = ".topiclab-files.json"
_OLD, _NEW = ".topiclab-old", ".topiclab-new"
_COARSEST_CLOCK = 2
"""Seconds between the times that a FAT disk can give a file."""


def check_writable(path: Path) -> None:
    """Refuse, before any work is done, a file or folder that could not be made."""
    place = next((parent for parent in (path, *path.parents) if os.path.lexists(parent)), path)
    try:
        with scratch_path(place.parent if place == path and path.is_file() else place):
            pass
    except OSError as error:
        raise InputError("'{path}' cannot be written ({cause}). Give --out a place that you may write to.").format(
            path=path, cause=error.strerror or error
        ) from error


def write_output_file(content: bytes, path: Path, check: Callable[[Path], None]) -> None:
    """`check` refuses a file that is not ours, since one may have come there during the work."""
    check(path)
    with written_aside(path) as aside:
        aside.write_bytes(content)


def check_output_folder(folder: Path) -> None:
    """Refuse a folder that cannot be written, or holds anything but our own unchanged output."""
    with _turn_at(folder):
        _check(folder)


@contextmanager
def output_folder(folder: Path) -> Iterator[Path]:
    """Yield an empty folder whose files replace our earlier output in `folder` if the block ends well."""
    with _turn_at(folder), naming(folder):
        _check(folder)
        make_folder(folder.parent)
        # Inside an existing folder, since that may be a disk of its own.
        with scratch_path(folder if folder.exists() else folder.parent) as staging:
            staging.mkdir()
            yield staging
            marks = {path.name: [_size(path), _checksum(path)] for path in sorted(staging.iterdir())}
            (staging / _MANIFEST).write_text(json.dumps(marks), encoding="utf-8")
            flush(staging)
            if folder.exists():
                _replace(folder, staging)
            else:
                move(staging, folder)
                flush_names(folder.parent)


@contextmanager
def held_whole(folder: Path) -> Iterator[None]:
    """For reading several of its files: the folder is whole, and is not replaced before the block ends."""
    with _turn_at(folder):
        _settle(folder)
        yield


def settle(folder: Path) -> None:
    """Make a folder whole again, if the process that was replacing its files was killed."""
    if (folder / _OLD).exists() or (folder / _NEW).exists():
        with _turn_at(folder):
            _settle(folder)


def _turn_at(folder: Path) -> FileLock:
    """Kept elsewhere, since the folder itself may be exchanged and its parent may be read-only."""
    locks = Path(
        tempfile.gettempdir(), "topiclab-locks" if sys.platform == "win32" else f"topiclab-locks-{os.getuid()}"
    )
    locks.mkdir(mode=0o700, exist_ok=True)
    return FileLock(locks / hashlib.sha256(os.fsencode(os.path.realpath(folder))).hexdigest()[:20])


def _check(folder: Path) -> None:
    if folder.is_file():
        raise InputError("'{folder}' is a file. Give --out the name of a new or empty folder.").format(folder=folder)
    check_writable(folder)
    clear_abandoned(folder.resolve().parent)
    if folder.exists():
        _settle(folder)
        for path in _our_output(folder):
            if sys.platform == "win32":
                move(path, path)  # fails now, rather than after the work, if Excel has it open


def _our_output(folder: Path) -> list[Path]:
    found, manifest = [path for path in sorted(folder.iterdir()) if not path.name.startswith(".")], folder / _MANIFEST
    remedy = Message(
        "Without it topiclab cannot tell its own files from yours. Empty the folder, or give --out another."
    )
    marks = read_json(manifest, dict, remedy) if found and manifest.is_file() else {}
    for path in found:
        mark = marks.get(path.name)  # format 1 kept the size alone
        if mark is None or mark not in (size := _size(path), [size, _checksum(path)]):
            raise InputError(
                "'{folder}' holds '{name}', which topiclab did not write or which has been changed since. Give "
                "--out a new or empty folder."
            ).format(folder=folder, name=path.name)
    return [*found, manifest] if manifest.exists() else found


def _replace(folder: Path, staging: Path) -> None:
    earlier, real = _our_output(folder), folder.resolve()
    with ExitStack() as stack:
        with suppress(OSError):  # a mount, a read-only parent, or a kind of disk that cannot exchange
            if _may_exchange(real, earlier):
                beside = stack.enter_context(scratch_path(real.parent))
                os.chown(staging, -1, real.stat().st_gid)
                shutil.copystat(real, staging)
                staging = staging.rename(beside)
                _exchange(staging, real)
                return flush_names(real.parent)
        return _replace_files(folder, earlier, staging)


def _may_exchange(folder: Path, earlier: list[Path]) -> bool:
    """Not the working folder, nor another user's, nor one that holds hidden files of the user's."""
    if sys.platform not in ("linux", "darwin"):
        return False
    others = {path.name for path in folder.iterdir() if not is_scratch(path)} - {path.name for path in earlier}
    return others <= {".DS_Store"} and folder.stat().st_uid == os.getuid() and not Path.cwd().is_relative_to(folder)


def _exchange(first: Path, second: Path) -> None:
    """Python has no call for this. Both systems number the flag 2."""
    library, paths, working_folder = ctypes.CDLL(None, use_errno=True), (bytes(first), bytes(second)), -100
    if hasattr(library, "renamex_np"):
        failed = library.renamex_np(*paths, 2)
    else:
        call = getattr(library, "renameat2", None)
        failed = call is None or call(working_folder, paths[0], working_folder, paths[1], 2)
    if failed:
        raise OSError(ctypes.get_errno(), "exchange")


def _replace_files(folder: Path, earlier: list[Path], staging: Path) -> None:
    try:
        (folder / _OLD).mkdir()
        for path in earlier:
            move(path, folder / _OLD / path.name)
        flush_names(folder / _OLD)
        move(staging, folder / _NEW)
        flush_names(folder)
        _settle(folder)
    except BaseException:
        _settle(folder)
        raise


def _settle(folder: Path) -> None:
    """`_NEW` appears once all the old files are out of the way, and from then on it is the output."""
    kept = folder / _OLD
    if (folder / _NEW).exists():
        remove_whole(kept)
        kept = folder / _NEW
    if kept.exists():
        for path in list(kept.iterdir()):
            if (folder / path.name).exists():
                raise InputError("'{folder}' is in the way of a save that was cut short. Move it away.").format(
                    folder=folder / path.name
                )
            move(path, folder / path.name)
        flush_names(folder)
        kept.rmdir()


def _size(path: Path) -> int:
    return sum(map(_size, path.iterdir())) if path.is_dir() else path.stat().st_size


def _checksum(path: Path) -> int:
    if path.is_dir():
        return sum(map(_checksum, path.iterdir()))
    facts = path.stat()
    if time.time() - facts.st_mtime < _COARSEST_CLOCK:  # a second change so soon could leave its times as they are
        return _crc.__wrapped__(path)
    return _crc(path, facts.st_ino, facts.st_size, facts.st_mtime_ns, facts.st_ctime_ns)


@functools.lru_cache(10_000)
def _crc(path: Path, *state: int) -> int:
    """Old output is checked before the work and again as it is replaced, but read again only in another `state`."""
    with path.open("rb") as file:
        return functools.reduce(lambda total, block: zlib.crc32(block, total), iter(lambda: file.read(2**20), b""), 0)
