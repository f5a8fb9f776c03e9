"""The tree as a figure: the topics of this level on the right, and the broader ones that they come from."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from topiclab.charts.style import GREY, color, new_figure, plain
from topiclab.features.topics.tree import grouping_with_tree, holders, level_of, tree_of
from topiclab.language.translate import t
from topiclab.run import Run
from topiclab.tree import cut

_ROW = 24
_START = 1.8
_LONGEST_NAME = 40
_LETTERS_ACROSS = 85
"""About how many fit along the tree on a small screen."""

_Line = tuple[tuple[float, float], tuple[float, float]]


@dataclass(eq=False)
class _Knot:
    row: float
    until: float
    """The level at which it parts."""
    posts: int
    words: Counter[str]
    title: str
    number: int = 0
    """Of a topic that is shown now."""
    since: int = 1


def tree_table(run: Run) -> pd.DataFrame:
    """For each topic, in the figure's order, the branch that it is on at each broader level."""
    order, tree = _order(run), tree_of(run)
    nodes = [node for node, _ in order]
    table: dict[str, Any] = {"topic": [run.numbers[topic] for _, topic in order]}
    for level in range(level_of(run) - 1, 1, -1):
        branch = tree[level - 1]
        nodes = [branch.whole if node in branch.parts else node for node in nodes]
        table[f"branch_of_{level}"] = pd.factorize(np.array(nodes))[0] + 1
    return run.named(pd.DataFrame(table))


def tree_figure(run: Run, narrow: bool = False) -> go.Figure:
    """A narrow one has no room for the words of the broader topics, which show only when pointed at."""
    level, rows = level_of(run), run.result.n_topics
    end = level * max(level**0.04, 1.05)
    knots, forks = _knots(run, end)
    shown, broader = [knot for knot in knots if knot.number], [knot for knot in knots if not knot.number]
    lines = [((knot.since, knot.row), (knot.until, knot.row)) for knot in knots] + forks
    x, y = ([value for a, b in lines for value in (a[axis], b[axis], None)] for axis in (0, 1))
    figure = new_figure(_ROW * rows + 90, showlegend=False, hovermode="closest")
    figure.add_scatter(x=x, y=y, mode="lines", line={"color": GREY, "width": 1.3}, hoverinfo="skip")
    most = max(max(knot.posts for knot in shown), 1)
    sizes = [5 + 13 * (knot.posts / most) ** 0.5 for knot in shown]
    colors = [color(knot.number - 1) for knot in shown]
    marker = {"color": colors, "size": sizes, "opacity": 1}
    figure.add_scatter(**_points(shown), mode="markers", marker=marker, cliponaxis=False)
    labels = ["" if narrow else plain(_fitting(knot, end)) for knot in broader]
    style = {"marker": {"color": GREY, "size": 7}, "textposition": "top left", "textfont": {"size": 11}}
    figure.add_scatter(**_points(broader), mode="markers+text", text=labels, **style)
    ticks = [tick for tick in (2, 3, 5, 10, 20, 50, 100, 200, 500) if tick < (0.5 if narrow else 0.85) * level] + [
        level
    ]
    span = np.log10([_START, end * end**0.02])
    figure.update_xaxes(type="log", range=span, tickvals=ticks, side="top", title=t("Level"), fixedrange=True)
    names = [plain(_shortened(knot.title)) for knot in shown]
    figure.update_yaxes(side="right", tickvals=[knot.row for knot in shown], ticktext=names, range=[rows - 0.4, -0.8])
    figure.update_yaxes(showgrid=False, zeroline=False, automargin=True, fixedrange=True, tickfont={"size": 13})
    return figure.update_yaxes(ticklabelstandoff=8)


def _order(run: Run) -> list[tuple[int, int]]:
    """Each topic, by position, after the tree's topic that holds it. A merged one goes with its largest part."""
    places = {node: place for place, node in enumerate(cut(tree_of(run), level_of(run)))}
    pairs = zip(holders(run, level_of(run)).tolist(), range(run.result.n_topics), strict=True)
    return sorted(pairs, key=lambda pair: places[pair[0]])


def _knots(run: Run, end: float) -> tuple[list[_Knot], list[_Line]]:
    """The topics and their wholes, and the upright lines that tie parts together."""
    level, nodes = level_of(run), grouping_with_tree(run).nodes
    knots, forks, ends = [], list[_Line](), dict[int, list[_Knot]]()
    for row, (node, topic) in enumerate(_order(run)):
        posts, words = int(run.result.sizes[topic]), run.topic_words(topic, 20)
        weights = Counter({word: round(100 * posts * weight / sum(words.values())) for word, weight in words.items()})
        knots.append(_Knot(row, end, posts, weights, run.topic_name(topic), run.numbers[topic]))
        ends.setdefault(node, []).append(knots[-1])

    def tie(node: int, parts: list[_Knot], at: int) -> None:
        """A whole of which only one part is left is not drawn."""
        ends[node] = parts
        if len(parts) > 1:
            for part in parts:
                part.since = at
            words = sum((part.words for part in parts), Counter[str]())
            title = nodes[node].name or " · ".join(word for word, _ in words.most_common(3))
            ends[node] = [_Knot((parts[0].row + parts[-1].row) / 2, at, sum(p.posts for p in parts), words, title)]
            knots.extend(ends[node])
            forks.append(((at, parts[0].row), (at, parts[-1].row)))

    for node, parts in list(ends.items()):
        tie(node, parts, level)
    for at, branch in reversed(list(enumerate(tree_of(run)[: level - 1], 2))):
        tie(branch.whole, [knot for part in branch.parts for knot in ends.get(part, ())], at)
    return knots, forks


def _points(knots: list[_Knot]) -> dict[str, Any]:
    hovers = [
        t("{name} ({posts:,} posts)", name=plain(knot.title), posts=knot.posts)
        + f"<br>{plain(', '.join(word for word, _ in knot.words.most_common(8)))}"
        for knot in knots
    ]
    return {"x": [k.until for k in knots], "y": [k.row for k in knots], "hovertext": hovers, "hoverinfo": "text"}


def _fitting(knot: _Knot, end: float) -> str:
    """As much of a broad topic's title as its line has room for."""
    room, words = _LETTERS_ACROSS * np.log(knot.until / knot.since) / np.log(end / _START), knot.title.split(" · ")
    while words and _width(" · ".join(words)) > room:
        words.pop()
    return " · ".join(words) if knot.since > 1 else ""


def _shortened(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"


def _width(text: str) -> int:
    return sum(1 if letter < "\u2e80" else 2 for letter in text)
