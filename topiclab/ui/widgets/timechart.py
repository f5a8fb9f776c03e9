"""The one way to show a chart whose x axis is time: with the visitor's events and outside series over it."""

from __future__ import annotations

from functools import partial
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from topiclab.features.trends.overlay_charts import add_events, add_series, time_span
from topiclab.features.trends.overlays import load_events, shown_series
from topiclab.language.translate import t
from topiclab.ui.shell.plain import literal
from topiclab.ui.shell.visitor import workspace
from topiclab.ui.widgets.charts import show_chart
from topiclab.ui.widgets.overlay_editor import edit_overlays


def show_time_chart(
    figure: go.Figure, key: str, how_to_read: str, data: pd.DataFrame | None = None, **options: Any
) -> Any:
    """As `show_chart`. The series comes last, and its points have no customdata."""
    figure, remarks = go.Figure(figure), []
    events, series, span = load_events(workspace()), shown_series(workspace()), time_span(figure, data)
    if span and (outside := len(events) - add_events(figure, events, span)):
        remarks.append(t("Events outside these dates: {count:,}.", count=outside))
    if span and series:
        if add_series(figure, series, span):
            remarks.append(t("The thin grey line is {name}, on the scale at the right.", name=series.name))
        else:
            remarks.append(t("{name} has no values in these dates.", name=series.name))
    how_to_read = " ".join([how_to_read, *map(literal, remarks)])
    return show_chart(figure, key, how_to_read, data, partial(_offer_overlays, key), **options)


def _offer_overlays(key: str) -> None:
    if st.button(t("Events and outside series"), key=f"{key}.overlays", type="tertiary", icon=":material/flag:"):
        st.dialog(t("Events and outside series"), width="large", on_dismiss="rerun")(edit_overlays)()
