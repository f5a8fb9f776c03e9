"""Figures of the online models. A window stands at its middle, as a period does."""

from __future__ import annotations

from typing import Any

import pandas as pd
import plotly.graph_objects as go

from topiclab.charts.style import FIRST_ON_TOP, GREY, LEGEND_ABOVE, color, new_figure, plain, translucent, whiskers
from topiclab.language.translate import t
from topiclab.models.online.sliding import window_names

_DASHES = ("dot", "dash", "solid")


def _middles(windows: pd.DataFrame) -> pd.Series:
    return windows["start"] + (windows["end"] + pd.Timedelta(days=1) - windows["start"]) / 2


def _by_window(height: int, **yaxis: Any) -> go.Figure:
    xaxis = {"type": "date", "title": t("Middle of the window")}
    return new_figure(height, xaxis=xaxis, yaxis=yaxis, legend=LEGEND_ABOVE)


def _add_line(figure: go.Figure, rows: pd.DataFrame, column: str, name: str, form: str, **line: Any) -> None:
    figure.add_scatter(
        x=_middles(rows),
        y=rows[column],
        name=name,
        mode="lines+markers",
        line=line,
        text=window_names(rows),
        hovertemplate=f"%{{text}}<br>{name}: %{{y:{form}}}<extra></extra>",
    )


def sentiment_counts(windows: pd.DataFrame) -> go.Figure:
    figure = _by_window(360, title=t("Number of topics"), rangemode="tozero")
    # Blue against red, as under Emotions.
    _add_line(figure, windows, "positive", t("Positive"), "d", color=color(0))
    _add_line(figure, windows, "negative", t("Negative"), "d", color=color(3))
    _add_line(figure, windows, "no_evidence", t("No evidence"), "d", color=GREY, dash="dot")
    return figure


def contribution_curve(windows: pd.DataFrame) -> go.Figure:
    figure = _by_window(280, title="c", range=[-0.02, max(0.5, windows["c"].fillna(0).max()) + 0.03])
    _add_line(figure, windows, "c", "c", ".3f", color=color(4))
    return figure


def perplexity_curves(table: pd.DataFrame) -> go.Figure:
    figure = _by_window(420, title=t("Held-out perplexity"))
    for place, (model, rows) in enumerate(table.groupby("model", sort=False)):
        _add_line(figure, rows, "perplexity", str(model), ",.1f", color=color(place), dash=_DASHES[place % 3])
    return figure


def topic_share(table: pd.DataFrame, line_color: str) -> go.Figure:
    """Of `topic_through_windows`. Windows that do not have the topic are gaps."""
    figure = _by_window(320, title=t("Share of the window's posts"), tickformat=".1~%", rangemode="tozero")
    figure.add_scatter(
        x=_middles(table),
        y=table["share"],
        mode="lines+markers",
        line_color=line_color,
        error_y=whiskers(table, "share", color=translucent(line_color, 0.5)),
        text=[f"{name}<br>{plain(words)}" for name, words in zip(window_names(table), table["words"], strict=True)],
        hovertemplate="%{text}<br>%{y:.1%}<extra></extra>",
        showlegend=False,
    )
    return figure


def word_heat_map(chances: pd.DataFrame, windows: pd.DataFrame, line_color: str) -> go.Figure:
    figure = new_figure(
        130 + 22 * len(chances),
        xaxis={"type": "category", "title": t("Middle of the window")},
        yaxis={**FIRST_ON_TOP, "dtick": 1, "showgrid": False},
    )
    figure.add_heatmap(
        z=chances.to_numpy(),
        x=_middles(windows).dt.strftime("%Y-%m-%d"),
        y=[plain(word) for word in chances.index],
        zmin=0,
        colorscale=[(0, translucent(line_color, 0.06)), (0.25, translucent(line_color, 0.55)), (1, line_color)],
        colorbar={"tickformat": ".0%", "thickness": 12},
        xgap=1,
        ygap=1,
        hoverongaps=False,
        text=[window_names(windows)] * len(chances),
        hovertemplate="%{text}<br>%{y}: %{z:.1%}<extra></extra>",
    )
    return figure


def accuracy_curves(table: pd.DataFrame, x: str, other: float) -> go.Figure:
    """`accuracy_table` along `weight` or `nearest`, with the other of the two fixed. A scoring without x is flat."""
    fixed = table["nearest" if x == "weight" else "weight"]
    rows = table[fixed.isna() | (fixed == other)]
    title = t("Dictionary weight (w_h)") if x == "weight" else t("Nearest words (n_w)")
    figure = new_figure(
        340, xaxis={"title": title}, yaxis={"title": t("Accuracy"), "tickformat": ".0%"}, legend=LEGEND_ABOVE
    )
    names = {"dictionary": t("Dictionary only"), "similarity": t("Similarity only"), "combined": t("Combined")}
    for place, (scoring, name) in enumerate(names.items()):
        own = rows[rows["scoring"] == scoring]
        if len(own) == 1:
            own = pd.concat([own, own]).assign(**{x: [rows[x].min(), rows[x].max()]})
        line = {"color": color(2 - place), "dash": _DASHES[place]}
        figure.add_scatter(x=own[x], y=own["accuracy"], name=name, mode="lines", line=line)
    return figure
