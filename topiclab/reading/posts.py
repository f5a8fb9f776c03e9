"""Tables to a `Dataset`: the columns get their roles, rows without text are counted, and dates are read."""

from __future__ import annotations

import itertools
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from topiclab.dataset import NO_TEXT, Dataset
from topiclab.errors import InputError
from topiclab.language.message import Message
from topiclab.reading import columns, guards, platforms, texts
from topiclab.reading.dates import Question, Times, parse_times, time_zone
from topiclab.reading.disk import column_by_parts
from topiclab.reading.files import SOURCE_COLUMN
from topiclab.reading.options import NO_COLUMN, ReadOptions
from topiclab.reading.table import (
    Platform,
    Table,
    counted,
    distinct_names,
    holds,
    repeated,
    require_posts,
    stack,
    trimmed,
)


@dataclass(frozen=True)
class Reading:
    dataset: Dataset
    questions: frozenset[Question]
    """The options that the user must set before all dates can be read."""


@dataclass
class _Part:
    """Neighbouring tables with the same columns, which are read as one."""

    table: Table
    text: str
    time: str | None
    times: Times


def read_posts(tables: list[Table], options: ReadOptions, every_row: bool = False) -> Reading:
    """The second half of reading. It leaves the tables as they are, so other columns can be tried on them.

    `every_row` keeps the rows that have no text, for a table that is handed back to the user.
    """
    if options.time_zone:
        time_zone(options.time_zone)
    known = list(dict.fromkeys(name for table in tables for name in table.cells.column_names))
    source = distinct_names([*known, SOURCE_COLUMN])[-1] if len(tables) > 1 else None
    if options.text_column and not columns.find_columns(options.text_column, known):
        raise columns.missing_column(options.text_column, known, "text")
    _named(known, options.time_column or "", "time")

    tables = list(map(platforms.recognised, tables))
    kinds = [table.platform for table in tables if table.platform.name]
    runs = itertools.groupby(tables, key=lambda table: table.cells.column_names)
    parts = [_read_part(_joined(list(run), source), options, source, every_row) for _, run in runs]
    text, time = parts[0].text, next((part.time for part in parts if part.time), None)
    for part in parts:
        _align(part, text, time)
    whole = _joined([part.table for part in parts], None)
    if not len(whole.cells):
        raise InputError(
            "{name}: The column '{text}' is empty, so there are no posts. Choose another 'Text column'."
        ).format(name=tables[0].name, text=text)

    free = [name for name in whole.cells.column_names if name not in (text, time)]
    group = _group(whole, options.group_column, free, kinds, source)
    if group and group != text:
        whole.replace(group, trimmed(whole.cells[group]))
    time_name, group_name = (f"'{name}'" if name else Message("none") for name in (time, group))
    roles = Message("Text: '{text}'; time: {time_name}; group: {group_name}.").format(
        text=text, time_name=time_name, group_name=group_name
    )
    author = _author(whole, options.author_column, free, kinds)
    by = [Message("Author: '{author}'.").format(author=author)] if author else []
    notes = [*(Message("Recognised as {kind}.").format(kind=kind.name) for kind in kinds), roles, *by, *whole.notes]
    notes += [note for part in parts for note in part.times.notes + part.times.period_notes]
    dataset = Dataset(
        name=_in_short([table.name for table in tables]),
        table=whole.frame(),
        text_column=text,
        times=np.concatenate([part.times.times for part in parts]),
        utc_offsets=np.concatenate([part.times.utc_offsets for part in parts]),
        time_column=time,
        group_column=group,
        author_column=author,
        skipped=dict(whole.skipped),
        notes=tuple(dict.fromkeys(notes)),
    )
    return Reading(dataset, frozenset(question for part in parts for question in part.times.questions))


