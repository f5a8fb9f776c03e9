"""What all figures share."""

from __future__ import annotations

import html
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import pandas as pd
import plotly.graph_objects as go

# Mid-tones, which read on a light and on a dark page.
COLORS = (
    *("#2b7bba", "#e8822a", "#2f9e6e", "#d6494f", "#8e6bc1", "#a5744f", "#d86fb5", "#7f8a94", "#a8a326", "#22aebf"),
    *("#6a8fe8", "#c99a12", "#6fb045", "#b0437a", "#5f5fb8", "#e5735f", "#3c8d8d", "#b58ad6", "#8a8f4a", "#5fa8d3"),
)
GREY = "#9aa3ab"
ON_BARS = "#646c75"
"""For whiskers. Plotly's own are lost on a dark page."""
LEGEND_ABOVE = {"orientation": "h", "y": 1.02, "yanchor": "bottom"}
FIRST_ON_TOP = {"type": "category", "autorange": "reversed"}


class Look(NamedTuple):
    title: str
    color: str


Looks = Mapping[str, Look]
"""The categories to draw, by name and in order."""


def color(index: int) -> str:
    return COLORS[index % len(COLORS)]


def translucent(hex_color: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(hex_color[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def plain(text: object) -> str:
    """Users' text for a label or hover, where Plotly would otherwise read tags, and `$…$` as a formula."""
    return html.escape(str(text), quote=False).replace("$", "&#36;").replace("%{", "&#37;{")


def whiskers(rows: pd.DataFrame, value: str, **style: Any) -> dict[str, Any]:
    """Error bars from the column `low` to the column `high`."""
    return {"array": rows["high"] - rows[value], "arrayminus": rows[value] - rows["low"], **style}


def new_figure(height: int = 380, **layout: Any) -> go.Figure:
    margin = {"l": 10, "r": 10, "t": 30, "b": 10}
    return go.Figure(layout={"height": height, "margin": margin, "colorway": COLORS, **layout})


def looks_in_order(names: Iterable[str]) -> dict[str, Look]:
    return {name: Look(name, color(place)) for place, name in enumerate(names)}
