"""The titles and colours with which `charts.shares` draws emotions, and the one figure that is theirs alone."""

from __future__ import annotations

from collections.abc import Iterable

import pandas as pd
import plotly.graph_objects as go

from topiclab.charts.shares import points, value_title
from topiclab.charts.style import GREY, LEGEND_ABOVE, Look, Looks, new_figure
from topiclab.language.message import Message
from topiclab.language.translate import t
from topiclab.periods import period_middles

MOST_DAYS = 366
"""More bars than these cannot be told apart."""
_MOST_UNDER_A_LINE = 150

# Blue against red, not green, for readers who cannot tell red from green.
COLORS: dict[str, str] = {
    Message("joy"): "#e0a800",
    Message("love"): "#e377b8",
    Message("surprise"): "#22aebf",
    Message("sadness"): "#2b6fba",
    Message("disgust"): "#5a9a3c",
    Message("fear"): "#8e6bc1",
    Message("anger"): "#d6392f",
    Message("none"): GREY,
    Message("positive"): "#2b7bba",
    Message("neutral"): GREY,
    Message("negative"): "#d6494f",
}


def titles() -> dict[str, str]:
    """Each emotion and polarity in the interface's language."""
    return {name: t(name) for name in COLORS}


def looks(names: Iterable[str]) -> Looks:
    return {name: Look(t(name), COLORS[name]) for name in names}


def positive_against_negative(shares: pd.DataFrame, *, counts: bool = False) -> go.Figure:
    """Positive posts upwards and negative ones downwards, with a line for their balance if it leaves them in sight."""
    value, form = ("count", ",") if counts else ("share", ".1~%")
    figure = new_figure(
        450,
        barmode="relative",
        bargap=0.1,
        xaxis={"type": "date", "ticklabelmode": "period"},
        yaxis={"title": value_title(shares, counts), "tickformat": form},
        legend=LEGEND_ABOVE,
    )
    positive, negative = (shares[shares["category"] == name] for name in ("positive", "negative"))
    for name, rows, sign in (("positive", positive, 1), ("negative", negative, -1)):
        figure.add_bar(
            x=period_middles(rows),
            y=sign * rows[value],
            name=t(name),
            marker_color=COLORS[name],
            **points(rows, t(name), "period"),
        )
    if len(positive) > _MOST_UNDER_A_LINE:
        return figure.update_layout(bargap=0)
    figure.add_scatter(
        x=period_middles(positive),
        y=positive[value].to_numpy() - negative[value].to_numpy(),
        name=t("positive less negative"),
        mode="lines",
        line={"color": "#e0a800", "width": 2},
        hoverinfo="skip",
    )
    return figure
