"""Posts as dots on a plane, in their topics' colours."""

from __future__ import annotations

import textwrap

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from topiclab.charts.style import GREY, color, new_figure, plain
from topiclab.language.translate import t
from topiclab.run import Run

_MOST_SVG_DOTS = 4000
_MOST_NAMED = 40
_NUMBER_STYLE = {"font_color": "#222", "bgcolor": "rgba(255,255,255,0.8)", "showarrow": False, "yshift": 12}


def post_map(posts: pd.DataFrame, run: Run, pale: pd.Series | bool = False) -> go.Figure:
    """`posts` has x, y, text and topic (its number, or 0). Colours repeat, so the largest topics are numbered too."""
    hidden = {"visible": False}
    legend = {"orientation": "h", "y": 0, "yanchor": "top", "maxheight": 0.25, "itemsizing": "constant"}
    figure = new_figure(720, xaxis=hidden, yaxis=hidden, legend=legend, margin={"l": 0, "r": 0, "t": 20, "b": 0})
    names = {0: t("No topic"), **dict(zip(run.numbers, map(plain, run.topic_names), strict=True))}
    topics = posts["topic"]
    largest = np.array(run.numbers)[np.argsort(-run.result.sizes, kind="stable")[:_MOST_NAMED]]
    posts = posts.assign(
        opacity=np.where(pale | ~topics.isin(largest), 0.35, 0.8),
        hover=[f"<b>{names[number]}</b><br>{_hover(text)}" for number, text in zip(topics, posts["text"], strict=True)],
    )
    dots = go.Scatter if len(posts) <= _MOST_SVG_DOTS else go.Scattergl
    size, numbers = 5 if len(posts) > 1000 else 8, []
    # The smaller topics are drawn as one, in grey: hundreds of traces take a browser many seconds.
    for number, own in posts.groupby(topics.where(topics.isin([0, *largest]), -1)):
        ink = color(number - 1) if number > 0 else GREY
        marker = {"color": ink, "opacity": own["opacity"], "symbol": "circle" if number else "x", "size": size}
        name = names.get(number, t("Other topics"))
        figure.add_trace(dots(x=own["x"], y=own["y"], name=name, mode="markers", marker=marker, text=own["hover"]))
        if number > 0:
            numbers.append({**_densest(own), "text": f"<b>{number}</b>", "bordercolor": ink})
    figure.update_traces(hoverinfo="text", hoverlabel_align="left")
    return figure.update_layout(annotations=[number | _NUMBER_STYLE for number in numbers])


def _densest(posts: pd.DataFrame) -> dict[str, float]:
    """Where the dots lie closest. The middle of a topic in two parts would be among another's dots."""
    places = posts[["x", "y"]].to_numpy()[:: len(posts) // 500 + 1]
    distances = np.linalg.norm(places[:, None] - places, axis=2)
    x, y = places[np.quantile(distances, 0.3, axis=1).argmin()]
    return {"x": float(x), "y": float(y)}


def _hover(text: str) -> str:
    lines = textwrap.wrap(text[:400], 64 if text.isascii() else 36, max_lines=5, placeholder=" …")
    return "<br>".join(map(plain, lines))
