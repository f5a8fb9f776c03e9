"""Figures of the `word_weights` table of term-weighted LDA."""

from __future__ import annotations

from collections.abc import Iterator

import pandas as pd
import plotly.graph_objects as go

from topiclab.charts.style import FIRST_ON_TOP, GREY, color, new_figure, plain
from topiclab.language.translate import t
from topiclab.models.diagnostics import Chart, Part, Section, displayed
from topiclab.run import Run

_WORD_AXIS = {**FIRST_ON_TOP, "dtick": 1}
_LEGEND = {"orientation": "h", "yanchor": "bottom", "y": 1}


def weighted_words(run: Run) -> Iterator[Part]:
    if (table := run.result.tables.get("word_weights")) is None:
        return
    table = table.assign(word=displayed(table["word"], run))
    how_to_read = t(
        "In plain LDA every occurrence of a word counts as 1. Here it counts as the weight shown. These are the "
        "words that gained and lost most in all; the data holds every word."
    )
    yield Section(t("Words raised and lowered"), [Chart("word_weights", raised_and_lowered(table), how_to_read, table)])
    if "topics_in_pilot" in table and table[["topics_in_pilot", "topics_now"]].to_numpy().max() > 1:
        how_to_read = t(
            "The words that the two fits repeat most, and in how many topics each is among the first ten. A "
            "shorter second bar means that the word now crowds fewer topics, through the weights or through "
            "ranking words by how much commoner they are in a topic than overall."
        )
        yield Section(t("Words repeated across topics"), [Chart("repeated_words", repeated_words(table), how_to_read)])


def raised_and_lowered(table: pd.DataFrame, limit: int = 12) -> go.Figure:
    """The words whose total count moved most, as bars from 1 to their weight."""
    change = table["count"] * (table["weight"] - 1)
    raised, lowered = change[change > 0].nlargest(limit).index, change[change < 0].nsmallest(limit).index
    height = 110 + 22 * (len(raised) + len(lowered))
    figure = new_figure(height, xaxis={"title": t("Weight")}, yaxis=_WORD_AXIS, legend=_LEGEND, barmode="overlay")
    for name, rows, bar_color in ((t("Raised"), raised, color(0)), (t("Lowered"), lowered, color(1))):
        words = table.loc[rows].sort_values("weight", ascending=False)
        figure.add_bar(
            x=words["weight"] - 1,
            y=[plain(word) for word in words["word"]],
            base=1,
            customdata=words[["weight", "count"]],
            orientation="h",
            name=name,
            marker_color=bar_color,
            hovertemplate="%{y}: %{customdata[1]:,} × %{customdata[0]:.2f}<extra></extra>",
        )
    return figure


def repeated_words(table: pd.DataFrame, limit: int = 12) -> go.Figure:
    """The words that lead most topics. Picked by both fits, as picking by the pilot alone would flatter the other."""
    led = table[["topics_in_pilot", "topics_now"]]
    words = table.loc[led[led.max(axis=1) > 1].sum(axis=1).nlargest(limit).index]
    step = 1 + int(led.to_numpy().max(initial=0)) // 12
    topic_axis = {"title": t("Number of topics"), "dtick": step}
    figure = new_figure(110 + 30 * len(words), xaxis=topic_axis, yaxis=_WORD_AXIS, legend=_LEGEND)
    for name, column, bar_color in ((t("Plain LDA"), "topics_in_pilot", GREY), (t("This fit"), "topics_now", color(0))):
        names = [plain(word) for word in words["word"]]
        figure.add_bar(x=words[column], y=names, orientation="h", name=name, marker_color=bar_color)
    return figure
