"""Choosing the number of topics from the evidence gathered while merging."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
import pandas as pd

from topiclab.language.message import Message
from topiclab.language.translate import t
from topiclab.models.diagnostics import Chart, Columns, Part, Section
from topiclab.run import Run

LEAST_INFORMATION = 0.75
_CLEAR_PEAK = 0.025
_ENOUGH_INFORMATION = 0.99


def choose_count(evidence: pd.DataFrame) -> tuple[int, str]:
    """The chosen row of `evidence`, which runs from few topics to many, and the reason as a sentence."""
    information = evidence["information"].to_numpy()
    best = int(information.argmax())
    separation = evidence["separation"].to_numpy()[: best + 1]
    for row in np.flatnonzero(information[:best] >= LEAST_INFORMATION * information[best]):
        if _falls_from_first(separation[row:]) and _falls_from_first(separation[row::-1]):
            return int(row), Message("at which the posts fall into the most clearly separate groups")
    enough = information >= information[best] - (1 - _ENOUGH_INFORMATION) * abs(information[best])
    return int(enough.argmax()), Message("beyond which more topics explain hardly any more of the words")


def _falls_from_first(values: np.ndarray) -> bool:
    """Whether the values fall clearly below the first before any rises above it."""
    not_yet_above = np.maximum.accumulate(values) <= values[0]
    return bool((values[not_yet_above] <= values[0] - _CLEAR_PEAK).any())


def why_this_count(run: Run) -> Iterator[Part]:
    from topiclab.charts.plots import curve

    if (table := run.result.tables.get("topic_count")) is None:
        return

    def chart(name: str, title: str, how_to_read: str) -> Chart:
        figure = curve(table, "topics", name, t("Number of topics"), title, run.result.n_topics)
        figure.update_xaxes(range=[0, min(4 * run.result.n_topics, table["topics"].max()) + 1])
        return Chart(name, figure, how_to_read, table)

    separation = t("How much nearer posts are to their own topic than to the next. The first clear peak is chosen.")
    information = t(
        "How much better the words are explained than by one topic. Where separation has no clear peak, "
        "the fewest topics that reach 99% of the top of this curve are chosen."
    )
    charts = (
        chart("separation", t("Separation"), separation),
        chart("information", t("Information per post"), information),
    )
    yield Section(t("Why this number of topics"), [Columns(charts)])
