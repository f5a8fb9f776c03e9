"""A run's topics, and the themes into which the user has grouped them, as labels on its posts."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
import pandas as pd

from topiclab.charts.clouds import Inked
from topiclab.charts.style import GREY, Look, Looks, color, looks_in_order
from topiclab.dataset import Dataset
from topiclab.labels import Labels
from topiclab.result import RANKED_WORDS, leading_words, marking_weights
from topiclab.run import Run


def topic_labels(run: Run) -> Labels:
    return as_topics(run, run.dataset, run.row_labels, run.row_originals)


def as_topics(run: Run, posts: Dataset, positions: np.ndarray, originals: np.ndarray) -> Labels:
    """`topic_labels` of any posts that have the run's topics."""
    return Labels(posts, "topic", run.topic_names, positions, originals=originals, are_by_window=run.result.has_windows)


def topic_color(run: Run, topic: int) -> str:
    """It follows the topic's number, so that it outlasts edits of the others."""
    return color(run.numbers[topic] - 1)


def topic_looks(run: Run, topics: Iterable[int]) -> Looks:
    return {(name := run.topic_name(topic)): Look(name, topic_color(run, topic)) for topic in topics}


def topic_cloud(run: Run, topic: int, limit: int) -> Inked:
    return Inked(run.topic_words(topic, limit), topic_color(run, topic))


def theme_labels(run: Run, rest: str) -> Labels:
    """The themes, largest first.

    Topics without a theme are gathered last, under the name `rest`, so that shares are of all posts with a topic.
    """
    return as_themes(topic_labels(run), run, rest)


def as_themes(topics: Labels, run: Run, rest: str) -> Labels:
    """`theme_labels` of any posts that have the run's topics."""
    of_topic = [theme or rest for theme in run.themes]
    sizes = {name: run.result.sizes[np.array(of_topic) == name].sum() for name in of_topic}
    names = sorted(sizes, key=lambda name: (name == rest, -sizes[name]))
    return topics.merged("theme", names, np.array([*map(names.index, of_topic)], int))


def theme_looks(run: Run, themes: Labels) -> Looks:
    rest = themes.names[-1:] if not all(run.themes) else []
    return looks_in_order(themes.names) | {name: Look(name, GREY) for name in rest}


def theme_words(run: Run, themes: Labels, limit: int = RANKED_WORDS) -> list[Inked]:
    """Each theme's words that mark its posts."""
    corpus, looks = run.corpus, theme_looks(run, themes)
    weights = marking_weights(corpus, themes.of_post[corpus.rows], len(themes.names))
    return [
        Inked({corpus.vocabulary[word]: float(row[word]) for word in words}, looks[name].color)
        for name, row, words in zip(themes.names, weights, leading_words(weights, limit), strict=True)
    ]


def as_filed(table: pd.DataFrame, labels: Labels, run: Run | None) -> pd.DataFrame:
    """With `category` named by the labels' kind."""
    table = table.rename(columns={"category": labels.kind})
    return with_topic_numbers(table, run) if run and labels.kind == "topic" else table


def with_topic_numbers(table: pd.DataFrame, run: Run) -> pd.DataFrame:
    """`topic` holds the names of `topic_labels`. It becomes the number, beside `topic_name`, as in `fit`'s files."""
    numbers = table["topic"].map(dict(zip(run.topic_names, run.numbers, strict=True))).astype("Int64")
    named, after = run.named(table.assign(topic=numbers)), list(table).index("topic") + 1
    return named[[*table.columns[:after], *named.columns[len(table.columns) :], *table.columns[after:]]]
