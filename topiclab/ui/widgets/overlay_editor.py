"""The dialog in which events and outside series are entered."""

from __future__ import annotations

import pandas as pd
import streamlit as st

from topiclab.features.trends import overlays
from topiclab.language.translate import t
from topiclab.reading import Upload, read_table
from topiclab.reading.values import one_value_each, read_events, read_values
from topiclab.ui.shell import state
from topiclab.ui.shell.plain import show_errors
from topiclab.ui.shell.visitor import workspace
from topiclab.ui.widgets.value_tables import pick_columns, reading_controls, show_notes


def edit_overlays() -> None:
    st.caption(t("These are drawn on every time chart whose dates they fall in."))
    events, series = st.tabs([t("Events"), t("Outside series")])
    with events, show_errors():
        _events()
    with series, show_errors():
        _saved_series()
        _new_series()


def _events() -> None:
    events = overlays.load_events(workspace())
    with st.form("new_event", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        day = st.date_input(t("Date"), None, "1900-01-01", "2100-12-31", format="YYYY-MM-DD", width=160)
        label = st.text_input(t("What happened"), max_chars=200)
        if st.form_submit_button(t("Add the event"), type="primary"):
            _save(pd.concat([events, pd.DataFrame({"date": pd.to_datetime([day]), "label": [label]})]))
    if len(events):
        edited = st.data_editor(
            events,
            num_rows="delete",
            hide_index=True,
            column_config={"date": st.column_config.DateColumn(t("Date"), required=True), "label": t("What happened")},
        )
        with st.container(horizontal=True):
            if st.button(t("Save changes"), disabled=edited.equals(events)):
                _save(edited)
            if st.button(t("Remove all events"), type="tertiary"):
                _save(events.iloc[:0])
    if file := st.file_uploader(t("Or a table with a column of dates and one of events"), key="events.file"):
        reading, _ = reading_controls("events", values=False)
        read, notes = read_events(read_table(Upload(file.name, file.getvalue()), reading), reading)
        show_notes(notes)
        if st.button(t("Add these {count:,} events", count=len(read)), type="primary"):
            _save(pd.concat([events, read]))


def _save(events: pd.DataFrame) -> None:
    overlays.save_events(workspace(), events)
    st.rerun()


def _saved_series() -> None:
    names = overlays.series_names(workspace())
    if not names:
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = state.pick_current(t("Series shown"), {None: t("None")} | names, "series")
        if st.button(t("Delete it"), disabled=chosen is None) and chosen:
            workspace().delete("series", chosen)
            st.rerun()


def _new_series() -> None:
    file = st.file_uploader(t("A table of dates and values, such as cases or prices"), key="series.file")
    if not file:
        return
    reading, options = reading_controls("series")
    table = read_table(Upload(file.name, file.getvalue()), reading)
    value, date = pick_columns(table, f"series.{file.file_id}")
    values, notes = read_values(table, value, date, options, reading)
    show_notes(notes)
    points = one_value_each(values, values[["time"]], options)
    st.caption(
        t(
            "{count:,} values from {first:%Y-%m-%d} to {last:%Y-%m-%d}, between {low:,g} and {high:,g}.",
            count=len(points),
            first=points["time"].min(),
            last=points["time"].max(),
            low=points["value"].min(),
            high=points["value"].max(),
        )
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input(t("Name on the chart"), value, max_chars=60)
        if st.button(t("Lay it over the charts"), type="primary"):
            overlays.add_series(workspace(), overlays.Series(name.strip() or value, points))
            st.rerun()
