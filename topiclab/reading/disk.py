"""Keeping the cells of a large file on disk.

The reader is the same for files of any size, and so makes each choice once, from the whole file. Within `using_disk`,
the cells that it makes lie in temporary files that are mapped into memory, and it may read more of them.
"""

from __future__ import annotations

import contextlib
import mmap
import tempfile
import threading
import weakref
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from pathlib import Path
from typing import IO

import pyarrow as pa

from topiclab.dataset import parts_of
from topiclab.errors import InputError
from topiclab.limits import WITH_DISK, Limits, in_force

IN_MEMORY = 256 * 2**20
"""Bytes of cells, before any go to the disk."""
_LEAST_FILE = 256 * 2**20
_ALIGNMENT = 64
_SECONDS_BETWEEN_RELEASES = 0.1


class _Disk:
    def __init__(self, folder: Path) -> None:
        self.folder, self.maps = folder, list[weakref.ref[mmap.mmap]]()
        self._size = 0
        self._file: IO[bytes] | None = None
        self._free = pa.py_buffer(b"")
        """What is left of the latest file."""

    def keep(self, cells: pa.Table) -> pa.Table:
        self._size += cells.nbytes
        if self._size <= IN_MEMORY:
            return cells
        sink = pa.BufferOutputStream()
        with pa.ipc.new_stream(sink, cells.schema) as stream:
            stream.write_table(cells)
        sink.write(bytes(-sink.tell() % _ALIGNMENT))
        try:
            return pa.ipc.open_stream(self._written(sink.getvalue())).read_all()
        except OSError as error:
            raise InputError(
                "The posts are too many for memory, and could not be kept in '{folder}' ({cause}). Make room there, or "
                "give --out a place on a larger disk."
            ).format(folder=self.folder, cause=error.strerror or error) from None

    def _written(self, data: pa.Buffer) -> pa.Buffer:
        if self._file is None or data.size > self._free.size:
            self.close()
            # It has no name, so that even a killed process leaves nothing behind.
            self._file = tempfile.TemporaryFile(dir=self.folder)  # noqa: SIM115
            self._file.truncate(size := max(data.size, _LEAST_FILE, self._size // 8))
            mapped = mmap.mmap(self._file.fileno(), size, access=mmap.ACCESS_READ)
            self.maps.append(weakref.ref(mapped))
            self._free = pa.py_buffer(mapped)
        # Not through the map, where a full disk would end the process instead of raising.
        self._file.write(data)
        self._file.flush()
        written, self._free = self._free[: data.size], self._free[data.size :]
        return written

    def close(self) -> None:
        """A file lasts for as long as any cells in it are used."""
        if self._file:
            with contextlib.suppress(OSError):  # It tries again to write what has failed.
                self._file.close()

    def release_until(self, ended: threading.Event) -> None:
        """Pages that were read count as the process's memory, for which a batch system would end it."""
        while hasattr(mmap, "MADV_DONTNEED") and not ended.wait(_SECONDS_BETWEEN_RELEASES):
            for reference in self.maps:
                if mapped := reference():
                    mapped.madvise(mmap.MADV_DONTNEED)


_disk: ContextVar[_Disk | None] = ContextVar("disk", default=None)


@contextlib.contextmanager
def using_disk(near: Path) -> Iterator[None]:
    """`near` is a file or folder that is to be written. The system's temporary folder may itself be in memory."""
    disk, ended = _Disk(next(path for path in (near, *near.absolute().parents) if path.is_dir())), threading.Event()
    threading.Thread(target=disk.release_until, args=(ended,), daemon=True).start()
    token = _disk.set(disk)
    try:
        yield
    finally:
        _disk.reset(token)
        ended.set()
        disk.close()


@contextlib.contextmanager
def without_disk() -> Iterator[None]:
    """For a kind of file that has to be parsed whole."""
    token = _disk.set(None)
    try:
        yield
    finally:
        _disk.reset(token)


def limits_here() -> Limits:
    return WITH_DISK if _disk.get() else in_force()


def keep(cells: pa.Table) -> pa.Table:
    """The same cells, on the disk if one is in use and many are in memory already."""
    disk = _disk.get()
    return disk.keep(cells) if disk else cells


def table_by_parts(rows: int, make: Callable[[slice], pa.Table]) -> pa.Table:
    """New cells, made and kept a part at a time, so that no whole column has to be in memory."""
    return pa.concat_tables(keep(make(part)) for part in parts_of(rows))


def column_by_parts(rows: int, make: Callable[[slice], pa.Array | pa.ChunkedArray]) -> pa.ChunkedArray:
    return table_by_parts(rows, lambda part: pa.table({"cells": make(part)}))["cells"]
