"""Which scores a fit gets. Every table of scores is put together from these."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from topiclab.corpus import Corpus
from topiclab.dataset import Dataset
from topiclab.errors import InputError
from topiclab.result import NO_TOPIC, TopicResult
from topiclab.scores.evaluator import category_utility, lexical_diversity, nmi, outlier_share, score_topics
from topiclab.settings import Settings, param
from topiclab.text.reasons import OUTSIDE_SUBSET


@dataclass(frozen=True, kw_only=True)
class Scoring(Settings):
    """The scores that are worked out only when asked for."""

    perplexity: bool = param(
        False, "Held-out perplexity", help="Fit a second time on nine tenths of the posts, and score the other tenth."
    )
    label_column: str | None = param(
        None, "Column of known categories", help="Score how well the topics agree with this column (NMI)."
    )


def usual_scores(dataset: Dataset, corpus: Corpus, result: TopicResult, column: str | None) -> dict[str, float | None]:
    """Those of every run, with NMI if a `column` of known categories is named. `result` covers copies too."""
    scores = score_topics(result, corpus)
    return scores if column is None else {**scores, "nmi": agreement(dataset, corpus, result, column)}


def further_scores(corpus: Corpus, result: TopicResult) -> dict[str, float | None]:
    """Those that experiments add."""
    return {
        "category_utility": category_utility(corpus.distinct, result.labels[corpus.is_original]),
        "lexical_diversity": lexical_diversity(result, corpus),
        "outlier_share": outlier_share(result),
    }


def known_categories(dataset: Dataset, column: str | None) -> np.ndarray | None:
    if column is not None and column not in dataset.table:
        raise InputError("There is no column '{column}'. The columns are: {columns}.").format(
            column=column, columns=", ".join(dataset.table)
        )
    return None if column is None else dataset.table[column].str.strip().to_numpy()


def agreement(dataset: Dataset, corpus: Corpus, result: TopicResult, column: str) -> float | None:
    """NMI over the posts that have a known category and were not set aside. Those without a topic are one class."""
    labels = np.full(len(dataset), NO_TOPIC)
    labels[corpus.rows] = result.labels
    known = known_categories(dataset, column)
    assert known is not None
    counted = known != ""
    for reason, rows in corpus.left_out.items():
        counted[rows] &= reason not in OUTSIDE_SUBSET
    return nmi(known[counted], labels[counted]) if counted.any() else None
