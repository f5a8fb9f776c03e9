"""A Qualtrics survey. Under the row of names such as Q2 come the questions, and in CSV a row of JSON."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Sequence

from topiclab.language.message import Message
from topiclab.reading import columns, names
from topiclab.reading.table import Platform, Table, holds

PLATFORM = Platform(name=Message("a Qualtrics survey"), time="StartDate", blanks=("-99",))

_IMPORT_ID = re.compile(r"""\{\s*["']ImportId["']""")
_OWN_NAMES = {"StartDate", "EndDate", "RecordedDate", "ResponseId", "ResponseID", "ResponseSet", "DistributionChannel"}
_DATES = "StartDate", "EndDate", "RecordedDate", "V8"
_TYPED = re.compile(r"QID\d+(?:_\d+)?[_-]TEXT")


def header_row(rows: Sequence[Sequence[str]]) -> int:
    """From 1; 0 if these are not a survey's first rows. The oldest layout names its columns V1, V2 and so on."""
    for place, row in enumerate(rows[:10]):
        questions, ids, *_ = *rows[place + 1 : place + 3], (), ()
        is_worded_below = ("StartDate", "Start Date") in zip(row, questions, strict=False)
        if len(_OWN_NAMES.intersection(row)) > 2 or is_worded_below or _is_json(ids):
            return place + 1 - bool(place and "V1" in rows[place - 1])
    return 0


def recognise(table: Table) -> None:
    own, top = table.cells.column_names, table.cells.slice(0, 2).to_pylist()
    rows = [own, *(list(row.values()) for row in top)]
    if not header_row(rows) and not any(map(_is_json, rows)):
        return
    ids: dict[str, str] = next((row for row in top if _is_json(list(row.values()))), {})
    is_response = not any(cell and not names.is_data(cell) for cell in map(top[0].get, _DATES))
    questions = {} if top[0] is ids or (is_response and not ids) else top[0]
    for row in filter(None, (questions, ids)):
        longest = max(row, key=lambda name: len(row[name]))
        table.leave_out(holds(table.cells[longest], row[longest].strip()), Message("the survey's own heading"))
    table.platform = PLATFORM
    if len(table.cells):
        typed = [name for name, cell in ids.items() if _TYPED.search(cell)]
        text = columns.most_written(columns.sample_of(table.cells.select(typed or own)))
        time = "V8" if questions.get("V8") == "StartDate" else PLATFORM.time
        table.platform = dataclasses.replace(PLATFORM, text=(text,), time=time)
        if question := questions.get(text):
            table.notes.append(Message("'{column}' asks: {question}").format(column=text, question=question[:200]))


def _is_json(row: Sequence[str]) -> bool:
    return any(map(_IMPORT_ID.match, row))
