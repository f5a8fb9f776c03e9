"""Shares before and after an event."""

from __future__ import annotations

import streamlit as st

from topiclab import typed
from topiclab.charts.shares import differences
from topiclab.features.trends import wording
from topiclab.features.trends.event import around_event
from topiclab.features.trends.overlays import saved_events
from topiclab.features.trends.question import TrendQuestion
from topiclab.language.message import Message
from topiclab.language.translate import t
from topiclab.run import Run
from topiclab.ui.label_picker import pick_labels
from topiclab.ui.shell import inputs, state
from topiclab.ui.shell.inputs import kept
from topiclab.ui.shell.plain import literal
from topiclab.ui.shell.visitor import workspace
from topiclab.ui.widgets.charts import show_chart
from topiclab.ui.widgets.controls import day_range, pick_holding
from topiclab.ui.widgets.downloads import download_table

_MOST_SENTENCES, _MOST_ROWS = 6, 30


def show_event(run: Run | None) -> None:
    key = f"event.{state.run_id() if run else state.dataset_id()}"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        picked = pick_labels(run, "event")
        first, last = day_range(picked.subset)
        marked = {day: f"{day} {label}" for day, label in sorted(saved_events(workspace())) if first < day <= last}
        day = inputs.select(t("Event"), marked | {"": t("Another day")}, kept(key), width=260) if marked else ""
        day = day or inputs.text(t("Day of the event"), kept(f"{key}.day"), placeholder=last, width=160)
        days = inputs.unchecked_number(t("Days on each side"), kept(f"{key}.days"), int, width=160)
        asked = TrendQuestion().changed({"event_days": days, "hold_mix": pick_holding(key)})
    if not day:
        st.info(t("Give a day between {first} and {last}, to compare before and after.", first=first, last=last))
        return
    when = typed.span(day, Message("An event's date"))
    found = around_event(picked.labels, picked.subset, when, asked.event_days, asked.hold_mix)
    with st.container(border=True, gap="small"):
        rows = found.findings[:_MOST_SENTENCES].itertuples()
        listed = [f"- **{literal(picked.looks[row.category].title)}**: {literal(t(row.sentence))}" for row in rows]
        st.markdown("\n".join(listed) or f"**{t('No clear difference')}**")
        caution = t("A difference does not show that the event caused it: a slow rise or fall gives one too.")
        st.caption(literal(" ".join([*map(t, found.notes), caution])))
    how_to_read = t("A dot is the share after less the share before, with its 95% interval. The largest are shown.")
    show_chart(differences(found.table[:_MOST_ROWS], picked.looks), "before_and_after", how_to_read)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(t("Every change, with its interval:"), width="content")
        printed = wording.printed_event(found.table, picked.looks)
        download_table(picked.filed(found.table), printed, "event", list(printed)[:1], found.notes)
