"""Choosing posts by date, keyword or column."""

from __future__ import annotations

import operator
import re
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from topiclab import typed
from topiclab.dataset import Dataset
from topiclab.errors import InputError
from topiclab.language.message import Message
from topiclab.text import reasons
from topiclab.text.preparation import Preparation
from topiclab.text.tokens import flags

_COMPARISONS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}
_KEYWORDS_PER_PATTERN = 200


def excluded(dataset: Dataset, texts: pa.Array, preparation: Preparation) -> Iterator[tuple[str, np.ndarray]]:
    """Each reason to leave posts out of the subset, with whether it applies to each post."""
    if preparation.from_date or preparation.to_date:
        if not dataset.is_dated:
            raise InputError("These posts have no dates to choose by. Clear 'From date' and 'To date'.")
        yield reasons.UNDATED, np.isnat(dataset.times)
    if preparation.from_date:
        yield reasons.TOO_EARLY, dataset.times < typed.span(preparation.from_date, Message("'From date' (--from-date)"))
    if preparation.to_date:
        yield reasons.TOO_LATE, dataset.times >= typed.span(preparation.to_date, Message("'To date' (--to-date)")) + 1
    if keywords := [keyword for keyword in preparation.keywords if keyword.strip()]:
        yield reasons.NO_KEYWORD, ~holds_any(texts, keywords)
    if keywords := [keyword for keyword in preparation.without_keywords if keyword.strip()]:
        yield reasons.EXCLUDED_KEYWORD, holds_any(texts, keywords)
    if preparation.where:
        yield reasons.OTHER_ROWS, ~_meets(dataset.table, preparation.where)


def holds_any(texts: pa.Array, keywords: Sequence[str]) -> np.ndarray:
    found = np.zeros(len(texts), bool)
    for first in range(0, len(keywords), _KEYWORDS_PER_PATTERN):
        pattern = "|".join(map(_pattern, keywords[first : first + _KEYWORDS_PER_PATTERN]))
        found |= flags(pc.match_substring_regex(texts, pattern, ignore_case=True))
    return found


def _pattern(keyword: str) -> str:
    keyword = keyword.strip()
    literal = "".join(rf"\x{{{ord(character):x}}}" for character in keyword.removesuffix("*") or keyword)
    before, after = (r"\b" if end.isascii() and end.isalnum() else "" for end in (keyword[0], keyword[-1]))
    return before + literal + after


def _meets(table: pd.DataFrame, conditions: Sequence[str]) -> np.ndarray:
    met = np.ones(len(table), bool)
    wanted: dict[str, list[str]] = {}
    for condition in filter(str.strip, conditions):
        column, sign, value = _parse(condition, list(table.columns))
        if sign == "=":
            wanted.setdefault(column, []).append(value)
        elif sign == "!=":
            met &= (table[column].str.strip() != value).to_numpy()
        else:
            bound = pd.to_numeric(value, errors="coerce")
            if pd.isna(bound):
                raise InputError("The condition {condition} compares with {value}. Give a number after {sign}.").format(
                    condition=repr(condition), value=repr(value), sign=sign
                )
            met &= _COMPARISONS[sign](pd.to_numeric(table[column], errors="coerce"), bound).to_numpy()
    for column, values in wanted.items():
        met &= table[column].str.strip().isin(values).to_numpy()
    return met


def _parse(condition: str, columns: list[str]) -> tuple[str, str, str]:
    # Names are tried whole, since a column's name may itself hold a sign.
    for column in sorted(columns, key=len, reverse=True):
        if found := re.fullmatch(rf"\s*{re.escape(column.strip())}\s*(!=|>=|<=|=|>|<)(.*)", condition, re.DOTALL):
            return column, found[1], found[2].strip()
    raise InputError(
        "The condition {condition} in 'Only rows where' (--where) does not start with a column and a sign. Write it "
        "as column=value. The columns are: {columns}."
    ).format(condition=repr(condition), columns=", ".join(columns))
