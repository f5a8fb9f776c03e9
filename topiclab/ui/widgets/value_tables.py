"""Controls for reading a table of values."""

from __future__ import annotations

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from topiclab.errors import InputError
from topiclab.language.translate import t
from topiclab.reading import ReadOptions
from topiclab.reading.values import ValueOptions, date_columns, value_columns
from topiclab.ui.shell.plain import literal
from topiclab.ui.widgets.forms import setting_widgets


def reading_controls(key: str, values: bool = True) -> tuple[ReadOptions, ValueOptions]:
    with st.expander(t("How to read the file: decimal mark, date order, repeated rows…")):
        chosen = setting_widgets(ValueOptions(), ["decimal_mark", "repeated_rows"] if values else [], key)
        reading = setting_widgets(ReadOptions(), ["date_order", "year", "header_row", "sheet", "encoding"], key)
    return ReadOptions(**reading), ValueOptions(**chosen)


def pick_columns(table: pd.DataFrame, key: str, place_column: str | None = None) -> tuple[str, str | None]:
    """The columns of values and of dates. A table by place need have no dates."""
    dated = [name for name in date_columns(table) if name != place_column]
    others = [name for name in table if name not in dated and name != place_column]
    choices = [*dated, None, *others] if place_column else [*dated, *others]
    left, right = st.columns(2)
    date = right.selectbox(t("Date column"), choices, format_func=lambda name: name or t("No dates"), key=f"{key}.date")
    numeric = value_columns(table, without=[date, place_column])
    if not numeric:
        raise InputError("There is no column of numbers to draw. The columns are: {columns}.").format(
            columns=", ".join(table.columns[:20])
        )
    return left.selectbox(t("Value column"), numeric, key=f"{key}.value"), date


def show_notes(notes: Sequence[str]) -> None:
    if notes:
        st.caption(literal(" ".join(map(t, notes))))
