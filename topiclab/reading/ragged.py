"""Rows of a file that departs from strict CSV: stray quotation marks, unquoted separators, rows of any width."""

from __future__ import annotations

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from topiclab.language.message import Message
from topiclab.reading import guards, names
from topiclab.reading.header import Rows, data_columns
from topiclab.reading.table import counted

_MOST_LINES_IN_A_ROW = 2000
_MOST_LOOSE_QUOTES = 400  # The work of pairing them grows with their square.
_STRAY = Message("Quotation marks do not pair up in {rows} (first: row {first:,}). Each such line was read as one row.")
_NESTED = Message(
    "A quoted post holds a line that looks like a row, in {rows} (first: row {first:,}). It was kept as part of the "
    "post; if a quotation mark was left open there, close it."
)
_JOINED = Message("The text holds an unquoted separator in {rows} (first: row {first:,}). It was kept whole.")
_LONG = Message("There are more fields than columns in {rows} (first: row {first:,}). They were kept in extra columns.")
_SHORT = Message("There are fewer fields than columns in {rows} (first: row {first:,}). The missing cells are empty.")


@dataclass(frozen=True)
class Dialect:
    separator: str
    """Empty for a file of one column."""
    spaced: bool = False
    """A space follows each separator."""
    escaped: bool = False
    """A quotation mark inside a cell follows a backslash."""


@dataclass(frozen=True)
class RowModel:
    """What the first rows of a table lead one to expect of the rest."""

    width: int
    prose: int
    """The column with the longest text."""
    data: tuple[int, ...]
    """The columns of numbers, dates or links."""
    quotes_cells: bool

    @classmethod
    def of(cls, header: Sequence[str], body: Rows, dialect: Dialect, sample: str) -> RowModel:
        widths = Counter(map(len, body))
        width = len(header) or min((n for n in widths if widths[n] >= len(body) / 5), default=max(widths, default=1))
        guards.check_shape(1, width)
        whole = [row for row in body if len(row) == width] or [row[:width] for row in body]
        lengths: Counter[int] = Counter()
        for row in whole:
            lengths.update({place: len(cell.encode()) for place, cell in enumerate(row) if "://" not in cell[:12]})
        data = data_columns(whole)
        named = [names.text_rank(name) for name in header] or [0] * width
        prose = min(range(width), key=lambda place: (place in data, named[place], -lengths[place]))
        mark = re.escape(dialect.separator)
        quotes_cells = re.search(rf'(?m)(^|{mark} ?)"[^"\n]*{mark}[^"\n]*"($|{mark})', sample) is not None
        return cls(width, prose, tuple(data), quotes_cells)

    def joined(self, row: Sequence[str], separator: str) -> list[str]:
        stop = self.prose + 1 + len(row) - self.width
        return [*row[: self.prose], separator.join(row[self.prose : stop]), *row[stop:]]

    def fit(self, row: Sequence[str]) -> int:
        return sum(names.is_data(row[place]) for place in self.data)

    def resembles(self, row: Sequence[str]) -> bool:
        if not self.data or len(row) < self.width:
            return False
        return max(self.fit(row), self.fit(self.joined(row, ""))) == len(self.data)


