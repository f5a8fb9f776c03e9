"""Small panels of what rose, fell or peaked."""

from __future__ import annotations

import textwrap

import pandas as pd
import plotly.graph_objects as go

from topiclab.charts.shares import pooled_note, share_panels
from topiclab.charts.style import GREY, Looks, plain, translucent
from topiclab.features.trends.result import Trends
from topiclab.language.translate import t
from topiclab.periods import FEWEST_POSTS, period_middles


def change_panels(trends: Trends, changes: pd.DataFrame, looks: Looks, columns: int | None = None) -> go.Figure:
    """A panel for each of these rows of `trends.changes`, under its sentence, with a triangle at each break."""
    remarks = dict(zip(changes["category"], map(t, changes["sentence"]), strict=True))
    figure = share_panels(trends.shares, {name: looks[name] for name in remarks}, columns=columns, remarks=remarks)
    breaks, finer = trends.breaks, trends.finer_shares
    said = ["<br>".join(map(plain, textwrap.wrap(t(sentence), 50))) for sentence in breaks["sentence"]]
    for name, axes in zip(remarks, figure.layout.meta["panels"], strict=True):
        if finer is not None:
            rows = finer[finer["category"] == name]
            share = rows["share"].where(rows["total"] >= FEWEST_POSTS)
            line = {"color": translucent(looks[name].color, 0.5), "width": 1}
            figure.add_scatter(x=period_middles(rows), y=share, mode="lines", line=line, hoverinfo="skip", **axes)
            axis = figure.layout[axes["yaxis"].replace("y", "yaxis")]
            axis.range = [0, max(axis.range[1], 1.08 * share.max())]
        if said:
            mark = {"mode": "markers", "marker": {"symbol": "triangle-up", "size": 10, "color": GREY}}
            hover = {"hovertext": said, "hoverinfo": "text", "cliponaxis": False}
            figure.add_scatter(x=breaks["date"], y=[0] * len(said), **mark, **hover, **axes)
    return figure.update_traces(showlegend=False)


def panels_note(trends: Trends) -> str:
    """For a caption."""
    finer = t("A thin line follows the shorter periods that changes are judged by.")
    marks = t("A triangle marks a sign that the gathering changed.")
    cut = t("A band that reaches the top goes on above it.")
    notes = (
        cut,
        pooled_note(trends.shares),
        finer * (trends.finer_shares is not None),
        marks * (not trends.breaks.empty),
    )
    return " ".join(filter(None, notes))
