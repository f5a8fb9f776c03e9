"""Figures of what judges found."""

from __future__ import annotations

import pandas as pd
import plotly.graph_objects as go

from topiclab.charts.style import ON_BARS, color, new_figure, plain, whiskers
from topiclab.language.translate import t


def precision_bars(precision: pd.DataFrame) -> go.Figure:
    """Each model's precision at each n, with its interval."""
    figure = new_figure(
        340,
        xaxis={"type": "category"},
        yaxis={"title": t("Right words"), "tickformat": ".0%", "range": [0, 1.02]},
        legend={"orientation": "h", "y": 1.14},
        showlegend=True,
    )
    for place, (model, rows) in enumerate(precision.groupby("model", sort=False)):
        figure.add_bar(
            x=[f"P@{n}" for n in rows["n"]],
            y=rows["precision"],
            error_y=whiskers(rows, "precision", color=ON_BARS),
            name=plain(model),
            marker_color=color(place),
            hovertemplate="%{y:.1%}",
        )
    return figure
