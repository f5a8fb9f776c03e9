"""How each model did: precision@n, word and topic intrusion (Chang et al., 2009), and one model against another."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from topiclab.features.judging.intervals import estimate, holm, overall, paired_difference
from topiclab.features.judging.items import BAD, GOOD, PRECISION, TASKS, TOPIC_INTRUSION, WORD_INTRUSION
from topiclab.features.judging.ratings import Ratings, answered, mean_of_answered

DEPTHS = (5, 10, 15, 20)
Row = dict[str, Any]


def summary(ratings: Ratings) -> Iterator[Row]:
    """The table for the paper: a row for each model."""
    for model, topics in ratings.by_model(PRECISION).items():
        row: Row = {"model": model}
        for n in DEPTHS:
            row |= overall(_precision(topics, n)).columns(f"p{n}", f"p{n}_")
        scores = _precision(topics, max(DEPTHS))
        yield row | {
            "uninterpretable": _is_uninterpretable(topics).sum(),
            "topics_judged": np.count_nonzero(answered(topics.choices, 1)),
            "topics": len(topics.items),
            "judges": np.count_nonzero(answered(scores, 0)),
            "ratings": answered(scores),
        }


def precision_by_model(ratings: Ratings) -> Iterator[Row]:
    """A row for each model, n and way of counting: over `all` topics with bad ones as 0, or over `good` ones only."""
    for model, topics in ratings.by_model(PRECISION).items():
        for over, n in itertools.product(("all", "good"), DEPTHS):
            marks = topics.marks[:, :n] if over == "all" else topics.marks[~_is_uninterpretable(topics), :n]
            scores = _precision(topics, n) if over == "all" else mean_of_answered(marks, 1)
            yield {
                "model": model,
                "over": over,
                "n": n,
                **overall(scores).columns("precision"),
                "topics": np.count_nonzero(answered(scores, 1)),
                "judges": np.count_nonzero(answered(scores, 0)),
                "ratings": answered(scores),
                "marked_words": answered(marks),
            }


def precision_by_topic(ratings: Ratings) -> Iterator[Row]:
    """A row for each topic, with bad verdicts as 0 and intervals over judges."""
    topics = ratings.only(PRECISION)
    scores, uninterpretable = {n: _precision(topics, n) for n in DEPTHS}, _is_uninterpretable(topics)
    for place, (item, verdicts) in enumerate(zip(topics.items, topics.choices, strict=True)):
        row: Row = {"model": item.model, "topic": item.number, "uninterpretable": uninterpretable[place]}
        row |= {"called_bad": np.sum(verdicts == BAD), "verdicts": answered(verdicts)}
        for n in DEPTHS:
            own = scores[n][place]
            row |= estimate(mean_of_answered(own), own).columns(f"p{n}", f"p{n}_") | {f"p{n}_ratings": answered(own)}
        yield row | {"words": ", ".join(item.options)}


def intrusion_by_model(ratings: Ratings) -> Iterator[Row]:
    for task in (WORD_INTRUSION, TOPIC_INTRUSION):
        for model, asked in ratings.by_model(task).items():
            hits = _intruders_found(asked)
            yield {
                "task": task,
                "model": model,
                **overall(hits, pooled=True).columns("score"),
                "chance": 1 / len(asked.items[0].options),
                "found": int(np.nansum(hits)),
                "answers": answered(hits),
                "items": np.count_nonzero(answered(hits, 1)),
                "judges": np.count_nonzero(answered(hits, 0)),
                "log_odds": _topic_log_odds(asked) if task == TOPIC_INTRUSION else np.nan,
            }


def comparison(ratings: Ratings) -> pd.DataFrame:
    """A row for each measure and pair of models."""
    measures = {}
    for n in DEPTHS:
        measures[f"precision@{n}"] = {model: _precision(own, n) for model, own in ratings.by_model(PRECISION).items()}
    for task in (WORD_INTRUSION, TOPIC_INTRUSION):
        measures[task] = {model: _intruders_found(own) for model, own in ratings.by_model(task).items()}
    table = pd.DataFrame(
        {"measure": measure, "first": first, "second": second}
        | paired_difference(scores[first], scores[second], pooled=measure in TASKS)
        for measure, scores in measures.items()
        for first, second in itertools.combinations(scores, 2)
    )
    if len(table):
        table.insert(7, "p_holm", table.groupby("measure")["p"].transform(lambda p: holm(p.to_numpy())))
    return table


def _precision(topics: Ratings, n: int) -> np.ndarray:
    """(topics, judges): right words over marked words among the first n, and 0 where the judge called the topic bad."""
    return np.where(topics.choices == BAD, 0.0, mean_of_answered(topics.marks[:, :n], 1))


def _is_uninterpretable(topics: Ratings) -> np.ndarray:
    """More than half of the judges who gave a verdict called it bad."""
    return np.sum(topics.choices == BAD, 1) > np.sum(topics.choices == GOOD, 1)


def _intruders_found(asked: Ratings) -> np.ndarray:
    """(items, judges): 1 where the judge picked the intruder."""
    return np.where(np.isnan(asked.choices), np.nan, asked.choices == asked.keys[:, None])


def _topic_log_odds(asked: Ratings) -> float:
    """The mean of log(intruder's share) − log(picked topic's share). Undefined for a model that gives shares of 0."""
    shares = np.array([item.shares for item in asked.items])
    if not shares.all():
        return np.nan
    odds = np.log(np.take_along_axis(shares, asked.keys[:, None], 1) / shares)
    picked = np.take_along_axis(odds, np.nan_to_num(asked.choices).astype(int), 1)
    return overall(np.where(np.isnan(asked.choices), np.nan, picked), pooled=True).value
