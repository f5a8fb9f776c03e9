"""The dialog in which events and outside series are entered."""

from functools import partial

import streamlit as st

from topiclab.features.trends import overlays
from topiclab.language.translate import t
from topiclab.reading import read_table
from topiclab.reading.kept import kept_upload
from topiclab.reading.values import one_value_each, read_events, read_values
from topiclab.ui.shell import inputs
from topiclab.ui.shell.inputs import Slot, kept, shared
from topiclab.ui.shell.inputs.files import kept_files
from topiclab.ui.shell.plain import show_errors
from topiclab.ui.shell.visitor import workspace
from topiclab.ui.widgets.controls import ask_first, page_of
from topiclab.ui.widgets.saved import delete_button
from topiclab.ui.widgets.value_tables import pick_columns, reading_controls, show_notes

_EVENTS_FILE, _SERIES_FILE = "events-file", "series-file"


def edit_overlays() -> None:
    st.caption(t("These are drawn on every time chart whose dates they fall in."))
    events, series = st.tabs([t("Events"), t("Outside series")])
    with events:
        for part in (_new_event, _saved_events, _events_from_a_file):
            with show_errors():
                part()
    with series, show_errors():
        _saved_series()
        _new_series()


def _new_event() -> None:
    day, label = kept("new_event.day", ""), kept("new_event.label", "")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        inputs.text(t("Date"), day, placeholder="2020-01-23", width=160)
        inputs.text(t("What happened"), label, max_chars=200)
        is_added = st.button(t("Add the event"), type="primary")
    if is_added:
        overlays.add_events(workspace(), [(day.value, label.value)])
        day.save("")
        label.save("")
        st.rerun(scope="fragment")


def _saved_events() -> None:
    own, events = workspace(), overlays.saved_events(workspace())
    with st.container(key="rows-events"):
        for number in range(len(events))[page_of(len(events), 10, "events")]:
            with st.container(horizontal=True, vertical_alignment="center"):
                for part, (label, width) in enumerate({t("Date"): 160, t("What happened"): "stretch"}.items()):
                    change = partial(overlays.change_event, own, events[number], part)
                    slot = Slot(f"event.{number}.of.{len(events)}.{part}", events[number][part], change)
                    inputs.text(f"{label} {number + 1}", slot, max_chars=200, width=width, label_visibility="collapsed")
                remove = partial(overlays.remove_events, own, [events[number]])
                ask_first(t("Delete"), t("Delete it for good?"), t("Yes, delete"), remove, f"event.{number}")
    if events:
        question, remove = t("Delete all these events for good?"), partial(overlays.remove_events, own, events)
        ask_first(t("Remove all events"), question, t("Yes, delete"), remove, "events", type="tertiary")


def _events_from_a_file() -> None:
    for item in kept_files(t("Or a table with a column of dates and one of events"), _EVENTS_FILE):
        reading, _ = reading_controls(f"events.{item}", values=False)
        read, notes = read_events(read_table(kept_upload(workspace(), _EVENTS_FILE, item), reading), reading)
        show_notes(notes)
        if st.button(t("Add these {count:,} events", count=len(read)), type="primary"):
            overlays.add_events(workspace(), zip(read["date"].dt.strftime("%Y-%m-%d"), read["label"], strict=True))
            workspace().delete(_EVENTS_FILE, item)
            st.rerun()


def _saved_series() -> None:
    if names := overlays.series_names(workspace()):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            if chosen := inputs.select(t("Series shown"), {None: t("None"), **names}, shared("series")):
                delete_button("series", chosen, t("Delete it for good?"))


def _new_series() -> None:
    if not (items := kept_files(t("A table of dates and values, such as cases or prices"), _SERIES_FILE)):
        return
    key = f"series.{items[0]}"
    reading, options = reading_controls(key)
    table = read_table(kept_upload(workspace(), _SERIES_FILE, items[0]), reading)
    value, date = pick_columns(table, key)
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
        name = inputs.text(t("Name on the chart"), kept(f"{key}.name"), placeholder=value, max_chars=60)
        if st.button(t("Lay it over the charts"), type="primary"):
            overlays.add_series(workspace(), overlays.Series(name or value, points))
            workspace().delete(_SERIES_FILE, items[0])
            st.rerun()
