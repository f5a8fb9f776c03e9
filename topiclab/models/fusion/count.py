"""Choosing the number of topics from the evidence gathered while merging."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from topiclab.kernels.polya import log_polya_by_label
from topiclab.kernels.threads import together
from topiclab.language.message import Message
from topiclab.language.translate import t
from topiclab.models.diagnostics import Chart, Columns, Part, Section
from topiclab.models.fusion.scorer import Learner
from topiclab.models.fusion.search import Search
from topiclab.progress import Progress
from topiclab.run import Run
from topiclab.vectors.sphere import separation

_SURVEY_POSTS = 15_000
_MOST_CANDIDATES = 300
_POSTS_PER_CANDIDATE = 10
_STEP = 0.8
_EVERY_COUNT_BELOW = 26
_LEAST_INFORMATION = 0.6
_CLEAR_PEAK = 0.025
_STRONG_SEPARATION = 0.5
_ENOUGH_INFORMATION = 0.99


def survey(learner: Learner, progress: Progress) -> pd.DataFrame:
    """The evidence for each number on the way from many topics to few, fewest first. No seed has a say in it.

    `information` is the log-likelihood gained over a single topic, per post.
    """
    search, posts = Search.of(learner, np.random.default_rng(0)), learner.posts
    search = search.among(sample := search.sample(_SURVEY_POSTS))
    languages = [np.flatnonzero(posts.word_languages == language) for language in np.unique(posts.word_languages)]
    by_word = posts.features[sample].T.tocsr()
    parts = [(by_word[words], learner.prior[words]) for words in languages]

    def likelihood(labels: np.ndarray) -> float:
        return sum(log_polya_by_label(counts, labels, prior) for counts, prior in parts) / len(labels)

    def evidence(labels: np.ndarray) -> tuple[int, float, float]:
        count = labels.max() + 1
        return count, likelihood(labels) - one_topic, separation(search.vectors, labels) if count > 1 else 0.0

    def fewer(labels: np.ndarray) -> np.ndarray:
        count = labels.max() + 1
        return search.settle(
            search.resized(labels, count - 1 if count <= _EVERY_COUNT_BELOW else int(count * _STEP)), 1
        )

    labels = search.settle(search.start(int(np.clip(len(sample) // _POSTS_PER_CANDIDATE, 3, _MOST_CANDIDATES))), 1)
    rows, one_topic = list[tuple[int, float, float]](), likelihood(np.zeros_like(labels))
    while labels.max() > 1:
        progress(0.3 + 0.7 * min(len(rows) / 35, 1), "Choosing the number of topics")
        labels, row = together(partial(fewer, labels), partial(evidence, labels))
        rows.append(row)
    return pd.DataFrame([evidence(labels), *rows[::-1]], columns=["topics", "information", "separation"])


def choose_count(evidence: pd.DataFrame) -> tuple[int, str]:
    """The chosen row of `evidence`, which runs from few topics to many, and the reason as a sentence."""
    information = evidence["information"].to_numpy()
    best, apart = int(information.argmax()), evidence["separation"].to_numpy()
    most_separate = Message("at which the posts fall into the most clearly separate groups")
    for row in np.flatnonzero(information[:best] >= _LEAST_INFORMATION * information[best]):
        if _falls_from_first(apart[row : best + 1]) and _falls_from_first(apart[row::-1]):
            return int(row), most_separate
    if apart[best:].max() >= _STRONG_SEPARATION:
        return best + int(apart[best:].argmax()), most_separate
    enough = information >= information[best] - (1 - _ENOUGH_INFORMATION) * abs(information[best])
    return int(enough.argmax()), Message("beyond which more topics explain hardly any more of the words")


def count_methods(evidence: pd.DataFrame) -> str:
    return t(
        "Fusion merged {most:,} candidate topics down to {fewest}, and measured on the way the log-likelihood of the "
        "words, and the separation: how much nearer posts are to their own topic than to the next. It chose the "
        "number {reason}.",
        most=evidence["topics"].max(),
        fewest=evidence["topics"].min(),
        reason=choose_count(evidence)[1],
    )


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
