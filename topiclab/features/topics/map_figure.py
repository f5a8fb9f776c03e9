"""The circles of the intertopic map as a figure, for print and for the report."""

from __future__ import annotations

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from topiclab.charts.style import color, new_figure, plain, translucent
from topiclab.features.topics.intertopic import principal_coordinates
from topiclab.language.translate import t
from topiclab.run import Run

_WIDEST_CIRCLE = 70


def map_table(run: Run) -> pd.DataFrame:
    """topic, name, x, y and share (of the words of the distinct posts), as the interactive map has them."""
    corpus, result = run.corpus, run.result
    words = np.where(corpus.is_original, corpus.lengths, 0).astype(np.float32) @ result.post_topic
    topic_word = result.topic_word.astype(float) + 1e-12
    x, y = principal_coordinates(topic_word / topic_word.sum(axis=1, keepdims=True)).T
    return pd.DataFrame({"topic": run.numbers, "name": run.topic_names, "x": x, "y": y, "share": words / words.sum()})


def map_figure(table: pd.DataFrame) -> go.Figure:
    axis = {"showticklabels": False, "showgrid": False, "zeroline": True}
    figure = new_figure(
        540,
        xaxis={**axis, "title": t("First principal coordinate")},
        yaxis={**axis, "title": t("Second principal coordinate"), "scaleanchor": "x"},
    )
    colors = [color(number - 1) for number in table["topic"]]
    figure.add_scatter(
        x=table["x"],
        y=table["y"],
        mode="markers+text",
        text=table["topic"].astype(str),
        marker={
            "size": _WIDEST_CIRCLE * np.sqrt(table["share"] / table["share"].max()),
            "color": [translucent(ink, 0.3) for ink in colors],
            "line": {"color": colors, "width": 1.2},
            "opacity": 1,
        },
        hovertext=[f"{plain(row.name)}<br>{row.share:.1%}" for row in table.itertuples()],
        hoverinfo="text",
    )
    return figure
