"""All of a study's results, as named tables."""

from __future__ import annotations

import functools
import itertools
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from topiclab.features.judging.agreement import agreement_with_rest, alpha_table
from topiclab.features.judging.intervals import holm, paired_difference
from topiclab.features.judging.intrusion import intruders_found, intrusion_by_model
from topiclab.features.judging.items import (
    GOOD,
    PRECISION,
    RIGHT,
    TOPIC_INTRUSION,
    UNSURE,
    WORD_INTRUSION,
    WRONG,
    Item,
    Judge,
)
from topiclab.features.judging.lexicon_check import lexicon_tables
from topiclab.features.judging.precision import DEPTHS, precision_by_model, precision_by_topic, precision_scores
from topiclab.features.judging.ratings import Ratings
from topiclab.features.judging.study import Given, Study

_MEASURES: dict[str, tuple[str, Callable[[Ratings], np.ndarray]]] = {
    **{f"precision@{n}": (PRECISION, functools.partial(precision_scores, n=n)) for n in DEPTHS},
    WORD_INTRUSION: (WORD_INTRUSION, intruders_found),
    TOPIC_INTRUSION: (TOPIC_INTRUSION, intruders_found),
}
_MARK_NAMES = {RIGHT: "right", WRONG: "wrong", UNSURE: "unsure"}
_ANSWER_COLUMNS = (
    "judge",
    "counted",
    "task",
    "model",
    "number",
    "shown",
    "post",
    "rank",
    "answer",
    "key",
    "via",
    "time",
)


def study_results(study: Study) -> dict[str, pd.DataFrame]:
    """The tables that apply to this study. docs/judging.md describes them."""
    answers, judges = study.answers(), study.judges()
    ratings = Ratings.of(study.items, [judge for judge in judges if judge.counted], answers)
    precision, topics = precision_by_model(ratings), precision_by_topic(ratings)
    tables = {
        "summary": _summary(precision, topics),
        "precision": precision,
        "topics": topics,
        "intrusion": intrusion_by_model(ratings),
        "comparison": _comparison(ratings),
        "agreement": alpha_table(ratings),
        **lexicon_tables(ratings),
        "judges": _judges(judges, answers, ratings),
    }
    return {name: table for name, table in tables.items() if len(table)}


def raw_answers(study: Study) -> pd.DataFrame:
    """A row for each answer, and one for each word of a good topic whose marks the judge has confirmed."""
    answers, judges = study.answers(), {judge.id: judge for judge in study.judges()}
    rows = [row for given in answers for row in _answer_rows(study.items[given.item], judges[given.judge], given)]
    return pd.DataFrame(rows, columns=_ANSWER_COLUMNS).astype({"rank": "Int64"})


def _summary(precision: pd.DataFrame, topics: pd.DataFrame) -> pd.DataFrame:
    """The table for the paper: a row for each model."""
    rows = []
    for model, own in topics.groupby("model", sort=False) if len(topics) else ():
        scores = precision[(precision["model"] == model) & (precision["over"] == "all")].set_index("n")
        rows.append(
            {
                "model": model,
                **{
                    f"p{n}{suffix}": scores.at[n, column]
                    for n in DEPTHS
                    for suffix, column in {"": "precision", "_low": "low", "_high": "high"}.items()
                },
                "uninterpretable": own["uninterpretable"].sum(),
                "topics_judged": np.count_nonzero(own["verdicts"]),
                "topics": len(own),
                "judges": scores["judges"].max(),
                "ratings": scores["ratings"].max(),
            }
        )
    return pd.DataFrame(rows)


def _comparison(ratings: Ratings) -> pd.DataFrame:
    rows = []
    for measure, (task, score) in _MEASURES.items():
        scores = {model: score(own) for model, own in ratings.by_model(task).items()}
        rows += [
            {"measure": measure, "first": first, "second": second, **paired_difference(scores[first], scores[second])}
            for first, second in itertools.combinations(scores, 2)
        ]
    table = pd.DataFrame(rows)
    if rows:
        table.insert(7, "p_holm", table.groupby("measure")["p"].transform(lambda p: holm(p.to_numpy())))
    return table


def _judges(judges: Sequence[Judge], answers: Sequence[Given], ratings: Ratings) -> pd.DataFrame:
    done = Counter((given.judge, given.answer.choice is not None) for given in answers if given.answer.finished)
    progress = {
        "judge": [judge.name for judge in judges],
        "answered": [done[judge.id, True] for judge in judges],
        "skipped": [done[judge.id, False] for judge in judges],
        "items": len(ratings.items),
        "counted": [judge.counted for judge in judges],
    }
    counted = [row for row, judge in enumerate(judges) if judge.counted]
    return pd.DataFrame(progress).join(pd.DataFrame(agreement_with_rest(ratings), counted))


def _answer_rows(item: Item, judge: Judge, given: Given) -> Iterator[tuple[Any, ...]]:
    def row(task: str, shown: str, rank: int | None, answer: str, key: str = "") -> tuple[Any, ...]:
        about = item.model, item.number, shown, item.text
        return judge.name, judge.counted, task, *about, rank, answer, key, given.via, given.time

    choice = given.answer.choice
    if item.task != PRECISION:
        picked = "" if choice is None else item.options[choice]
        yield row(item.task, " | ".join(item.options), None, picked, item.options[item.key or 0])
        return
    yield row("topic_verdict", " | ".join(item.options), None, {None: "", GOOD: "good"}.get(choice, "bad"))
    for place, mark in enumerate(given.answer.marks if given.answer.finished else ""):
        yield row("word_mark", item.options[place], place + 1, _MARK_NAMES[mark])
