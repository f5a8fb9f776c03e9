"""Categories from a column of the user's file."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
import pandas as pd

from topiclab.dataset import Dataset
from topiclab.errors import InputError
from topiclab.features.coding.checks import CANNOT_TELL, COLUMN, MOST_CATEGORIES, NO_ANSWER, Answers, as_written, key_of
from topiclab.ordering import in_order

_UNANSWERED = {
    **dict.fromkeys(("", "nan", "<na>"), NO_ANSWER),
    **dict.fromkeys(("?", "cannot tell", "can't tell", "无法判断"), CANNOT_TELL),
}
_IN_PLACE_OF_EMPTY = dict.fromkeys(("na", "n/a", "#n/a", "null", "-", "."), NO_ANSWER)


def column_named(dataset: Dataset, column: str) -> str:
    """The heading that the user means."""
    found = [column] if column in dataset.table else [name for name in dataset.table if key_of(name) == key_of(column)]
    if len(found) != 1:
        raise InputError("There is no column '{column}'. The columns are: {columns}.").format(
            column=column, columns=", ".join(dataset.table)
        )
    if found[0] == dataset.text_column:
        raise InputError(
            "'{column}' was read as the posts' text. Name the column of labels, or choose the text column "
            "(--text-column)."
        ).format(column=found[0])
    return found[0]


def values_in(dataset: Dataset, column: str) -> dict[str, str]:
    """The key of each category that the column names → its commonest spelling, in their own order or by size."""
    spellings, unanswered = dict[str, str](), _unanswered(dataset, column)
    for cell in dataset.table[column].value_counts().index:
        if (key := key_of(cell)) not in unanswered:
            spellings.setdefault(key, as_written(cell))
    if not spellings:
        raise InputError("The column '{column}' is empty. Fill it in, or name another.").format(column=column)
    if len(spellings) > MOST_CATEGORIES:
        raise InputError(
            "The column '{column}' has {count:,} values, and the limit is {most}. Name a column of categories."
        ).format(column=column, count=len(spellings), most=MOST_CATEGORIES)
    return {key_of(name): name for name in in_order(spellings.values())}


def categories_in(dataset: Dataset, column: str, places: Mapping[str, int]) -> np.ndarray:
    """Each row's category, or NO_ANSWER or CANNOT_TELL. `places` has every key of `values_in`."""
    cell_of_row, cells = pd.factorize(dataset.table[column])
    known = dict(places) | _unanswered(dataset, column)
    return np.array([known[key_of(cell)] for cell in cells])[cell_of_row]


def as_answers(column: str, categories: np.ndarray, is_shuffled: bool, is_coarse: bool = False) -> Answers:
    rows = np.flatnonzero(categories != NO_ANSWER)
    return Answers(COLUMN, column, rows.tolist(), categories[rows].tolist(), is_coarse, is_shuffled=is_shuffled)


def _unanswered(dataset: Dataset, column: str) -> dict[str, int]:
    """R and others write NA for an empty cell. Beside empty cells it is an answer: not applicable."""
    return _UNANSWERED if (dataset.table[column] == "").any() else _UNANSWERED | _IN_PLACE_OF_EMPTY
