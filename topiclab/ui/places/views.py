"""A table of values on a map: the files, how they are joined, and the map itself."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st

from topiclab.features.places.charts import Outline, Scale, class_breaks, outlines_of, suitable_scale, value_map
from topiclab.features.places.geojson import Areas, read_geojson
from topiclab.features.places.joining import PlacedValues, likeliest_join, place_values
from topiclab.language.translate import t
from topiclab.reading import ReadOptions, read_table
from topiclab.reading.kept import kept_upload
from topiclab.reading.values import ValueOptions, with_dates_in_rows
from topiclab.store.workspace import Workspace
from topiclab.ui.shell import inputs
from topiclab.ui.shell.inputs import kept
from topiclab.ui.shell.inputs.files import kept_files
from topiclab.ui.shell.plain import literal
from topiclab.ui.shell.visitor import workspace
from topiclab.ui.widgets.charts import show_chart
from topiclab.ui.widgets.downloads import download_csv
from topiclab.ui.widgets.value_tables import pick_columns, reading_controls, show_notes


def show_page() -> None:
    areas, table = _ask_files()
    if areas and table:
        _show_places(areas, table)
    else:
        st.info(t("Load a map and a table, such as cases by province and day. Both stay on this machine."))


def _ask_files() -> tuple[str | None, str | None]:
    """The ids of the saved map and table."""
    with st.expander(t("Files"), expanded=not all(map(workspace().items, ("map-areas", "map-values")))):
        left, right = st.columns(2)
        with left:
            areas = kept_files(t("A map, as GeoJSON"), "map-areas", read_geojson)
        with right:
            table = kept_files(t("A table of places and values, with or without dates"), "map-values", read_table)
    return next(iter(areas), None), next(iter(table), None)


def _show_places(areas_id: str, table_id: str) -> None:
    root, key = workspace().root, f"places.{areas_id}.{table_id}"
    areas, outlines = _areas(root, areas_id)
    columns = st.container()
    reading, options = reading_controls(key)
    table, (place, name) = _table(root, areas_id, table_id, reading.as_dict())
    with columns:
        left, middle, right = st.columns([1, 1, 2])
        with left:
            place = inputs.select(t("Place column"), table.columns, kept(f"{key}.place", place))
        with middle:
            name = inputs.select(t("Its names on the map"), areas.properties.columns, kept(f"{key}.name", name))
        with right:
            value, date = pick_columns(table, key, place)
    names = areas.properties[name]
    placed = _placed((key, name), table, names, (place, value, date), options.as_dict(), reading.as_dict())
    others = [t("Features of the map that are not areas: {count:,}.", count=areas.others)] if areas.others else []
    show_notes(placed.notes + others)
    _unmatched(placed.unmatched, names[~names.isin(placed.values["place"])])
    if len(placed.values):
        _map(placed.values, outlines, names.tolist(), value, key)


def _unmatched(unmatched: pd.DataFrame, unused: pd.Series) -> None:
    if not len(unmatched):
        return
    text = t(
        "Places that are not on the map: {places:,}, with {rows:,} rows. The first are: {examples}",
        places=len(unmatched),
        rows=unmatched["rows"].sum(),
        examples=", ".join(place[:30] or t("(empty)") for place in unmatched["place"].iloc[:5]),
    )
    st.warning(literal(text))
    with st.expander(t("Unmatched places, and areas without values")):
        left, right = st.columns(2)
        left.dataframe(unmatched, hide_index=True, column_config={"place": t("In the table only"), "rows": t("Rows")})
        right.dataframe({t("On the map only"): unused.unique()}, hide_index=True)
        download_csv(unmatched, "unmatched_places")


def _map(values: pd.DataFrame, outlines: list[Outline], names: list[str], title: str, key: str) -> None:
    every, dates = values["value"].to_numpy(), _date_names(values["date"])
    scales: dict[Scale, str] = {
        "equal steps": t("Equal steps"),
        "equal counts": t("Equal counts"),
        "powers of ten": t("Powers of ten"),
    }
    left, middle, right = st.columns([4, 2, 1], gap="large", vertical_alignment="bottom")
    with left:
        day = inputs.slider(t("Date"), dates, kept(f"{key}.day", dates[-1])) if dates[1:] else next(iter(dates), None)
    with middle:
        scale = inputs.select(t("Colour classes"), scales, kept(f"{key}.scale", suitable_scale(every)))
    with right:
        show_names = inputs.toggle(t("Names"), kept(f"{key}.names", len(names) <= 60))
    shown = values[values["date"] == pd.Timestamp(day)] if day else values
    by_name = dict(zip(shown["place"], shown["value"], strict=True))
    title = f"{title}, {day}" if day else title
    show_chart(
        value_map(outlines, names, by_name, class_breaks(every, scale), every, title, show_names),
        "places",
        t(
            "The darker the area, the higher its value. A colour means the same on every date. Grey is no row for this "
            "date, which is not the same as 0. Large areas catch the eye, whatever their population."
        ),
        values,
    )


def _date_names(dates: pd.Series) -> list[str]:
    """Years and months are named as such, not by their first days."""
    days = pd.DatetimeIndex(dates.dropna().unique()).sort_values()
    form = "%Y-%m-%d" if len(days) < 2 or (days.day > 1).any() else "%Y-%m" if (days.month > 1).any() else "%Y"
    return days.strftime(form).tolist()


@st.cache_resource(max_entries=2, show_spinner=False)
def _areas(root: Path, item: str) -> tuple[Areas, list[Outline]]:
    areas = read_geojson(kept_upload(Workspace(root), "map-areas", item))
    return areas, outlines_of(areas)


@st.cache_resource(max_entries=2, show_spinner=False)
def _table(root: Path, areas_id: str, item: str, reading: dict[str, Any]) -> tuple[pd.DataFrame, tuple[str, str]]:
    upload = kept_upload(Workspace(root), "map-values", item)
    table = with_dates_in_rows(read_table(upload, ReadOptions(**reading)))
    return table, likeliest_join(table, _areas(root, areas_id)[0].properties)


@st.cache_resource(max_entries=4, show_spinner=False)
def _placed(
    key: object,
    _cells: pd.DataFrame,
    _names: pd.Series,
    columns: tuple[str, str, str | None],
    options: Any,
    reading: Any,
) -> PlacedValues:
    return place_values(_cells, _names, *columns, ValueOptions(**options), ReadOptions(**reading))
