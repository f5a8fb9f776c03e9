"""Figures of the models that cluster sentence vectors."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from topiclab.charts.style import GREY, color, new_figure, plain, translucent
from topiclab.language.translate import t
from topiclab.models.clustering.base import MAX_DIMENSIONS
from topiclab.models.clustering.ddeo import seed_noise

_LABELLED_TOPICS = 15
_BARS = 25
_NUMBER_STYLE = {"font": {"size": 13, "color": "#222"}, "bgcolor": "rgba(255,255,255,0.8)", "yshift": 14}
_LEGEND = {"orientation": "h", "y": 1.02, "yanchor": "bottom", "x": 0}


def _panels(x_axis: dict[str, object], height: int = 520) -> go.Figure:
    """Silhouette above outlier share above topic count, over one x axis."""
    return new_figure(
        height,
        xaxis={**x_axis, "anchor": "y3"},
        yaxis={"title": t("Silhouette"), "domain": [0.54, 1], "hoverformat": ".3f"},
        yaxis2={"title": t("Outliers"), "domain": [0.27, 0.48], "tickformat": ".0%", "rangemode": "tozero"},
        yaxis3={"title": t("Clusters"), "domain": [0, 0.21], "rangemode": "tozero"},
        legend=_LEGEND,
    )


def _add_trials(figure: go.Figure, trials: pd.DataFrame, x: str, name: str, **style: object) -> None:
    for column, axis in (("silhouette", "y"), ("outlier_share", "y2"), ("topics", "y3")):
        shown = {"showlegend": axis == "y" and bool(name), "legendgroup": name}
        figure.add_scatter(x=trials[x], y=trials[column], yaxis=axis, name=name, **shown, **style)


def ddeo_curve(table: pd.DataFrame) -> go.Figure:
    """The search so far."""
    figure = _panels({"title": t("UMAP dimensions"), "range": [1, MAX_DIMENSIONS + 1]})
    first, repeats, finals = (table[table["trial"] == kind] for kind in ("screening", "repeat", "final"))
    scored, noise = first.dropna(subset="silhouette"), seed_noise(table)
    if np.isfinite(noise):
        figure.add_scatter(
            x=[*scored["dimensions"], *scored["dimensions"][::-1]],
            y=[*(scored["silhouette"] + 2 * noise), *(scored["silhouette"][::-1] - 2 * noise)],
            mode="none",
            fill="toself",
            fillcolor=translucent(color(0), 0.15),
            hoverinfo="skip",
            name=t("Seed noise"),
        )
    screening = t("Quick trial on {posts:,} posts", posts=first["posts"].max())
    _add_trials(figure, first, "dimensions", screening, mode="lines+markers", line_color=color(0), marker_size=4)
    hollow = {"color": color(0), "symbol": "circle-open"}
    _add_trials(figure, repeats, "dimensions", t("Another seed"), mode="markers", marker=hollow)
    diamond = {"color": color(1), "symbol": "diamond", "size": 10}
    _add_trials(figure, finals, "dimensions", t("Full trial on all posts"), mode="markers", marker=diamond)
    if "chosen" in table:
        _mark(figure, table.loc[table["chosen"], "dimensions"].item(), t("chosen"))
    return figure


def size_curve(sweep: pd.DataFrame, used: int) -> go.Figure:
    figure = _panels({"title": t("Minimum posts per cluster"), "tickvals": sweep["min_size"]}, 440)
    _add_trials(figure, sweep, "min_size", "", mode="lines+markers", line_color=color(0))
    _mark(figure, used, t("this run"))
    return figure


def _mark(figure: go.Figure, x: int, text: str) -> None:
    figure.add_shape(type="line", x0=x, x1=x, y0=0, y1=1, yref="paper", line={"dash": "dot", "color": color(1)})
    figure.add_annotation(x=x, y=0.51, yref="paper", text=text, showarrow=False, xanchor="left", font_color=color(1))


def reassigned_bars(table: pd.DataFrame, names: Sequence[str]) -> go.Figure:
    """The outliers and the largest topics, before and after PRM."""
    shown = table.sort_values("topic").head(1 + _BARS)
    labels = [plain(names[topic - 1]) if topic else t("No topic") for topic in shown["topic"]]
    figure = new_figure(
        110 + 24 * len(shown),
        xaxis={"title": t("Distinct posts")},
        yaxis={"type": "category", "autorange": "reversed", "dtick": 1},
        legend=_LEGEND,
    )
    figure.add_bar(x=shown["before"], y=labels, orientation="h", name=t("Before PRM"), marker_color=GREY)
    figure.add_bar(x=shown["after"], y=labels, orientation="h", name=t("After PRM"), marker_color=color(0))
    return figure


def post_map(posts: pd.DataFrame, names: Sequence[str]) -> go.Figure:
    hidden = {"visible": False}
    figure = new_figure(640, xaxis=hidden, yaxis={**hidden, "scaleanchor": "x"}, showlegend=False)
    titles = [t("No topic"), *map(plain, names)]
    posts = posts.sort_values("topic", key=lambda topics: topics > 0, kind="stable")  # outliers at the back
    figure.add_scattergl(
        x=posts["x"],
        y=posts["y"],
        mode="markers",
        marker={
            "color": [color(topic - 1) if topic else GREY for topic in posts["topic"]],
            "opacity": np.where(posts["reassigned"] | (posts["topic"] == 0), 0.35, 0.85),
            "symbol": np.where(posts["topic"] == 0, "x", "circle"),
            "size": 4 if len(posts) > 2000 else 7,
        },
        text=[f"<b>{titles[topic]}</b><br>{_hover(text)}" for topic, text in zip(posts.topic, posts.text, strict=True)],
        hoverinfo="text",
        hoverlabel={"align": "left"},
    )
    cores = posts[~posts["reassigned"] & posts["topic"].between(1, _LABELLED_TOPICS)]
    for topic, centre in cores.groupby("topic")[["x", "y"]].median().iterrows():
        figure.add_annotation(x=centre["x"], y=centre["y"], text=f"<b>{topic}</b>", showarrow=False, **_NUMBER_STYLE)
    return figure


def _hover(text: str) -> str:
    lines = textwrap.wrap(text[:400], 64 if text.isascii() else 36, max_lines=5, placeholder=" …")
    return "<br>".join(map(plain, lines))
