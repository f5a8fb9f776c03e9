"""Figures of a comparison."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from topiclab.charts.style import color, new_figure, plain
from topiclab.features.experiments.summary import SCORES
from topiclab.language.translate import t

_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "triangle-down", "cross", "x", "star")
_ACROSS = 2


def score_curves(
    curves: pd.DataFrame,
    scores: Sequence[str],
    x_title: str,
    recommended: Mapping[str, int] | None = None,
    is_narrow: bool = False,
) -> go.Figure:
    """A panel per score and a line per `line`, with bars of one standard deviation and a ring at a recommended x.

    A line without an x is level.
    """
    across = 1 if is_narrow else _ACROSS
    rows = -(-len(scores) // across)
    directions = {"higher": t("higher is better"), "lower": t("lower is better")}
    titles = [f"{t(SCORES[name].title)} ({directions[SCORES[name].better]})" for name in scores]
    figure = new_figure(60 + 310 * rows, legend={"orientation": "h", "yref": "container", "y": 1, "yanchor": "top"})
    make_subplots(rows, across, subplot_titles=titles, vertical_spacing=0.34 / rows, figure=figure)
    is_numeric = pd.api.types.is_numeric_dtype(curves["x"])
    for number, (line, points) in enumerate(curves.sort_index().groupby("line", sort=False)):
        points = points.sort_values("x") if is_numeric else points.assign(x=points["x"].map(plain))
        mode = "lines+markers" if is_numeric else "markers"
        if points["x"].isna().all():
            points, mode = points.iloc[[0, 0]].assign(x=[curves["x"].min(), curves["x"].max()]), "lines"
        chosen = points[points["x"] == (recommended or {}).get(str(line))]
        for panel, name in enumerate(scores):
            common = {"row": panel // across + 1, "col": panel % across + 1, "legendgroup": str(number)}
            figure.add_scatter(
                x=points["x"],
                y=points[name],
                error_y={"array": points[f"{name}_sd"], "thickness": 1, "width": 3},
                mode=mode,
                line={"color": color(number), "dash": "dash" if mode == "lines" else "solid"},
                marker={"color": color(number), "symbol": _SYMBOLS[number % len(_SYMBOLS)], "size": 8},
                name=plain(line),
                showlegend=panel == 0,
                yhoverformat=f".{SCORES[name].digits}f",
                **common,
            )
            if len(chosen):
                ring = {"color": color(number), "symbol": "circle-open", "size": 20, "line_width": 2}
                hidden = {"showlegend": False, "hoverinfo": "skip"}
                figure.add_scatter(x=chosen["x"], y=chosen[name], mode="markers", marker=ring, **hidden, **common)
    figure.update_xaxes(title=plain(x_title), type="linear" if is_numeric else "category")
    figure.update_annotations(font_size=14)
    return figure.update_layout(showlegend=True, margin_t=75)
