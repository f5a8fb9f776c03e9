"""Themes: the user's groups of topics."""

from __future__ import annotations

import numpy as np

from topiclab.result import NO_TOPIC, RANKED_WORDS, class_tf_idf, counts_by_label, rank_words
from topiclab.run import Run


def theme_labels(run: Run, rest: str) -> tuple[list[str], np.ndarray]:
    """The themes, largest first, and the theme of each row of the dataset, or NO_TOPIC.

    Topics without a theme are gathered last, under the name `rest`, so that shares are of all posts with a topic.
    """
    of_topic = [theme or rest for theme in run.themes]
    sizes = {name: run.result.sizes[np.array(of_topic) == name].sum() for name in of_topic}
    names = sorted(sizes, key=lambda name: (name == rest, -sizes[name]))
    return names, np.array([*map(names.index, of_topic), NO_TOPIC])[run.row_labels]


def theme_words(run: Run, n_themes: int, of_row: np.ndarray, limit: int = RANKED_WORDS) -> list[dict[str, float]]:
    """Each theme's words by c-TF-IDF over its distinct posts."""
    corpus = run.corpus
    weights = class_tf_idf(
        counts_by_label(corpus, np.where(corpus.is_original, of_row[corpus.rows], NO_TOPIC), n_themes)
    )
    return [
        {corpus.vocabulary[word]: float(row[word]) for word in words if row[word] > 0}
        for row, words in zip(weights, rank_words(weights, limit), strict=True)
    ]
