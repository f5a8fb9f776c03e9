"""A study's answers as matrices with a column per counted judge. NaN is "not answered", which is never "no"."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from topiclab.features.judging.design import JUDGED_WORDS
from topiclab.features.judging.items import GOOD, RIGHT, WRONG, Item, Judge
from topiclab.features.judging.study import Given

_MARK_VALUES = {RIGHT: 1.0, WRONG: 0.0}


@dataclass(frozen=True, eq=False)
class Ratings:
    items: list[Item]
    choices: np.ndarray
    """(items, judges)."""
    marks: np.ndarray
    """(items, JUDGED_WORDS, judges): 1 for a right word and 0 for a wrong one, in topics called good."""

    @classmethod
    def of(cls, items: Sequence[Item], judges: Sequence[Judge], answers: Sequence[Given]) -> Ratings:
        columns = {judge.id: column for column, judge in enumerate(judges)}
        choices = np.full((len(items), len(judges)), np.nan)
        marks = np.full((len(items), JUDGED_WORDS, len(judges)), np.nan, np.float32)
        for given in answers:
            answer = given.answer
            if given.judge in columns and answer.choice is not None:
                choices[given.item, columns[given.judge]] = answer.choice
                if answer.marks and answer.finished and answer.choice == GOOD:
                    values = [_MARK_VALUES.get(mark, np.nan) for mark in answer.marks]
                    marks[given.item, : len(values), columns[given.judge]] = values
        return cls(list(items), choices, marks)

    @property
    def keys(self) -> np.ndarray:
        return np.array([item.key for item in self.items])

    def only(self, task: str, model: str | None = None) -> Ratings:
        rows = [row for row, item in enumerate(self.items) if item.task == task and model in (None, item.model)]
        return Ratings([self.items[row] for row in rows], self.choices[rows], self.marks[rows])

    def by_model(self, task: str) -> dict[str, Ratings]:
        models = dict.fromkeys(item.model for item in self.items if item.task == task)
        return {model: self.only(task, model) for model in models}


def answered(values: np.ndarray, axis: int | None = None) -> np.ndarray:
    return np.sum(~np.isnan(values), axis)


def mean_of_answered(values: np.ndarray, axis: int | None = None) -> np.ndarray:
    return ratio(np.nansum(values, axis, np.float64), answered(values, axis))


def ratio(part: np.ndarray | float, whole: np.ndarray) -> np.ndarray:
    """NaN, without a warning, where the whole is 0."""
    return part / np.where(whole > 0, whole, np.nan)
