"""Figures of emotions. Trends and groups are drawn by `charts.shares`, with the names and colours given here."""

from __future__ import annotations

from collections.abc import Iterable

import pandas as pd
import plotly.graph_objects as go

from topiclab.charts.shares import period_middles
from topiclab.charts.style import GREY, new_figure, plain
from topiclab.language.translate import t

# Blue against red, not green, for readers who cannot tell red from green.
COLORS = {
    "joy": "#e0a800",
    "love": "#e377b8",
    "surprise": "#22aebf",
    "sadness": "#2b6fba",
    "disgust": "#5a9a3c",
    "fear": "#8e6bc1",
    "anger": "#d6392f",
    "none": GREY,
    "positive": "#2b7bba",
    "neutral": GREY,
    "negative": "#d6494f",
}


def titles() -> dict[str, str]:
    """Each emotion and polarity in the interface's language."""
    return {
        "joy": t("joy"),
        "love": t("love"),
        "surprise": t("surprise"),
        "sadness": t("sadness"),
        "disgust": t("disgust"),
        "fear": t("fear"),
        "anger": t("anger"),
        "none": t("none"),
        "positive": t("positive"),
        "neutral": t("neutral"),
        "negative": t("negative"),
    }


def titled(shares: pd.DataFrame, shown: Iterable[str]) -> tuple[pd.DataFrame, dict[str, str]]:
    """A share table and the colours of the categories to show, both under their titles."""
    names = titles()
    return shares.assign(category=shares["category"].map(names)), {names[name]: COLORS[name] for name in shown}


def total_bars(totals: pd.DataFrame) -> go.Figure:
    """A bar and its interval for each row. Each bar's customdata is its category."""
    figure = new_figure(
        90 + 32 * len(totals),
        xaxis={"title": t("Share of posts"), "tickformat": ".1~%"},
        yaxis={"type": "category", "autorange": "reversed"},
    )
    names = totals["category"].map(titles())
    figure.add_bar(
        x=totals["share"],
        y=names + totals["count"].map("  {:,}".format),
        orientation="h",
        marker_color=totals["category"].map(COLORS),
        error_x={"array": totals["high"] - totals["share"], "arrayminus": totals["share"] - totals["low"], "width": 3},
        customdata=totals.assign(place="", name=names)[["place", "name", "low", "high"]],
        hovertemplate="%{x:.1%} (%{customdata[2]:.1%} – %{customdata[3]:.1%})<extra></extra>",
    )
    return figure


def positive_against_negative(shares: pd.DataFrame, *, counts: bool = False) -> go.Figure:
    """Positive posts upwards and negative ones downwards, with a line for their balance."""
    value, form = ("count", ",") if counts else ("share", ".1~%")
    figure = new_figure(
        450,
        barmode="relative",
        bargap=0.1,
        xaxis={"type": "date"},
        yaxis={"title": t("Posts") if counts else t("Share of posts"), "tickformat": form},
        legend={"orientation": "h", "y": 1.02, "yanchor": "bottom"},
    )
    positive, negative = (shares[shares["category"] == name] for name in ("positive", "negative"))
    for name, rows, sign in (("positive", positive, 1), ("negative", negative, -1)):
        figure.add_bar(
            x=period_middles(rows),
            y=sign * rows[value],
            name=titles()[name],
            marker_color=COLORS[name],
            customdata=rows.assign(name=titles()[name])[["period", "name", "count", "total", "share", "low", "high"]],
            hovertemplate="%{customdata[0]}<br>%{customdata[1]}: %{customdata[2]:,} / %{customdata[3]:,} = "
            "%{customdata[4]:.1%} (%{customdata[5]:.1%} – %{customdata[6]:.1%})<extra></extra>",
        )
    figure.add_scatter(
        x=period_middles(positive),
        y=positive[value].to_numpy() - negative[value].to_numpy(),
        name=t("positive less negative"),
        mode="lines",
        line={"color": "#e0a800", "width": 2},
        hoverinfo="skip",
    )
    return figure


def stacked_shares(shares: pd.DataFrame, colors: dict[str, str], column: str) -> go.Figure:
    """A bar for each value of `column`, divided among the categories. Customdata starts with the value and category."""
    figure = new_figure(
        130 + 26 * shares[column].nunique(),
        barmode="stack",
        xaxis={"title": t("Share of posts"), "tickformat": ".0%"},
        yaxis={"type": "category", "autorange": "reversed", "dtick": 1},
        legend={"orientation": "h", "y": 1.0, "yanchor": "bottom", "traceorder": "normal"},
    )
    for category, color in colors.items():
        rows = shares[shares["category"] == category]
        figure.add_bar(
            x=rows["share"],
            y=rows[column].map(plain),
            orientation="h",
            name=category,
            marker_color=color,
            customdata=rows[[column, "category", "count", "total", "low", "high"]],
            hovertemplate="%{customdata[1]}: %{customdata[2]:,} / %{customdata[3]:,} = %{x:.1%} "
            "(%{customdata[4]:.1%} – %{customdata[5]:.1%})<extra></extra>",
        )
    return figure


def differences(table: pd.DataFrame) -> go.Figure:
    """The rows of `emotion_tables.difference`, in percentage points."""
    figure = new_figure(
        100 + 30 * len(table),
        xaxis={"title": t("Difference in percentage points"), "zeroline": True, "zerolinecolor": GREY},
        yaxis={"type": "category", "autorange": "reversed"},
    )
    gap, low, high = (100 * table[column] for column in ("difference", "low", "high"))
    figure.add_scatter(
        x=gap,
        y=table["category"].map(titles()),
        mode="markers",
        marker={"color": table["category"].map(COLORS), "size": 10},
        error_x={"array": high - gap, "arrayminus": gap - low, "width": 3, "color": GREY},
        customdata=pd.concat([low, high], axis=1),
        hovertemplate="%{x:.1f} (%{customdata[0]:.1f} – %{customdata[1]:.1f})<extra></extra>",
    )
    return figure
