"""Cells of text under column names: what every kind of file is turned into."""

from __future__ import annotations

import functools
import itertools
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from topiclab.dataset import parts_of
from topiclab.errors import InputError
from topiclab.language.message import Message
from topiclab.reading import guards
from topiclab.reading.disk import column_by_parts, keep, table_by_parts

TEXT = pa.large_string()
_BATCH_ROWS = 10_000
_BATCH_LENGTH = 4_000_000
SPACES = " \t\n\r\v\f\0\u00a0\u2002\u2003\u200b\u3000\ufeff"


class NoPostsError(InputError):
    """A file with nothing in it to read. Among several files, it is only mentioned."""


@dataclass(frozen=True, kw_only=True)
class Platform:
    """A kind of export, and the roles of its columns. A role that no column of these fills is proposed as usual."""

    name: str
    text: tuple[str, ...] = ()
    """Those that a table has are read together."""
    time: str | None = None
    authors: tuple[str, ...] = ()
    """The surest first."""
    group: str | None = None
    blanks: tuple[str, ...] = ()
    """Cells that stand for no text."""


NO_PLATFORM = Platform(name="")


@dataclass(eq=False)
class Table:
    """One file's rows, with an account of how they were read."""

    name: str
    cells: pa.Table
    skipped: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    sheets: tuple[str, ...] = ()
    platform: Platform = NO_PLATFORM
    places: np.ndarray = field(init=False)
    """Each row's place below the header, from 0, counting the rows that were left out."""

    def __post_init__(self) -> None:
        self.places = np.arange(len(self.cells))

    def has(self, *columns: str) -> bool:
        return set(columns) <= set(self.cells.column_names)

    def replace(self, column: str, cells: pa.Array | pa.ChunkedArray) -> None:
        self.cells = self.cells.set_column(self.cells.column_names.index(column), column, cells)

    def leave_out(self, rows: np.ndarray, reason: str) -> None:
        gaps = np.flatnonzero(rows)
        if not len(gaps):
            return
        self.skipped[reason] += len(gaps)
        self.places = self.places[~rows]
        if len(gaps) > 200:
            self.cells = table_by_parts(len(rows), lambda part: self.cells[part].filter(~rows[part]))
        else:  # Slices share memory where a filter would copy, which matters for a million posts less a handful.
            bounds = itertools.pairwise([-1, *gaps.tolist(), len(rows)])
            self.cells = pa.concat_tables(self.cells[start + 1 : stop] for start, stop in bounds)

    def frame(self) -> pd.DataFrame:
        return self.cells.to_pandas(use_threads=False).set_axis(self.places)


def require_posts(table: Table) -> Table:
    if not len(table.cells):
        raise NoPostsError("It was recognised as {kind}, but holds no posts ({reason}). Check the export.").format(
            kind=table.platform.name,
            reason=max(table.skipped, key=table.skipped.__getitem__, default=Message("there are none")),
        )
    return table


def text_array(values: Sequence[str]) -> pa.Array:
    try:
        return pa.array(values, TEXT)
    except UnicodeEncodeError:  # Half of an emoji, as is left where a platform cut a post short.
        return pa.array([v.encode("utf-16", "surrogatepass").decode("utf-16", "replace") for v in values], TEXT)


def repeated(value: str, times: int) -> pa.ChunkedArray:
    """Its parts share their memory."""
    parts = parts_of(times)
    cells = pa.repeat(text_array([value])[0], parts[0].stop)
    return pa.chunked_array(cells[: part.stop - part.start] for part in parts)


def trimmed(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    return column_by_parts(len(cells), lambda part: pc.utf8_trim(cells[part], SPACES))


def holds(cells: pa.ChunkedArray, *values: str) -> np.ndarray:
    """Which cells are one of these, but for spaces around it. A chunk at a time, so that no column is copied whole."""
    chunks = (pc.utf8_trim(chunk, SPACES) for chunk in cells.chunks)
    found = (functools.reduce(pc.or_, (pc.equal(chunk, value) for value in values)) for chunk in chunks)
    return pa.chunked_array(found, pa.bool_()).to_numpy()


def stack(parts: Iterable[pa.Table]) -> pa.Table:
    """The parts one below the other, with empty cells where a part lacks a column. Stops at a limit."""
    kept, names, rows, size = [], dict[str, None](), 0, 0
    for part in parts:
        kept.append(part)
        names.update(dict.fromkeys(part.column_names))
        rows += len(part)
        size += part.nbytes - 8 * len(part) * part.num_columns
        guards.check_shape(rows, len(names))
        guards.check_bytes(size)
        if part.nbytes > guards.CELL_BYTES:
            guards.check_cell(max(pc.max(pc.binary_length(cells)).as_py() or 0 for cells in part.columns))

    def widened(part: pa.Table) -> pa.Table:
        own, empty = set(part.column_names), repeated("", len(part))
        return pa.table({name: part[name] if name in own else empty for name in names})

    return pa.concat_tables(map(widened, kept)) if kept else pa.table({})


def grid(rows: Iterable[Sequence[str]]) -> pa.Table:
    """Rows of any lengths as columns named by their place."""

    def part(batch: list[Sequence[str]]) -> pa.Table:
        columns = list(itertools.zip_longest(*batch, fillvalue="")) or [("",) * len(batch)]
        return pa.table({str(place): text_array(cells) for place, cells in enumerate(columns)})

    def parts() -> Iterable[pa.Table]:
        batch: list[Sequence[str]] = []
        length = 0
        for row in rows:
            if len(row) > guards.COLUMNS:
                guards.check_shape(1, len(row))
            batch.append(row)
            length += sum(map(len, row))
            if len(batch) == _BATCH_ROWS or length > _BATCH_LENGTH:
                yield part(batch)
                batch, length = [], 0
        if batch:
            yield part(batch)

    return stack(map(keep, parts()))


def distinct_names(names: Iterable[str]) -> list[str]:
    """Blank names become 'Column 3' and repeated ones 'text (2)', so that no column is lost."""
    names = text_array([name.strip(SPACES) for name in names]).to_pylist()
    given, chosen = set(names), dict[str, None]()
    for place, name in enumerate(names, 1):
        stem = name or f"Column {place}"
        numbered = itertools.chain([stem], (f"{stem} ({n})" for n in itertools.count(2)))
        chosen[next(n for n in numbered if n not in chosen and (n == name or n not in given))] = None
    return list(chosen)


def counted(number: int, noun: str) -> str:
    """A Chinese sentence has its own measure word, so its translation takes the number alone."""
    return Message("{count:,} {noun}").format(count=number, noun=noun + "s" * int(number != 1))


def listed(names: Sequence[str], most: int = 12) -> str:
    shown = ", ".join(f"'{name[:60]}'" for name in names[:most])
    return Message("{shown} and {count:,} more").format(shown=shown, count=len(names) - most) if names[most:] else shown