def _joined(tables: list[Table], source: str | None) -> Table:
    def cells(table: Table) -> pa.Table:
        return table.cells.append_column(source, repeated(table.name, len(table.cells))) if source else table.cells

    joined = Table(tables[0].name, stack(map(cells, tables)), sum((table.skipped for table in tables), Counter()))
    joined.platform = tables[0].platform
    starts = np.cumsum([0, *(len(table.cells) + table.skipped.total() for table in tables[:-1])])
    joined.places = np.concatenate([table.places + start for table, start in zip(tables, starts, strict=True)])
    about: dict[str, list[str]] = {}
    for table in tables:
        for note in table.notes:
            about.setdefault(note, []).append(table.name)
    joined.notes = [f"{_in_short(files)}: {note}" if source else note for note, files in about.items()]
    return joined


def _in_short(files: list[str]) -> str:
    more = Message("{files} and {others:,} more").format(files=files[0], others=len(files) - 1)
    return more if files[1:] else files[0]


def _read_part(table: Table, options: ReadOptions, source: str | None, every_row: bool) -> _Part:
    own = [name for name in table.cells.column_names if name != source]
    try:
        require_posts(table)
        sample = columns.sample_of(table.cells.select(own))
        named = columns.find_columns(options.text_column or "", own) or list(filter(table.has, table.platform.text))
        text = texts.text_column(table, named or columns.propose_texts(table.cells, sample), sample)
    except InputError as error:
        raise error.about(table.name) from None
    if not every_row:
        table.leave_out(holds(table.cells[text], "", *table.platform.blanks), NO_TEXT)
    posts = table.cells[text]
    for row in np.flatnonzero(pc.binary_length(posts).to_numpy() > guards.POST_LENGTH).tolist():
        if len(posts[row].as_py()) > guards.POST_LENGTH:
            which = Message("{name}: Post {places:,}").format(name=table.name, places=table.places[row] + 1)
            raise guards.post_too_long(which)

    time = columns.find_column(options.time_column or "", own)
    if time is None and (options.time_column is None or options.time_column.lower() not in ("", NO_COLUMN)):
        time = table.platform.time if table.platform.time in own else columns.propose_time(sample, text)
    if time is None or not len(table.cells):
        if source and options.time_column is None:
            table.notes.append(
                Message("No time column was found for {posts} ({name}).").format(
                    posts=counted(len(table.cells), "post"), name=table.name
                )
            )
        return _Part(table, text, time, Times.unknown(len(table.cells)))
    values = table.cells[time]
    if clock := columns.clock_column(sample, time):
        days, hours, space = trimmed(values), table.cells[clock], pa.scalar(" ", values.type)
        values = column_by_parts(len(days), lambda rows: pc.binary_join_element_wise(days[rows], hours[rows], space))
        table.notes.append(Message("The time of day is from '{clock}'.").format(clock=clock))
    return _Part(table, text, time, parse_times(values, options))


def _align(part: _Part, text: str, time: str | None) -> None:
    """Give a part's text and time the names that they have in the first part."""
    renames = {
        own: common for own, common in ((part.text, text), (part.time, time)) if own and common and own != common
    }
    old = part.table.cells.column_names
    displaced = {name: f"{name} ({part.table.name})" for name in renames.values() if name in old}
    part.table.cells = part.table.cells.rename_columns([(displaced | renames).get(name, name) for name in old])
    moved = Message("{name}: '{own}' was put under '{new}'.")
    part.table.notes += [moved.format(name=part.table.name, own=own, new=new) for own, new in renames.items()]


def _group(table: Table, wanted: str | None, free: list[str], kinds: list[Platform], source: str | None) -> str | None:
    if wanted is None:
        few_files = source is not None and 1 < len(pc.unique(table.cells[source])) <= 12
        proposed = columns.propose_group(table.cells, free, [kind.group for kind in kinds])
        return proposed or (source if few_files else None)
    return _named(table.cells.column_names, wanted, "group")


def _author(table: Table, wanted: str | None, free: list[str], kinds: list[Platform]) -> str | None:
    if wanted is None:
        return columns.propose_author(table.cells, free, [name for kind in kinds for name in kind.authors])
    return _named(table.cells.column_names, wanted, "author")


def _named(known: list[str], wanted: str, role: str) -> str | None:
    found = columns.find_column(wanted, known)
    if found is None and wanted.lower() not in ("", NO_COLUMN):
        raise columns.missing_column(wanted, known, role)
    return found
