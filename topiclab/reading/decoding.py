"""Bytes to text, a block at a time."""

from __future__ import annotations

import codecs
import contextlib
import itertools
import re
from collections.abc import Callable, Iterator
from typing import IO

import pyarrow as pa

from topiclab.errors import InputError
from topiclab.language.message import Message
from topiclab.reading import guards
from topiclab.reading.table import counted

Opener = Callable[[], contextlib.AbstractContextManager[IO[bytes]]]

ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "gb18030": "GBK (gb18030)",
    "cp950": "Big5 (cp950)",
    "cp1252": "Windows Western (cp1252)",
}
_BLOCK = 2**20
_SAMPLE = 2**14
# Nearly any bytes are valid cp1252, so chardet also gives that name to damaged files, which then read like this,
_GARBLED = re.compile(r"â€|ðŸ|Ã[\xa0-\xbf]|([\xa1-\xff])(?!\1\1)[\xa1-\xff]{7}")
# and to English that a Chinese Windows saved, whose quotation marks, dots and dashes then read like this.
_PUNCTUATION = {"gb18030": "¡[ª\xad-±]", "cp950": r"¡[¥-¨]|¡[KVX]\b|\w¡[KVX]"}


def detect_encoding(data: bytes) -> str | None:
    """One of `ENCODINGS`, or None for bytes that would be garbled in all of them."""
    sample = data.lstrip(bytes(range(128)))  # ASCII tells no encodings apart.
    guess = _guess(sample)
    # chardet rules Big5 out for the few characters that Windows added to it, such as € and kana.
    with contextlib.suppress(UnicodeError):
        if guess == "gb18030" and _guess(sample.decode("cp950").encode("big5hkscs", "ignore")) == "big5hkscs":
            return "cp950"
    western = data[max(len(data) - len(sample) - 1, 0) :][:_SAMPLE].decode("cp1252", "replace")
    if guess == "cp1252" and _GARBLED.search(western):
        return None
    if guess == "cp1252" or re.sub("¡.", "", western).isascii():
        guess = next((name for name, marks in _PUNCTUATION.items() if re.search(marks, western)), guess)
    return "cp950" if guess == "big5hkscs" else guess


def _guess(sample: bytes) -> str | None:
    import chardet

    return chardet.detect(
        sample, max_bytes=_SAMPLE, include_encodings=ENCODINGS, no_match_encoding=None, compat_names=False
    )["encoding"]


class Text:
    """The text of a file, with every kind of line end as a line feed."""

    def __init__(self, open_file: Opener, encoding: str | None) -> None:
        self._open = open_file
        self.damaged = 0
        """How many characters the last pass could not decode."""
        encoding = encoding or detect_encoding(next((raw for raw in self._raw(2**18) if not raw.isascii()), b""))
        if encoding is None:
            raise InputError(
                "The file has damaged bytes, or is not text in any usual encoding. If it is text, set 'Encoding' "
                "(--encoding utf-8, or gb18030 for GBK): it is then read, with each damaged character marked."
            )
        try:
            b"ab  ".decode(encoding, "replace")
        except (LookupError, ValueError):
            raise InputError("There is no encoding '{encoding}'. Try utf-8, gb18030, big5 or cp1252.").format(
                encoding=encoding
            ) from None
        self.encoding = codecs.lookup(encoding).name.replace("-", "_")
        self.start = next(self.pieces(2**17)).decode()
        if len(re.findall(r"[\0-\x08\x0e-\x1a]", self.start[:4000])) > 10 + len(self.start[:4000]) / 4:
            raise InputError(
                "The file holds binary data, not text or a table. Save the posts as CSV or Excel (.xlsx), or, if it "
                "is UTF-16 without a byte-order mark, set 'Encoding' (--encoding utf-16-le)."
            )

    @property
    def notes(self) -> list[str]:
        notes = (
            []
            if self.encoding == "utf_8"
            else [Message("Read as {encodings}.").format(encodings=ENCODINGS.get(self.encoding, self.encoding))]
        )
        return notes + self.damage_notes

    @property
    def damage_notes(self) -> list[str]:
        note = Message(
            "Damaged bytes were found in {places} and are shown as �. If the posts look garbled, choose another "
            "'Encoding' (--encoding)."
        ).format(places=counted(self.damaged, "place"))
        return [note] if self.damaged else []

    def _raw(self, size: int) -> Iterator[bytes]:
        with self._open() as stream:
            while raw := stream.read(size):
                yield raw + stream.readline(2**16)

    def pieces(self, size: int = _BLOCK) -> Iterator[bytes]:
        """Valid UTF-8, cut anywhere between characters."""
        decoder = codecs.getincrementaldecoder(self.encoding)("replace")
        self.damaged, held = 0, b""
        for number, raw in enumerate(itertools.chain(self._raw(size), [b""])):
            piece, held = held + self._as_utf8(raw, decoder), b""
            if number == 0:
                piece = piece.removeprefix(codecs.BOM_UTF8)
                # Elsewhere a lone carriage return is part of a post.
                bare_returns = b"\r" in piece and piece.count(b"\r") > 1.5 * piece.count(b"\n")
            if len(raw) >= size and piece.endswith(b"\r"):  # Its line feed may be in the next piece.
                piece, held = piece[:-1], b"\r"
            if b"\r" in piece:
                piece = piece.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n")
            yield piece.replace(b"\r", b"\n") if bare_returns else piece

    def _as_utf8(self, raw: bytes, decoder: codecs.IncrementalDecoder) -> bytes:
        if self.encoding == "utf_8" and not decoder.getstate()[0]:
            with contextlib.suppress(pa.ArrowInvalid):
                pa.array([raw], pa.binary()).cast(pa.string())  # Checks it many times faster than decoding would.
                return raw
        try:
            text = decoder.decode(raw, final=not raw)
        except UnicodeError as error:
            raise InputError("The file is not {encoding} text ({error}). Choose another 'Encoding'.").format(
                encoding=self.encoding, error=error
            ) from None
        self.damaged += text.count("\ufffd")
        return text.encode(errors="replace")

    def blocks(self) -> Iterator[bytes]:
        """Valid UTF-8 in whole lines, each with its line feed."""
        rest = b""
        for piece in self.pieces():
            piece = rest + piece
            end = piece.rfind(b"\n") + 1
            rest = piece[end:]
            if len(rest) > guards.ROW_BYTES:
                raise guards.row_too_long()
            if end:
                yield piece[:end]
        if rest := rest.rstrip(b"\x1a"):
            yield rest + b"\n"

    def lines(self) -> Iterator[str]:
        """Counted first, since whatever goes through them one by one would take long to meet a limit."""
        count = 0
        for block in self.blocks():
            guards.check_lines(count := count + block.count(b"\n"))
        for block in self.blocks():
            yield from block.decode().split("\n")[:-1]
