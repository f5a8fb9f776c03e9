"""A run as one zip file. A bundle comes from someone else, so its size and shape are checked before it is read."""

from __future__ import annotations

import re
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from topiclab.errors import InputError
from topiclab.export.consistency import check_consistent
from topiclab.export.surroundings import Surroundings
from topiclab.language.message import Message
from topiclab.limits import in_force
from topiclab.run import Run
from topiclab.store.damage import read_json
from topiclab.store.runs import FORMAT, READABLE_FORMATS, load_run, save_run

_MARK = b"topiclab bundle"
_README = "README.txt"
_MEMBER = re.compile(
    r"README\.txt|(run|edits|glossary|result|surroundings)\.json|result\.npz|(dataset|corpus)\.(json|npz|parquet)"
    r"|table\.[a-z0-9_-]{1,60}\.parquet"
)
_MOST_MEMBERS = 200
_PLAIN_ENCODINGS = {"PLAIN", "RLE"}
_FAULTS = (
    *(ValueError, KeyError, IndexError, TypeError, AttributeError, OverflowError, EOFError, MemoryError),
    *(RuntimeError, zipfile.BadZipFile, zlib.error, pa.ArrowException),
)


class _Refusal(InputError):
    """Worded for a bundle already."""


def pack(run: Run, readme: str, file: Path | BinaryIO, scratch: Path) -> None:
    """`scratch` is an empty folder."""
    save_run(run, scratch)
    (scratch / _README).write_text(readme, encoding="utf-8")
    files = sorted(scratch.iterdir())
    _check_size(sum(path.stat().st_size for path in files))
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as bundle:
        bundle.comment = _MARK
        for path in files:
            bundle.write(path, path.name)


def is_bundle(path: Path) -> bool:
    """Whether a file is a zip that we wrote, with nothing added."""
    try:
        with zipfile.ZipFile(path) as bundle:
            return bundle.comment == _MARK and all(map(_MEMBER.fullmatch, bundle.namelist()))
    except (OSError, *_FAULTS):
        return False


def unpack(file: Path | BinaryIO, scratch: Path) -> Run:
    """Write the bundle's files to the empty folder `scratch`, and return the run as it was fitted."""
    with refusing_damage():
        if not zipfile.is_zipfile(file):
            raise _Refusal("This is not a topiclab bundle, or only a part of one. Ask for the zip file again.")
        with zipfile.ZipFile(file) as bundle:
            _extract(bundle, scratch)
        _check_unpacked_size(scratch)
        if (found := read_json(scratch / "run.json")["format"]) not in READABLE_FORMATS:
            raise _Refusal("This bundle has format {found}, and this topiclab reads {format}. Update topiclab.").format(
                found=f"{found!s:.20}", format=FORMAT
            )
        run = load_run(scratch)
        check_consistent(run)
        Surroundings.of(run).check(run.dataset)
        return run


@contextmanager
def refusing_damage() -> Iterator[None]:
    try:
        yield
    except _Refusal:
        raise
    except (InputError, FileNotFoundError, *_FAULTS) as error:
        # The first cause, since the store's own messages speak of our scratch folder.
        cause = error.__cause__ or error
        missing = getattr(cause, "filename", None)
        detail = Message("it lacks {name}").format(name=Path(missing).name) if missing else str(cause)
        detail = detail if len(detail) < 200 and not detail.endswith(".") else detail[:200].rstrip(".")
        raise _Refusal("This bundle is damaged ({detail}). Ask for it again.").format(detail=detail) from error


def _extract(bundle: zipfile.ZipFile, folder: Path) -> None:
    members = bundle.infolist()
    if "run.json" not in bundle.namelist():
        raise _Refusal("This zip file is not a topiclab bundle. To load posts from it, use the Data page or `fit`.")
    if len(members) > _MOST_MEMBERS or len(set(bundle.namelist())) < len(members):
        raise InputError("it has too many files")
    for member in members:
        if not _MEMBER.fullmatch(member.filename):
            raise InputError("it holds {filename}, which is no part of a run").format(
                filename=repr(member.filename[:60])
            )
        if member.filename.endswith(".json") and member.file_size > in_force().size // 10:
            raise InputError("{filename} is far too large").format(filename=member.filename)
    _check_size(sum(member.file_size for member in members))
    _check_compression(bundle, zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
    for member in members:
        # zipfile reads no more than the stated size, and then checks the CRC.
        with bundle.open(member) as source, (folder / member.filename).open("xb") as target:
            shutil.copyfileobj(source, target)


def _check_compression(archive: zipfile.ZipFile, *allowed: int) -> None:
    if any(member.compress_type not in allowed or member.header_offset < 0 for member in archive.infolist()):
        raise InputError("a file in it is packed in a way that topiclab does not use")


def _check_unpacked_size(folder: Path) -> None:
    """Arrays and tables are containers too, and can hold far more than their own size."""
    size = cells = 0
    for path in folder.iterdir():
        if path.suffix == ".npz":
            with zipfile.ZipFile(path) as arrays:
                _check_compression(arrays, zipfile.ZIP_STORED)
                size += sum(member.file_size for member in arrays.infolist())
        elif path.suffix == ".parquet":
            table = pq.read_metadata(path)
            groups = [table.row_group(group) for group in range(table.num_row_groups)]
            for column in (group.column(place) for group in groups for place in range(table.num_columns)):
                if not _PLAIN_ENCODINGS.issuperset(column.encodings):
                    raise InputError("{name} is encoded in a way that topiclab does not use").format(name=path.name)
                size += max(column.total_uncompressed_size, 0)
                cells += max(column.num_values, 0)
    _check_size(max(size, 8 * cells))


def _check_size(size: int) -> None:
    if size > in_force().size:
        raise _Refusal(
            "A bundle may hold {most:,} MB unpacked, and this one needs {needed:,} MB. Share the folder that "
            "`topiclab fit` writes instead."
        ).format(most=in_force().size // 2**20, needed=size // 2**20)
