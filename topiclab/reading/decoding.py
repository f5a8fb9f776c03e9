"""Bytes to text, a block at a time."""

from __future__ import annotations

import codecs
import re
from collections.abc import Callable, Iterator
from typing import IO

import pyarrow as pa

from topiclab.errors import InputError
from topiclab.reading import guards

ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "gb18030": "GBK (gb18030)",
    "cp950": "Big5 (cp950)",
    "cp1252": "Windows Western (cp1252)",
}
BLOCK = 2**20
_SAMPLE = 2**14
# Nearly any bytes are valid cp1252, so a damaged UTF-8 or Chinese file would come out as this instead of being refused.
_GARBLED = re.compile(r"â€|ðŸ|Ã[\xa0-\xbf]|([\xa1-\xff])(?!\1\1)[\xa1-\xff]{7}")


def detect_encoding(sample: bytes) -> str | None:
    from charset_normalizer import from_bytes

    usual_first = ["utf_8"] if sample.startswith(codecs.BOM_UTF8) else list(ENCODINGS)
    matches = from_bytes(sample, cp_isolation=usual_first, threshold=100, preemptive_behaviour=False)
    # Left to itself, the library ranks UTF-8 with many accents below GBK, and breaks ties by the alphabet.
    in_order = sorted(matches, key=lambda match: usual_first.index(match.encoding))
    best = min(in_order, key=lambda match: (match.encoding != "utf_8", match), default=None)
    return None if best is None or (best.encoding == "cp1252" and _GARBLED.search(str(best))) else best.encoding


def _sample(stream: IO[bytes]) -> bytes:
    """Lines that are not plain ASCII, since only they tell encodings apart, cut after a whole character."""
    before = b""
    while (block := stream.read(8 * _SAMPLE)) and block.isascii():
        before = block[block.rfind(b"\n") + 1 :]
    block = before + block + stream.read(8 * _SAMPLE) + stream.readline(_SAMPLE)
    if not block.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        block = b"".join(line for line in block.splitlines(keepends=True) if not line.isascii())
    if len(block) < _SAMPLE:
        return block
    return block[: next((end for end in range(_SAMPLE, 0, -2) if block[end - 1] < 0x30), _SAMPLE)]


class Text:
    """The text of a file, with every kind of line end as a line feed."""

    def __init__(self, open_file: Callable[[], IO[bytes]], encoding: str | None) -> None:
        self._open = open_file
        self._damaged = 0
        if encoding is None:
            with open_file() as stream:
                encoding = detect_encoding(_sample(stream))
        if encoding is None:
            raise InputError(
                "The file has damaged bytes, or is not text in any usual encoding. If it is text, set 'Encoding' "
                "(--encoding utf-8, or gb18030 for GBK): it is then read, with each damaged character marked."
            )
        try:
            b"ab  ".decode(encoding, "replace")
        except (LookupError, ValueError):
            raise InputError(f"There is no encoding '{encoding}'. Try utf-8, gb18030, big5 or cp1252.") from None
        self.encoding = codecs.lookup(encoding).name.replace("-", "_")
        self.start = next(self.pieces(2**17), b"").decode()
        if len(re.findall(r"[\0-\x08\x0e-\x1a]", self.start[:4000])) > 10 + len(self.start[:4000]) / 4:
            raise InputError(
                "The file holds binary data, not text or a table. Save the posts as CSV or Excel (.xlsx), or, if it "
                "is UTF-16 without a byte-order mark, set 'Encoding' (--encoding utf-16-le)."
            )

    @property
    def notes(self) -> list[str]:
        notes = [] if self.encoding == "utf_8" else [f"Read as {ENCODINGS.get(self.encoding, self.encoding)}."]
        if self._damaged:
            notes.append(
                f"Damaged bytes were found in {self._damaged:,} place{'s' * (self._damaged > 1)} and are shown as �. "
                "If the posts look garbled, choose another 'Encoding' (--encoding)."
            )
        return notes

    def pieces(self, size: int = BLOCK) -> Iterator[bytes]:
        """Valid UTF-8, cut anywhere between characters."""
        decoder = codecs.getincrementaldecoder(self.encoding)("replace")
        self._damaged, first, bare_returns, held = 0, True, False, b""
        with self._open() as stream:
            while True:
                raw = stream.read(size)
                if len(raw) == size:
                    raw += stream.readline(2**16)
                piece, held = held + self._as_utf8(raw, decoder), b""
                if len(raw) >= size and piece.endswith(b"\r"):  # Its line feed may be in the next piece.
                    piece, held = piece[:-1], b"\r"
                if first:
                    piece = piece.removeprefix(codecs.BOM_UTF8)
                    # Elsewhere a lone carriage return is part of a post.
                    bare_returns = b"\r" in piece and piece.count(b"\r") > 1.5 * piece.count(b"\n")
                    first = False
                if b"\r" in piece:
                    piece = piece.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n")
                    piece = piece.replace(b"\r", b"\n") if bare_returns else piece
                if piece:
                    yield piece
                if not raw:
                    return

    def _as_utf8(self, raw: bytes, decoder: codecs.IncrementalDecoder) -> bytes:
        if self.encoding == "utf_8" and not decoder.getstate()[0] and _is_utf8(raw):
            return raw
        try:
            text = decoder.decode(raw, final=not raw)
        except UnicodeError as error:
            raise InputError(f"The file is not {self.encoding} text ({error}). Choose another 'Encoding'.") from None
        self._damaged += text.count("\ufffd")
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


def _is_utf8(raw: bytes) -> bool:
    offsets = pa.array([0, len(raw)], pa.int32()).buffers()[1]
    try:
        pa.Array.from_buffers(pa.string(), 1, [None, offsets, pa.py_buffer(raw)]).validate(full=True)
    except pa.ArrowInvalid:
        return False
    return True
