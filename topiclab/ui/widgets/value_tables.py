"""Controls for reading a table of values."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import pandas as pd
import streamlit as st

from topiclab.errors import InputError
from topiclab.language.translate import t
from topiclab.reading import ReadOptions
from topiclab.reading.values import ValueOptions, date_columns, value_columns
from topiclab.ui.shell import inputs
from topiclab.ui.shell.inputs import kept, kept_in
from topiclab.ui.shell.plain import literal
from topiclab.ui.widgets.forms import setting_fields


def reading_controls(key: str, values: bool = True) -> tuple[ReadOptions, ValueOptions]:
    with st.expander(t("How to read the file: decimal mark, date order, repeated rows…")):
        slot_of = partial(kept_in, f"{key}.reading")
        chosen = setting_fields(ValueOptions(), ["decimal_mark", "repeated_rows"] if values else [], slot_of)
        reading = setting_fields(ReadOptions(), ["date_order", "year", "header_row", "sheet", "encoding"], slot_of)
    return ReadOptions(**reading), ValueOptions(**chosen)


def pick_columns(table: pd.DataFrame, key: str, place_column: str | None = None) -> tuple[str, str | None]:
    """The columns of values and of dates. A table by place need have no dates."""
    dated = [name for name in date_columns(table) if name != place_column]
    others = [name for name in table if name not in dated and name != place_column]
    choices = [*dated, None, *others] if place_column else [*dated, *others]
    left, right = st.columns(2)
    with right:
        titles = {name: name or t("No dates") for name in choices}
        date = inputs.select(t("Date column"), titles, kept(f"{key}.date", choices[0]))
    numeric = value_columns(table, without=[date, place_column])
    if not numeric:
        raise InputError("There is no column of numbers to draw. The columns are: {columns}.").format(
            columns=", ".join(table.columns[:20])
        )
    with left:
        return inputs.select(t("Value column"), numeric, kept(f"{key}.value")), date


def show_notes(notes: Sequence[str]) -> None:
    if notes:
        st.caption(literal(" ".join(map(t, notes))))