class RaggedReader:
    """Splits lines into rows so that a fault in one row never reaches the next, and keeps count of the faults."""

    def __init__(self, dialect: Dialect, model: RowModel | None = None, first_data_row: int = 1) -> None:
        self._dialect, self._model, self._first_data_row = dialect, model, first_data_row
        self._separator = dialect.separator or "\x1f"
        self._faults: dict[Message, list[int]] = {}
        self._row = 0
        self._wider_headers: set[int] = set()
        mark = re.escape(self._separator)
        # Writers that quote but forget to double the marks inside use commas; files with tabs or pipes seldom quote.
        inner = '[^"]*(?:"[^"]*"[^"]*)*?|.*?' if self._separator in ",;" else '(?:[^"]|"")*'
        self._loose_cell = re.compile(rf'(?s){" ?" * dialect.spaced}(?:"({inner})"|([^{mark}]*)){mark}')
        csv.field_size_limit(max(csv.field_size_limit(), guards.ROW_BYTES))

    @property
    def notes(self) -> list[str]:
        return [note.format(rows=counted(len(rows), "row"), first=rows[0]) for note, rows in self._faults.items()]

    def _count(self, fault: Message) -> None:
        if self._row >= self._first_data_row:
            self._faults.setdefault(fault, []).append(self._row)

    def rows(self, lines: Iterable[str]) -> Iterator[list[str]]:
        source, ahead = iter(lines), deque[str]()
        while (line := ahead.popleft() if ahead else next(source, None)) is not None:
            self._row += 1
            stray = False
            if '"' not in line:
                row = line.split(self._separator)
                if self._dialect.spaced:
                    row = [cell.removeprefix(" ") for cell in row]
            elif quoted := self._quoted_row(line, ahead, source):
                row = quoted
            else:
                stray = True
                self._count(_STRAY)
                row = self._loose_row(line)
            if self._model and len(row) != self._model.width and self._row >= self._first_data_row:
                row = self._mended(row, self._model, stray)
            yield row

    def _quoted_row(self, line: str, ahead: deque[str], source: Iterator[str]) -> list[str] | None:
        """The row that starts on this line by the rules of CSV, or None if they fail or would swallow other rows."""
        taken = [line]

        def feed() -> Iterator[str]:
            length = 0
            while len(taken) < _MOST_LINES_IN_A_ROW and length < guards.CELL_BYTES:
                last = taken[-1] + "\n"
                length += len(last)
                yield re.sub(r'\\(["\\])', lambda m: m[1].replace('"', '""'), last) if self._dialect.escaped else last
                if (following := ahead.popleft() if ahead else next(source, None)) is None:
                    return
                taken.append(following)

        try:
            row = next(
                csv.reader(feed(), delimiter=self._separator, skipinitialspace=self._dialect.spaced, strict=True)
            )
        except csv.Error:
            row = None
        if row and self._model and len(taken) > 1:
            alike = [self._model.resembles(part.split(self._separator)) for part in taken if part]
            if len(alike) > 2 and all(alike):
                row = None
            elif any(alike[1:-1]) or all(alike):
                self._count(_NESTED)
        if row is None:
            ahead.extendleft(reversed(taken[1:]))
        return row

    def _loose_row(self, line: str) -> list[str]:
        if line.count('"') > _MOST_LOOSE_QUOTES:
            return line.split(self._separator)
        return [inner.replace('""', '"') or bare for inner, bare in self._loose_cell.findall(line + self._separator)]

    def _mended(self, row: list[str], model: RowModel, stray: bool) -> list[str]:
        if not "".join(row).strip():
            return row[:1]
        if len(row) < model.width:
            self._count(_SHORT)
            return row
        surplus = row[model.width :]
        if names.is_usual(row[model.prose].lstrip("\ufeff")) and all(map(names.is_label, row)):
            self._wider_headers.add(len(row))
            return row
        joined = model.joined(row, self._separator + " " * self._dialect.spaced)
        if model.fit(joined) == model.fit(row) and model.prose == model.width - 1:
            fields = all(map(self._is_field, surplus)) or model.quotes_cells
            belongs_to_text = any(surplus) and (stray or not fields)
        else:
            belongs_to_text = model.fit(joined) > model.fit(row)
        if belongs_to_text and len(row) not in self._wider_headers:
            self._count(_JOINED)
            return joined
        if any(surplus):
            self._count(_LONG)
        return row

    def _is_field(self, cell: str) -> bool:
        if cell.startswith(" "):
            return False
        return (
            not cell or names.is_data(cell) or (self._separator in ",\t" and bool(re.fullmatch(r"[!-~]+|\w{,3}", cell)))
        )
