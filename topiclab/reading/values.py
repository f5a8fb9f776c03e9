"""Tables that go beside the posts: values by date and perhaps by place, and dated events."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from topiclab.errors import InputError
from topiclab.language.message import Message, sentences
from topiclab.reading import names
from topiclab.reading.dates import parse_times
from topiclab.reading.numbers import looks_numeric, parse_numbers
from topiclab.reading.options import ReadOptions
from topiclab.reading.table import counted
from topiclab.settings import Settings, param

MAX_ROWS = 1_000_000
_SAMPLE = 300
_NOT_A_VALUE = (
    r"(?i)^(column 1|no\.?|#|index|row|unnamed.*|lat\w*|lon\w*|fips)$|(\b|_)id$|code|序号|编号|代码|经度|纬度"
)


@dataclass(frozen=True, kw_only=True)
class ValueOptions(Settings):
    """How to read a table of values, where the table itself does not settle it."""

    decimal_mark: Literal["point", "comma"] | None = param(
        None, "Decimal mark", help="With 'point', 1,234 is over a thousand and 1.234 is just over one."
    )
    repeated_rows: Literal["add up", "average", "latest"] | None = param(
        None, "Repeated rows", help="What to make of several rows for one date, or for one place and date."
    )


def date_columns(table: pd.DataFrame) -> list[str]:
    """The columns that are mostly dates, likeliest first. Plain numbers count only under a name that says time."""

    def is_dated(name: str) -> bool:
        cells = _sample(table[name])
        numbers = names.time_rank(name) < names.UNKNOWN
        return len(cells) > 0 and parse_times(cells, numbers=numbers).recognised > len(cells) / 2

    # 3.5 and 1-2 can pass for dates.
    dated = [name for name in table if is_dated(name)]
    return sorted(dated, key=lambda name: (names.time_rank(name), looks_numeric(_sample(table[name])).mean()))


def value_columns(table: pd.DataFrame, without: Collection[str | None] = ()) -> list[str]:
    """The columns that are mostly numbers, with row numbers and codes last."""
    numeric = [name for name in table if name not in without and looks_numeric(_sample(table[name])).mean() > 0.5]
    return sorted(numeric, key=lambda name: bool(pd.Series([name]).str.count(_NOT_A_VALUE).item()))


def with_dates_in_rows(table: pd.DataFrame) -> pd.DataFrame:
    """A table with a column for each date, turned to have the columns `date` and `value`. Any other as it is."""
    headings = pd.Series(table.columns, dtype="str")
    dates = headings[headings.str.match(r"\d")]
    if not 1 < len(dates) == parse_times(dates, numbers=True).recognised or {"date", "value"} & set(table.columns):
        return table
    _check_size(len(table) * len(dates))
    return table.melt([name for name in table if name not in dates.to_numpy()], dates.tolist(), "date", "value").astype(
        "str"
    )


def read_values(
    table: pd.DataFrame,
    value_column: str,
    date_column: str | None,
    options: ValueOptions,
    reading: ReadOptions,
) -> tuple[pd.DataFrame, list[str]]:
    """The columns `time` (NaT without a date column) and `value`, indexed by the table's rows that have both; and
    sentences on what was chosen and left out."""
    _check_size(len(table))
    values, notes = parse_numbers(table[value_column], options.decimal_mark)
    kept = ~np.isnan(values)
    if not kept.all():
        example = max(table.loc[~kept, value_column].iloc[:100], key=len)[:40]
        notes.append(
            Message("Left out {rows} without a number, such as '{example}'.").format(
                rows=counted((~kept).sum(), "row"), example=example
            )
        )
    times = np.full(len(table), "NaT", "datetime64[s]")
    if date_column is not None:
        times, date_notes = _dates(table[date_column], reading)
        notes += date_notes
        kept &= ~np.isnat(times)
    if not kept.any():
        raise InputError(sentences([Message("No row can be used. Check the columns."), *notes]))
    return pd.DataFrame({"time": times, "value": values}, table.index)[kept], notes


def one_value_each(values: pd.DataFrame, by: pd.DataFrame, options: ValueOptions) -> pd.DataFrame:
    """The columns of `by`, and `value`, with one row for each of their combinations, in order."""
    rows = by.assign(value=values["value"]).loc[values["time"].sort_values(kind="stable").index]
    repeats = rows.duplicated(list(by))
    if repeats.any() and options.repeated_rows is None:
        example = ", ".join(str(cell).removesuffix(" 00:00:00") for cell in by.loc[repeats.idxmax()].dropna())
        raise InputError(
            "There are several rows for {example}, and {repeats} in all. Set 'Repeated rows' to add them up, to "
            "average them or to take the latest."
        ).format(example=example, repeats=counted(repeats.sum(), "repeat"))
    combine = {Message("add up"): "sum", "average": "mean"}.get(options.repeated_rows or "", "last")
    return rows.groupby(list(by), dropna=False)["value"].agg(combine).reset_index()


def read_events(table: pd.DataFrame, reading: ReadOptions) -> tuple[pd.DataFrame, list[str]]:
    """The columns `date` and `label`, from the likeliest column of dates and the wordiest of the others."""
    dated = date_columns(table)
    others = [name for name in table if name not in dated]
    if not dated or not others:
        raise InputError("A file of events needs a column of dates and a column that says what happened.")
    label = max(others, key=lambda name: (name.casefold() in ("event", "label", "事件"), _letters(table[name])))
    times, notes = _dates(table[dated[0]], reading)
    events = pd.DataFrame({"date": pd.DatetimeIndex(times).normalize(), "label": table[label].str.strip()})
    return events.dropna(), notes


def _dates(cells: pd.Series, reading: ReadOptions) -> tuple[np.ndarray, list[str]]:
    read = parse_times(cells, reading)
    if read.questions:
        raise InputError(sentences(read.notes))
    return read.times, read.notes


def _letters(cells: pd.Series) -> int:
    return int(cells[~cells.str.contains("://")].str.replace(r"[\d\s.,]", "", regex=True).str.len().sum())


def _sample(cells: pd.Series) -> pd.Series:
    filled = cells[cells.str.strip() != ""]
    return filled.iloc[:: len(filled) // _SAMPLE + 1]


def _check_size(rows: int) -> None:
    if rows > MAX_ROWS:
        raise InputError("The table has {rows:,} values, and the limit is {max_rows:,}. Load a part of it.").format(
            rows=rows, max_rows=MAX_ROWS
        )
