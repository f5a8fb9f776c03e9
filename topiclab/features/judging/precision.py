"""Precision@n: the share of right words among a topic's first n."""

from __future__ import annotations

import numpy as np
import pandas as pd

from topiclab.features.judging.intervals import estimate, overall
from topiclab.features.judging.items import BAD, GOOD, PRECISION
from topiclab.features.judging.ratings import Ratings, answered, mean_of_answered

DEPTHS = (5, 10, 15, 20)


def precision_scores(topics: Ratings, n: int) -> np.ndarray:
    """(topics, judges): right words over marked words among the first n, and 0 where the judge called the topic bad."""
    return np.where(topics.choices == BAD, 0.0, _good_scores(topics, n))


def is_uninterpretable(topics: Ratings) -> np.ndarray:
    """More than half of the judges who gave a verdict called it bad."""
    return np.sum(topics.choices == BAD, 1) > np.sum(topics.choices == GOOD, 1)


def precision_by_model(ratings: Ratings) -> pd.DataFrame:
    """A row for each model, n and way of counting: over `all` topics with bad ones as 0, or over `good` ones only."""
    rows = []
    for model, topics in ratings.by_model(PRECISION).items():
        for over, kept in {"all": np.ones(len(topics.items), bool), "good": ~is_uninterpretable(topics)}.items():
            for n in DEPTHS:
                scores = (precision_scores if over == "all" else _good_scores)(topics, n)[kept]
                found = overall(scores)
                rows.append(
                    {
                        "model": model,
                        "over": over,
                        "n": n,
                        "precision": found.value,
                        "low": found.low,
                        "high": found.high,
                        "topics": np.count_nonzero(answered(scores, 1)),
                        "judges": np.count_nonzero(answered(scores, 0)),
                        "ratings": answered(scores),
                        "marked_words": answered(topics.marks[kept, :n]),
                    }
                )
    return pd.DataFrame(rows)


def precision_by_topic(ratings: Ratings) -> pd.DataFrame:
    """A row for each topic, with bad verdicts as 0 and intervals over judges."""
    topics = ratings.only(PRECISION)
    if not topics.items:
        return pd.DataFrame()
    table = {
        "model": [item.model for item in topics.items],
        "topic": [item.number for item in topics.items],
        "uninterpretable": is_uninterpretable(topics),
        "called_bad": np.sum(topics.choices == BAD, 1),
        "verdicts": answered(topics.choices, 1),
    }
    for n in DEPTHS:
        scores = precision_scores(topics, n)
        found = np.array([estimate(float(mean_of_answered(row)), row) for row in scores])
        table |= {f"p{n}": found[:, 0], f"p{n}_low": found[:, 1], f"p{n}_high": found[:, 2]}
        table[f"p{n}_ratings"] = answered(scores, 1)
    return pd.DataFrame({**table, "words": [", ".join(item.options) for item in topics.items]})


def _good_scores(topics: Ratings, n: int) -> np.ndarray:
    return mean_of_answered(topics.marks[:, :n], 1)
