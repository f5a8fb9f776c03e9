"""Figures of the tables that `Labels` gives. A point's customdata starts with its bin and its category."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from topiclab.charts.style import FIRST_ON_TOP, GREY, LEGEND_ABOVE, Looks, new_figure, plain, translucent, whiskers
from topiclab.language.translate import t

_DAY = pd.Timedelta(days=1)
_MOST_MARKERS = 80
_MOST_TICKS = 14
COUNTED = ["category", "count", "total", "share", "low", "high"]
COUNTED_HOVER = (
    "%{fullData.name}: %{customdata[2]:,} / %{customdata[3]:,} = %{customdata[4]:.1%} "
    "(%{customdata[5]:.1%} – %{customdata[6]:.1%})<extra></extra>"
)
"""For points whose customdata is their bin and then COUNTED."""


def period_middles(periods: pd.DataFrame) -> pd.Series:
    return periods["start"] + (periods["end"] + _DAY - periods["start"]) / 2


def shares_over_time(table: pd.DataFrame, looks: Looks, *, counts: bool = False, intervals: bool = True) -> go.Figure:
    """A line for each category, over a strip of post counts."""
    figure = new_figure(
        500,
        xaxis={"type": "date", "anchor": "y2", "ticklabelmode": "period"},
        yaxis={
            "domain": [0.22, 1],
            "title": t("Posts") if counts else t("Share of posts"),
            "tickformat": "," if counts else ".1~%",
            "rangemode": "tozero",
        },
        yaxis2={"domain": [0, 0.15], "title": t("All posts"), "nticks": 3},
        legend=LEGEND_ABOVE,
    )
    for category, (title, line_color) in looks.items():
        rows = table[table["category"] == category]
        if intervals and not counts:
            _add_band(figure, rows, title, line_color)
        alone = rows["share"].shift(1).isna() & rows["share"].shift(-1).isna()
        figure.add_scatter(
            x=period_middles(rows),
            y=rows["count" if counts else "share"],
            name=plain(title),
            legendgroup=plain(title),
            mode="lines+markers",
            line={"color": line_color, "width": 2},
            marker={
                "size": np.where(alone | (len(rows) <= _MOST_MARKERS), 7, 2),
                "symbol": np.where(rows["partial"], "circle-open", "circle"),
                "line_width": np.where(rows["partial"], 2, 0),
            },
            customdata=rows[["period", "category", "count", "total"]],
            text=[_hover(row, title, row["period"]) for row in rows.to_dict("records")],
            hoverinfo="text",
        )
    _add_post_counts(figure, table.drop_duplicates("period"), yaxis="y2")
    return figure


def posts_over_time(periods: pd.DataFrame) -> go.Figure:
    figure = new_figure(260, xaxis={"type": "date", "ticklabelmode": "period"}, yaxis={"title": t("Posts")})
    _add_post_counts(figure, periods)
    return figure


def _add_post_counts(figure: go.Figure, periods: pd.DataFrame, yaxis: str = "y") -> None:
    """A bar as wide as each period, hatched where the period is partial."""
    are_months = (periods["start"].dt.is_month_start & periods["end"].dt.is_month_end).all()
    if are_months and len(periods) <= _MOST_TICKS:
        first = periods.iloc[0]
        months = round((first["end"] - first["start"]).days / 30.4)
        figure.update_xaxes(tick0=first["start"], dtick=f"M{months}", tickformat="%Y" if months == 12 else "%Y-%m")
    figure.add_bar(
        x=period_middles(periods),
        y=periods["posts"],
        width=(periods["end"] + _DAY - periods["start"]).dt.total_seconds() * 900,
        yaxis=yaxis,
        marker={"color": GREY, "pattern_shape": np.where(periods["partial"], "/", "")},
        customdata=np.where(periods["partial"], periods["period"] + t(" (partial)"), periods["period"]),
        hovertemplate="%{customdata}: %{y:,}<extra></extra>",
        showlegend=False,
    )


def shares_by_group(table: pd.DataFrame, looks: Looks, column: str = "group") -> go.Figure:
    """For each value of `column`, a dot and its interval for each category."""
    figure = new_figure(
        130 + table[column].nunique() * (14 + 9 * len(looks)),
        xaxis={"title": t("Share of posts"), "tickformat": ".1~%", "rangemode": "tozero", "showgrid": True},
        yaxis={**FIRST_ON_TOP, "tickson": "boundaries", "dtick": 1},
        legend={**LEGEND_ABOVE, "y": 1.0},
        scattermode="group",
    )
    for category, (title, dot_color) in looks.items():
        rows = table[table["category"] == category]
        figure.add_scatter(
            x=rows["share"],
            y=rows[column].map(plain),
            orientation="h",
            name=plain(title),
            mode="markers",
            marker={"color": dot_color, "size": 8},
            error_x=whiskers(rows, "share", width=0),
            customdata=rows[[column, "category", "count", "total"]],
            text=[_hover(row, title, row[column]) for row in rows.to_dict("records")],
            hoverinfo="text",
        )
    return figure


def stacked_shares(table: pd.DataFrame, looks: Looks, column: str) -> go.Figure:
    """A bar for each value of `column`, divided among the categories."""
    figure = new_figure(
        130 + 26 * table[column].nunique(),
        barmode="stack",
        xaxis={"title": t("Share of posts"), "tickformat": ".0%"},
        yaxis={**FIRST_ON_TOP, "dtick": 1},
        legend={**LEGEND_ABOVE, "y": 1.0, "traceorder": "normal"},
    )
    for category, (title, bar_color) in looks.items():
        rows = table[table["category"] == category]
        figure.add_bar(
            x=rows["share"],
            y=rows[column].map(plain),
            orientation="h",
            name=plain(title),
            marker_color=bar_color,
            customdata=rows[[column, *COUNTED]],
            hovertemplate=COUNTED_HOVER,
        )
    return figure


def total_bars(totals: pd.DataFrame, looks: Looks) -> go.Figure:
    """A bar and its interval for each row."""
    axis = {"title": t("Share of posts"), "tickformat": ".1~%"}
    figure = new_figure(90 + 32 * len(totals), xaxis=axis, yaxis=FIRST_ON_TOP)
    titles, colors = zip(*(looks[name] for name in totals["category"]), strict=True)
    figure.add_bar(
        x=totals["share"],
        y=[f"{plain(title)}  {count:,}" for title, count in zip(titles, totals["count"], strict=True)],
        orientation="h",
        marker_color=colors,
        error_x=whiskers(totals, "share", width=3),
        customdata=totals.assign(bin="")[["bin", "category", "low", "high"]],
        hovertemplate="%{x:.1%} (%{customdata[2]:.1%} – %{customdata[3]:.1%})<extra></extra>",
    )
    return figure


def differences(table: pd.DataFrame, looks: Looks) -> go.Figure:
    """The rows of `Labels.difference`, in percentage points."""
    axis = {"title": t("Difference in percentage points"), "zeroline": True, "zerolinecolor": GREY}
    figure = new_figure(100 + 30 * len(table), xaxis=axis, yaxis=FIRST_ON_TOP)
    titles, colors = zip(*(looks[name] for name in table["category"]), strict=True)
    points = 100 * table[["difference", "low", "high"]]
    figure.add_scatter(
        x=points["difference"],
        y=[plain(title) for title in titles],
        mode="markers",
        marker={"color": colors, "size": 10},
        error_x=whiskers(points, "difference", width=3, color=GREY),
        customdata=points[["low", "high"]],
        hovertemplate="%{x:.1f} (%{customdata[0]:.1f} – %{customdata[1]:.1f})<extra></extra>",
    )
    return figure


def _add_band(figure: go.Figure, rows: pd.DataFrame, title: str, line_color: str) -> None:
    """One outline for each unbroken stretch, so that no band is drawn across an empty period."""
    x: list[object] = []
    y: list[object] = []
    known = rows["share"].notna()
    for _, stretch in rows[known].groupby((~known).cumsum()):
        middles = list(period_middles(stretch))
        x += [*middles, *middles[::-1], None]
        y += [*stretch["high"], *stretch["low"][::-1], None]
    figure.add_scatter(
        x=x,
        y=y,
        mode="lines",
        line_width=0,
        fill="toself",
        fillcolor=translucent(line_color, 0.15),
        legendgroup=plain(title),
        showlegend=False,
        hoverinfo="skip",
    )


def _hover(row: Mapping[str, object], title: str, place: object) -> str:
    heading = f"{plain(title)}<br>{plain(place)}{t(' (partial)') if row.get('partial') else ''}<br>"
    if not row["total"]:
        return heading + t("No posts")
    return heading + t("{count:,} of {total:,} posts: {share:.1%} ({low:.1%} to {high:.1%})", **row)
