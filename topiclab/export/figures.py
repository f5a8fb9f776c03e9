"""Figures for paper. The user's own browser draws them, with our font and whatever the app's theme."""

from __future__ import annotations

import json
from typing import Any

import plotly.graph_objects as go

from topiclab.charts.font import PRINT_FAMILY, font_face
from topiclab.charts.style import COLORS
from topiclab.export.pages import PLOTLY_URL, render, script
from topiclab.language.translate import t

_AXIS = {
    "automargin": True,
    "gridcolor": "#e6e8eb",
    "zerolinecolor": "#b9bfc6",
    "linecolor": "#6b737b",
    "title": {"standoff": 10},
}
_PAPER = {
    "font": {"family": PRINT_FAMILY, "size": 12, "color": "#1c2126"},
    "colorway": COLORS,
    "xaxis": {**_AXIS, "showgrid": False},
    "yaxis": _AXIS,
    "hoverlabel": {"align": "left"},
    "hovermode": "closest",
}


def on_paper(figure: go.Figure) -> dict[str, Any]:
    """The figure as plain JSON, dark on white."""
    plain = json.loads(figure.to_json())
    plain["layout"] |= {"template": {"layout": _PAPER}, "paper_bgcolor": "white", "plot_bgcolor": "white"}
    return plain


def print_page(figure: go.Figure, name: str) -> str:
    """A small page, to be served by the app, whose buttons save the figure as `name`.png and `name`.svg."""
    plain = on_paper(figure)
    return render(
        "print.html",
        figure=plain,
        name=name,
        width_label=t("Width"),
        font=font_face(json.dumps(plain, ensure_ascii=False)),
        plotly=PLOTLY_URL,
        saving=script("saving.js"),
    )
