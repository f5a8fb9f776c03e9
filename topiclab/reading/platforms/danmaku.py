"""Bilibili's bullet comments: `<i><d p="second in the video,mode,size,colour,time,pool,sender,id">text</d></i>`."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator
from xml.parsers import expat

from topiclab.errors import InputError
from topiclab.language.message import Message
from topiclab.reading import guards
from topiclab.reading.decoding import Text
from topiclab.reading.platforms.rows import Row, Tally
from topiclab.reading.table import Platform

PLATFORM = Platform(name=Message("Bilibili's bullet comments"), text=("text",), time="time", authors=("author",))

_FIELDS = "video_second", "mode", "size", "colour", "time", "pool", "author", "id"
_SCRIPTED_MODES = "7", "8", "9"
# XML forbids these, yet the site lets them through.
_FORBIDDEN = re.compile(rb"[\0-\x08\x0b\x0c\x0e-\x1f]|\xef\xbf[\xbe\xbf]|&#(?:x0*[0-8bcef]|0*[0-8]);")


def is_start(start: str) -> bool:
    return bool(re.match(r"\s*<[?!i]", start) and re.search(r'<d p=["\']|<chat(?:server|id)>', start))


def posts(text: Text, tally: Tally) -> Iterator[Row]:
    for row in _Comments().of(text):
        if row.get("mode") in _SCRIPTED_MODES:
            tally.skipped[Message("script or animation")] += 1
        else:
            yield row


class _Comments:
    """Entities can be declared only in a document type. Since that is refused, none is expanded or fetched."""

    def __init__(self) -> None:
        self._parser = expat.ParserCreate("utf-8")
        self._parser.buffer_text = True
        self._parser.StartDoctypeDeclHandler = self._refuse_doctype
        self._parser.StartElementHandler, self._parser.EndElementHandler = self._open, self._close
        self._parser.CharacterDataHandler = self._add
        self._depth = 0
        self._row: Row | None = None
        self._whole: list[Row] = []

    def of(self, text: Text) -> Iterator[Row]:
        fed = 0
        for piece in itertools.chain(text.pieces(), [None]):
            data = _FORBIDDEN.sub(b"", piece or b"")
            try:
                self._parser.Parse(data := data if fed else data.lstrip(), piece is None)
            except expat.ExpatError as error:
                raise InputError(
                    "The XML is damaged or incomplete ({reason}, line {line:,}). Mend it there, or download it again."
                ).format(reason=expat.ErrorString(error.code), line=error.lineno) from None
            if (fed := fed + len(data)) - self._parser.CurrentByteIndex > guards.ROW_BYTES:
                raise guards.row_too_long()
            yield from self._whole
            self._whole.clear()

    def _refuse_doctype(self, *_: object) -> None:
        raise InputError("The XML declares a document type, which bullet comments never do. Download it again.")

    def _open(self, name: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        if self._depth > guards.JSON_DEPTH:
            raise guards.LimitError("The XML is nested deeper than the limit of {depth} levels.").format(
                depth=guards.JSON_DEPTH
            )
        if name == "d":
            self._row = dict(zip(_FIELDS, attributes.get("p", "").split(","), strict=False), text="")

    def _add(self, characters: str) -> None:
        if self._row is not None:
            self._row["text"] += characters
            guards.check_cell(len(self._row["text"]))

    def _close(self, name: str) -> None:
        self._depth -= 1
        if name == "d" and self._row is not None:
            self._whole.append(self._row)
            self._row = None
