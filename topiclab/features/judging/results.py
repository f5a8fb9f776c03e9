"""All of a study's results, as named tables."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

import pandas as pd

from topiclab.features.judging import measures
from topiclab.features.judging.agreement import agreement_with_rest, alpha_table, lexicon_tables
from topiclab.features.judging.items import GOOD, PRECISION, RIGHT, UNSURE, WRONG, Answer, Item, Judge
from topiclab.features.judging.ratings import Ratings
from topiclab.features.judging.study import Given, Study

_MARK_NAMES = {RIGHT: "right", WRONG: "wrong", UNSURE: "unsure"}


def study_results(study: Study) -> dict[str, pd.DataFrame]:
    """The tables that apply to this study. docs/commands.md names them, and docs/methods.md defines their figures."""
    answers, judges = study.answers(), study.judges()
    ratings = Ratings.of(study.items, [judge for judge in judges if judge.counted], answers)
    tables = {
        "summary": pd.DataFrame(measures.summary(ratings)),
        "precision": pd.DataFrame(measures.precision_by_model(ratings)),
        "topics": pd.DataFrame(measures.precision_by_topic(ratings)),
        "intrusion": pd.DataFrame(measures.intrusion_by_model(ratings)),
        "comparison": measures.comparison(ratings),
        "agreement": alpha_table(ratings),
        **lexicon_tables(ratings),
        "judges": _judges(judges, answers, ratings),
    }
    return {name: table for name, table in tables.items() if len(table)}


def raw_answers(study: Study) -> pd.DataFrame:
    """A row for each answer, and one for each word of a good topic whose marks the judge has confirmed."""
    answers, judges, rows = study.answers(), {judge.id: judge for judge in study.judges()}, []
    for given in answers:
        item, judge = study.items[given.item], judges[given.judge]
        for task, shown, *said in _spelled_out(item, given.answer):
            about = item.model, item.number, shown, item.text
            rows.append((judge.name, judge.counted, task, *about, *said, given.via, given.time))
    columns = ["judge", "counted", "task", "model", "number", "shown", "post", "rank", "answer", "key", "via", "time"]
    return pd.DataFrame(rows, columns=columns).astype({"rank": "Int64"})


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


def _spelled_out(item: Item, answer: Answer) -> Iterator[tuple[str, str, int | None, str, str]]:
    """The columns task, shown, rank, answer and key."""
    shown, choice = " | ".join(item.options), answer.choice
    if item.task != PRECISION:
        yield item.task, shown, None, "" if choice is None else item.options[choice], item.options[item.key or 0]
        return
    yield "topic_verdict", shown, None, {None: "", GOOD: "good"}.get(choice, "bad"), ""
    for place, mark in enumerate(answer.marks if answer.finished else ""):
        yield "word_mark", item.options[place], place + 1, _MARK_NAMES[mark], ""
