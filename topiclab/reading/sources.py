"""Paths and uploads to the plain files inside them, with archives unpacked and the size limit held."""

from __future__ import annotations

import bz2
import contextlib
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any, Literal

from topiclab.errors import InputError
from topiclab.language.message import Message
from topiclab.reading import guards
from topiclab.reading.decoding import Opener, detect_encoding
from topiclab.reading.table import NoPostsError

Kind = Literal["text", "markup", "workbook", "parquet", "zip"]

DAMAGE = (EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, gzip.BadGzipFile)
_KEPT_IN_MEMORY = 128 * 2**20
_COMPRESSIONS: dict[bytes, Callable[..., Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
_FOREIGN = {
    rb"\x89PNG": Message("a PNG image"),
    rb"\xff\xd8\xff": Message("a JPEG image"),
    rb"GIF8[79]a": Message("a GIF image"),
    rb"RIFF....(WEBP|WAVE|AVI )|...[\0-\x30]ftyp|ID3[\2-\4]": Message("a picture, sound or video"),
    rb"%PDF-": Message("a PDF document"),
    rb"\{\\rtf": Message("a rich-text document"),
    rb"SQLite format 3\0": Message("a SQLite database"),
    rb"Rar!\x1a|7z\xbc\xaf|\x28\xb5\x2f\xfd|.{257}ustar[\0 ]": Message(
        "an archive other than zip or gzip (unpack it first)"
    ),
}
_MARKUP = rb"(?i)(\xef\xbb\xbf)?\s*<(\?xml|!doctype html|html[\s>]|table[\s>]|meta\s)"
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}


@dataclass(frozen=True)
class Upload:
    name: str
    data: bytes
    encoding: str | None = None
    """Where it is known for certain, as of pasted text. It overrules the options."""


@dataclass(frozen=True)
class File:
    """A file that can be read from its start any number of times, without being held in memory."""

    name: str
    open: Opener

    @property
    def suffix(self) -> str:
        return PurePosixPath(re.sub(r"\.(gz|bz2|xz)$", "", self.name.lower())).suffix

    def read(self, size: int = -1) -> bytes:
        with self.open() as stream:
            return stream.read(size)


def open_source(source: Path | str | Upload, allowance: guards.Allowance) -> File:
    if isinstance(source, Upload):
        return decompressed(File(source.name, partial(io.BytesIO, source.data)), len(source.data), allowance)
    path = Path(source)
    if not path.exists():
        raise InputError("There is no such file. Check its name and folder.")
    if not path.is_file():
        raise InputError("This is a folder or a device, not a file. Name the files themselves, or zip them.")
    return decompressed(File(path.name, lambda: path.open("rb")), path.stat().st_size, allowance)


def decompressed(file: File, size: int, allowance: guards.Allowance) -> File:
    """The file with any gzip, bzip2 or xz undone. A large one is only measured here, and unpacked again as read."""
    start = file.read(8)
    if start.startswith(b"PK") and kind_of(file) == "zip":
        return file  # Only those of its files count that are read.
    guards.check_bytes(size)
    opener = next((opener for mark, opener in _COMPRESSIONS.items() if re.match(mark, start)), None)
    if opener is None:
        allowance.spend(size)
        return file

    @contextlib.contextmanager
    def unpacking() -> Iterator[IO[bytes]]:
        with file.open() as packed, opener(packed) as stream:
            yield stream

    with unpacking() as stream:
        data = stream.read(_KEPT_IN_MEMORY)
        allowance.spend(len(data))
        if len(data) < _KEPT_IN_MEMORY and allowance.size < 2 * _KEPT_IN_MEMORY:
            return File(file.name, partial(io.BytesIO, data))
        while block := stream.read(2**20):
            allowance.spend(len(block))
    return File(file.name, unpacking)


def kind_of(file: File) -> Kind:
    """By content, since names mislead: many an '.xls' is tab-separated text."""
    start = file.read(512)
    if not start:
        raise NoPostsError("The file is empty. Export it again.")
    for mark, what in _FOREIGN.items():
        if re.match(mark, start, re.DOTALL):
            raise foreign(what)
    if re.match(_MARKUP, start):
        return "markup"
    if start.startswith(b"PAR1"):
        return "parquet"
    if start.startswith(b"\xd0\xcf\x11\xe0"):
        return "workbook"
    if not start.startswith((b"PK\3\4", b"PK\5\6")):
        return "text"
    if file.suffix in (".xlsx", ".xlsm", ".xlsb", ".ods"):
        return "workbook"
    with file.open() as stream, zipfile.ZipFile(stream) as archive:
        names = set(archive.namelist())
    if names & _WORKBOOK_PARTS:
        return "workbook"
    if "[Content_Types].xml" in names:
        raise InputError("The file is a Word or PowerPoint document. Copy the posts and paste them as text.")
    return "zip"


def foreign(what: str) -> InputError:
    return InputError("The file is {what}, not text or a table. Save the posts as CSV or Excel (.xlsx).").format(
        what=what
    )


@contextlib.contextmanager
def zip_members(
    file: File, allowance: guards.Allowance, choose: Callable[[list[File]], list[File]]
) -> Iterator[tuple[list[File], list[str]]]:
    """The files that `choose` picks by name, and the names of all but the system's own. Both are in name order."""
    with file.open() as stream, zipfile.ZipFile(stream) as archive:
        entries = [entry for entry in archive.infolist() if not entry.is_dir() and not _is_litter(entry.filename)]
        named = sorted(zip(_member_names(entries), entries, strict=True), key=lambda pair: _natural(pair[0]))
        files = {File(name, partial(archive.open, entry)): entry for name, entry in named}
        chosen = choose(list(files))
        entries = [files[member] for member in chosen]
        if any(entry.flag_bits & 1 for entry in entries):
            raise InputError("The zip is protected by a password. Unpack it and load the files inside.")
        if any(entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for entry in entries):
            raise InputError("The zip uses an unusual compression. Unpack it and load the files inside.")
        # zipfile gives no more of a member than its declared size.
        allowance.spend(files=len(entries))
        guards.check_bytes(allowance.size + sum(entry.file_size for entry in entries))
        yield [decompressed(one, files[one].file_size, allowance) for one in chosen], [name for name, _ in named]


def _natural(name: str) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(24), name)


def _is_litter(name: str) -> bool:
    path = PurePosixPath(name)
    return "__MACOSX" in path.parts or path.name.startswith((".", "~$")) or path.name in ("Thumbs.db", "desktop.ini")


def _member_names(entries: list[zipfile.ZipInfo]) -> list[str]:
    """Windows writes names in its local encoding, which zipfile takes for cp437."""
    unmarked = {e: e.filename.encode("cp437", "replace") for e in entries if not e.flag_bits & 0x800}
    encoding = detect_encoding(b"\n".join(unmarked.values())) or "cp437"
    return [unmarked[e].decode(encoding, "replace") if e in unmarked else e.filename for e in entries]
