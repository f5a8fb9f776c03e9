"""Figures of `Effects.table`. Pointing at a result shows its sentence."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from topiclab.charts.shares import shortened
from topiclab.charts.style import GREY, Looks, new_figure, plain, translucent, whiskers
from topiclab.features.effects.estimating import LEVEL, PERCENT, POINTS
from topiclab.features.effects.wording import sentence
from topiclab.language.translate import t

_MORE, _LESS = "#e8822a", "#2b7bba"
_SCALE = [(0, _LESS, 0.55), (0.5, _LESS, 0), (0.5, _MORE, 0), (1, _MORE, 0.6)]
"""Translucent, so that the page's own ink reads on it."""
_MOST_NUMBERED, _NUMBERED_ON_PHONE = 20, 5
_LONG, _SHORT = 44, 18


def heat_map(rows: pd.DataFrame, looks: Looks, is_narrow: bool = False) -> go.Figure:
    """Categories down, and the groups of one column across. Only clear differences have a colour."""
    rows = rows.dropna(subset="estimate")
    (x, groups), (y, categories) = pd.factorize(rows["group"]), pd.factorize(rows["category"])
    clear = rows["estimate"].where(rows["p_adjusted"] < LEVEL)
    reach = float(np.nanmax([clear.abs().quantile(0.97), 1]))  # One huge difference must not bleach the others.
    slanting = {"side": "top", "autotickangles": [0, -45, -90], "ticklabeloverflow": "allow"}
    figure = new_figure(
        170 + 24 * len(categories),
        xaxis={**_ticks(groups.tolist(), _SHORT), **slanting, "range": [-0.5, len(groups) - 0.5]},
        yaxis=_category_axis([looks[name].title for name in categories], is_narrow),
        showlegend=False,
    )
    title = {"text": t("Difference in percentage points"), "side": "bottom"}
    figure.add_heatmap(
        x=x,
        y=y,
        z=clear.fillna(0),
        hovertext=_hovers(rows, looks),
        hoverinfo="text",
        colorscale=[(place, translucent(color, opacity)) for place, color, opacity in _SCALE],
        zmin=-reach,
        zmax=reach,
        xgap=2,
        ygap=2,
        colorbar={"title": title, "orientation": "h", "y": 0, "yanchor": "top", "thickness": 10, "len": 0.6},
    )
    if len(groups) <= (_NUMBERED_ON_PHONE if is_narrow else _MOST_NUMBERED):
        # A heat map's own numbers are dark on a dark page.
        numbers = ["·" if np.isnan(z) else f"{z:+.{int(abs(z) < 9.95)}f}".replace("-", "−") for z in clear]
        figure.add_scatter(x=x, y=y, text=numbers, mode="text", hoverinfo="skip")
    return figure.update_layout(margin_r=10 if is_narrow else 50)


def intervals(rows: pd.DataFrame, looks: Looks, is_narrow: bool = False) -> go.Figure:
    """A dot and a line for each row, highest first. They are those of one term, or else of one category."""
    rows = rows.dropna(subset="estimate")
    if rows["term"].nunique() > 1:
        titles = rows["group"].tolist()
    else:
        rows = rows.sort_values("estimate", ascending=False)
        titles = [looks[name].title for name in rows["category"]]
    units, term = set(rows["unit"]), plain(shortened(rows["term"].iloc[0])) if len(rows) else ""
    title = t("Difference in percentage points") if POINTS in units else t("Difference in {term}", term=term)
    axis = {"title": title, "zeroline": True, "zerolinecolor": GREY, "ticksuffix": "%" * (PERCENT in units)}
    figure = new_figure(100 + 24 * len(rows), xaxis=axis, yaxis=_category_axis(titles, is_narrow))
    is_clear = rows["p_adjusted"] < LEVEL
    return figure.add_scatter(
        x=rows["estimate"],
        y=np.arange(len(rows)),
        mode="markers",
        marker={
            "color": np.where(is_clear, np.where(rows["estimate"] > 0, _MORE, _LESS), GREY),
            "symbol": np.where(is_clear, "circle", "circle-open"),
            "size": 9,
        },
        error_x=whiskers(rows, "estimate", width=0, thickness=1.5, color=GREY),
        hovertext=_hovers(rows, looks),
        hoverinfo="text",
    )


def _category_axis(titles: Sequence[str], is_narrow: bool) -> dict[str, object]:
    return {**_ticks(titles, _SHORT if is_narrow else _LONG), "range": [len(titles) - 0.5, -0.5]}


def _ticks(titles: Sequence[str], width: int) -> dict[str, object]:
    """By position, since shortened titles can be alike."""
    texts = [plain(shortened(title, width)) for title in titles]
    return {"tickvals": list(range(len(titles))), "ticktext": texts, "zeroline": False, "showgrid": False}


def _hovers(rows: pd.DataFrame, looks: Looks) -> list[str]:
    def lines(row: dict) -> list[str]:
        as_counted = t("{share:.1%} of {posts:,} posts", **row) if "share" in row else _mean_of(row)
        return [*textwrap.wrap(t(sentence(row, looks)), 48), as_counted]

    return ["<br>".join(map(plain, lines(row))) for row in rows.to_dict("records")]


def _mean_of(row: dict) -> str:
    if row["unit"] == PERCENT:
        return t("Typically {mean:,.2f} in {posts:,} posts", **row)
    return t("On average {mean:,.2f} in {posts:,} posts", **row)
