"""Figures of topics and of how they were fitted."""

from __future__ import annotations

from collections.abc import Mapping

import pandas as pd
import plotly.graph_objects as go

from topiclab.charts.style import FIRST_ON_TOP, color, new_figure, plain
from topiclab.language.translate import t


def word_bars(weights: Mapping[str, float], bar_color: str = color(0), title: str | None = None) -> go.Figure:
    figure = new_figure(
        70 + 22 * len(weights), xaxis={"title": title or t("Weight")}, yaxis={**FIRST_ON_TOP, "dtick": 1}
    )
    figure.add_bar(
        x=list(weights.values()),
        y=[plain(word) for word in weights],
        orientation="h",
        marker_color=bar_color,
        hovertemplate="%{y}: %{x:.4g}<extra></extra>",
    )
    return figure


def curve(table: pd.DataFrame, x: str, y: str, x_title: str, y_title: str, chosen: float | None = None) -> go.Figure:
    """One column against another, perhaps with the chosen value of x marked."""
    figure = new_figure(320, xaxis={"title": x_title}, yaxis={"title": y_title}, showlegend=False)
    figure.add_scatter(x=table[x], y=table[y], mode="lines+markers", line_color=color(0), name="")
    if chosen is not None:
        figure.add_vline(chosen, line={"dash": "dot", "color": color(1)}, annotation_text=t("chosen"))
    return figure
