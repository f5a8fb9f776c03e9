"""Figures of PS-WETM's attention."""

from __future__ import annotations

import pandas as pd
import plotly.graph_objects as go

from topiclab.charts.style import color, new_figure, plain, translucent
from topiclab.language.translate import t


def attention_grid(shares: pd.DataFrame) -> go.Figure:
    """A square table of words by words. The axes count places, since a word may occur twice."""
    words, places = [plain(word) for word in shares.index], list(range(len(shares)))
    axis = {"tickvals": places, "ticktext": words, "showgrid": False, "zeroline": False, "constrain": "domain"}
    figure = new_figure(
        min(200 + 26 * len(words), 1800),
        xaxis={**axis, "title": t("Word attended to"), "side": "top", "tickangle": -45},
        yaxis={**axis, "title": t("Attending word"), "autorange": "reversed"},
    )
    figure.add_heatmap(
        z=shares.to_numpy(),
        zmin=0,
        zmax=shares.to_numpy().max(),
        text=[[f"{row} → {column}" for column in words] for row in words],
        colorscale=[[0, translucent(color(0), 0.03)], [1, color(0)]],
        colorbar={"tickformat": ".0%", "thickness": 12},
        xgap=1,
        ygap=1,
        hovertemplate="%{text}: %{z:.1%}<extra></extra>",
    )
    return figure
