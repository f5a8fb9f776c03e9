"""From a table of values by place and date to what a map shows."""

from __future__ import annotations

from typing import NamedTuple

import pandas as pd

from topiclab.features.places.joining import match_places
from topiclab.language.message import Message
from topiclab.reading import ReadOptions
from topiclab.reading.values import ValueOptions, one_value_each, read_values


class PlacedValues(NamedTuple):
    values: pd.DataFrame
    """place (the map's name), date (NaT if the table has none) and value."""
    unmatched: pd.DataFrame
    """place (the table's name) and rows, for the places that the map does not have."""
    notes: list[str]


def place_values(
    table: pd.DataFrame,
    names: pd.Series,
    place_column: str,
    value_column: str,
    date_column: str | None,
    options: ValueOptions,
    reading: ReadOptions,
) -> PlacedValues:
    """Join the table to the areas that have these `names`."""
    values, notes = read_values(table, value_column, date_column, options, reading)
    written = table.loc[values.index, place_column].str.strip()
    places = written.map(match_places(written.unique(), names.tolist()))
    unmatched = written[places.isna()].value_counts().rename_axis("place").reset_index(name="rows")
    by = pd.DataFrame({"place": places, "date": values["time"].dt.normalize()})[places.notna()]
    if shared := [name for name in names[names.duplicated()].unique() if (by["place"] == name).any()]:
        notes.append(
            Message(
                "Names that several areas of the map share: {shared:,}, such as '{example}'. All areas of a "
                "name get its value. If they are different places, join by a code instead."
            ).format(shared=len(shared), example=shared[0])
        )
    return PlacedValues(one_value_each(values[places.notna()], by, options), unmatched, notes)
