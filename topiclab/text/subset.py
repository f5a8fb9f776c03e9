"""Choosing posts by date, keyword or column. Every view counts its posts, periods and groups through a `Subset`."""

from __future__ import annotations

import operator
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from topiclab import typed
from topiclab.dataset import Dataset
from topiclab.errors import InputError
from topiclab.labels import Labels
from topiclab.language.message import Message, joined
from topiclab.periods import Periods, split_periods, stray_dates
from topiclab.run import Run
from topiclab.text import reasons
from topiclab.text.preparation import DEFAULTS, SUBSET_SETTINGS, Preparation

DROPPED_TOPICS = "topiclab_dropped!=yes"
"""The condition by which a fit leaves out the posts of topics dropped from an earlier one."""
_COMPARISONS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}
_KEYWORDS_PER_PATTERN = 200


@dataclass(frozen=True, eq=False)
class Subset:
    """The posts that the user chose, by default all. Its arrays have a place for every row of the dataset."""

    dataset: Dataset
    preparation: Preparation = DEFAULTS
    left_out: Mapping[str, np.ndarray] = field(default_factory=dict)
    """The first reason that applies → positions in the dataset."""

    @classmethod
    def chosen(cls, dataset: Dataset, preparation: Preparation) -> Subset:
        holds, left_out = np.ones(len(dataset), bool), {}
        for reason, applies in _excluded(dataset, preparation):
            if len(rows := np.flatnonzero(holds & applies)):
                left_out[reason], holds[rows] = rows, False
        if left_out and not holds.any():
            raise InputError("None of the {posts:,} posts is in the chosen subset ({reasons}). Widen it.").format(
                posts=len(dataset), reasons=reasons.account(reasons.tally(left_out))
            )
        return cls(dataset, preparation, left_out)

    @classmethod
    def of(cls, posts: Run | Dataset | Subset) -> Subset:
        """A run's is the one that it was fitted to, even if it was shared without the text or columns that chose it."""
        if not isinstance(posts, Run):
            return posts if isinstance(posts, Subset) else cls(posts)
        outside = {reason: rows for reason, rows in posts.corpus.left_out.items() if reason in reasons.OUTSIDE_SUBSET}
        return cls(posts.dataset, Preparation().changed(posts.info.preparation), outside)

    def __len__(self) -> int:
        return len(self.dataset) - sum(map(len, self.left_out.values()))

    @cached_property
    def holds(self) -> np.ndarray:
        holds = np.ones(len(self.dataset), bool)
        for rows in self.left_out.values():
            holds[rows] = False
        return holds

    @cached_property
    def _stray(self) -> np.ndarray:
        """Of all rows. Those on a side that the user has chosen a date for are wanted."""
        times, (start, stop) = self.dataset.times, _chosen_days(self.preparation)
        if not (stray := stray_dates(times)).any():
            return stray
        return stray & np.where(times < np.nanmin(times[~stray]), np.isnat(start), np.isnat(stop))

    @cached_property
    def times(self) -> np.ndarray:
        """NaT for the posts outside, and for stray dates."""
        return np.where(self.holds & ~self._stray, self.dataset.times, np.datetime64("NaT", "s"))

    @property
    def undated(self) -> int:
        return int(np.isnat(self.dataset.times[self.holds]).sum())

    @property
    def is_dated(self) -> bool:
        return not np.isnat(self.times).all()

    @property
    def notes_on_dates(self) -> list[Message]:
        """Which of its posts are in no period."""
        notes = [Message("{count:,} posts have no date, and are in no period.").format(count=self.undated)]
        if not len(stray := self.dataset.times[self.holds & self._stray]):
            return notes if self.undated else []
        days = np.unique(stray.astype("datetime64[D]")).astype(str)
        named = Message(
            "Posts dated far from all the others are in no period: {count:,} ({days}). To include them, set 'From "
            "date' or 'To date'."
        ).format(count=len(stray), days=", ".join(days if len(days) < 5 else [*days[:2], "…", days[-1]]))
        return [*notes, named] if self.undated else [named]

    @property
    def facts(self) -> dict[str, Any]:
        """Which posts a command's files cover, for its JSON file."""
        return {
            "dataset": self.dataset.name,
            "posts": len(self),
            "subset": {name: getattr(self.preparation, name) for name in SUBSET_SETTINGS},
            "posts_outside_subset": reasons.tally(self.left_out),
            "posts_without_date": self.undated,
            "posts_with_stray_date": int((self.holds & self._stray).sum()),
            "rows_skipped": dict(self.dataset.skipped),
            **({"other_posts_of_file": dict(self.dataset.not_held)} if self.dataset.not_held else {}),
        }

    def has_same_posts(self, other: Subset) -> bool:
        return np.array_equal(self.holds, other.holds) and self.dataset.texts.equals(other.dataset.texts)

    def periods(self, period: str) -> Periods:
        """The chosen dates can leave a period partial. A keyword that first occurs late in one does not."""
        days, (start, stop) = self.dataset.times.astype("datetime64[D]"), _chosen_days(self.preparation)
        known = days[~np.isnat(days) & ~self._stray]
        # fmax and fmin pass over NaT.
        covered = (np.fmax(known.min(), start), np.fmin(known.max(), stop - 1)) if len(known) else None
        return split_periods(self.times, period, covered)

    def periods_or_all(self, period: str) -> Periods:
        """Posts without dates are all in one period."""
        if self.is_dated:
            return self.periods(period)
        no_date = np.array(["NaT"], "datetime64[s]")
        table = {"period": ["all"], "start": no_date, "end": no_date, "posts": [len(self)], "partial": [False]}
        return Periods(np.where(self.holds, 0, -1), pd.DataFrame(table))

    def groups(self, most: int | None = None) -> Labels:
        return Labels.of_groups(self.dataset, most, self.holds)

    def required_groups(self) -> Labels:
        if self.dataset.groups is None:
            raise InputError("These posts have no groups. Choose a group column (--group-column).")
        return self.groups()

    def emptied(self, texts: pa.Array) -> pa.Array:
        """A text for each row, with "" for the posts outside."""
        return pc.if_else(self.holds, texts, pa.scalar("", texts.type)) if self.left_out else texts


def conditions(preparation: Preparation) -> str:
    """How the posts were chosen, to follow the word "posts"; "" for all of them."""
    rules = [rule for rule in preparation.where if rule != DROPPED_TOPICS]
    parts = {
        Message("from {value}"): preparation.from_date,
        Message("up to {value}"): preparation.to_date,
        Message("holding any of: {value}"): ", ".join(preparation.keywords),
        Message("holding none of: {value}"): ", ".join(preparation.without_keywords),
        Message("where {value}"): ", ".join(rules),
        Message("outside the topics dropped from an earlier fit"): DROPPED_TOPICS in preparation.where,
    }
    return joined((part.format(value=value) for part, value in parts.items() if value), Message("{first}; {next}"))


def _chosen_days(preparation: Preparation) -> np.ndarray:
    """The first day and the day after the last; NaT for an open end."""
    first, last = preparation.from_date, preparation.to_date
    start = typed.span(first, Message("'From date' (--from-date)")) if first else None
    stop = typed.span(last, Message("'To date' (--to-date)")) + 1 if last else None
    return np.array([start, stop], "datetime64[D]")


def _excluded(dataset: Dataset, preparation: Preparation) -> Iterator[tuple[str, np.ndarray]]:
    """Each reason to leave posts out of the subset, with whether it applies to each post."""
    if preparation.from_date or preparation.to_date:
        if not dataset.is_dated:
            raise InputError("These posts have no dates to choose by. Clear 'From date' and 'To date'.")
        start, stop = _chosen_days(preparation)
        yield reasons.UNDATED, np.isnat(dataset.times)
        yield reasons.TOO_EARLY, dataset.times < start
        yield reasons.TOO_LATE, dataset.times >= stop
    if keywords := [keyword for keyword in preparation.keywords if keyword.strip()]:
        yield reasons.NO_KEYWORD, ~holds_any(pa.array(dataset.texts), keywords)
    if keywords := [keyword for keyword in preparation.without_keywords if keyword.strip()]:
        yield reasons.EXCLUDED_KEYWORD, holds_any(pa.array(dataset.texts), keywords)
    if preparation.where:
        yield reasons.OTHER_ROWS, ~_meets(dataset.table, preparation.where)


def holds_any(texts: pa.Array, keywords: Sequence[str]) -> np.ndarray:
    found = np.zeros(len(texts), bool)
    for first in range(0, len(keywords), _KEYWORDS_PER_PATTERN):
        pattern = "|".join(map(_pattern, keywords[first : first + _KEYWORDS_PER_PATTERN]))
        found |= np.asarray(pc.match_substring_regex(texts, pattern, ignore_case=True))
    return found


def _pattern(keyword: str) -> str:
    keyword = typed.unquoted(keyword.strip())
    literal = "".join(rf"\x{{{ord(character):x}}}" for character in keyword.removesuffix("*") or keyword)
    before, after = (r"\b" if end.isascii() and end.isalnum() else "" for end in (keyword[0], keyword[-1]))
    return before + literal + after


def _meets(table: pd.DataFrame, rules: Sequence[str]) -> np.ndarray:
    met = np.ones(len(table), bool)
    wanted: dict[str, list[str]] = {}
    for condition in filter(str.strip, rules):
        column, sign, value = parse_condition(condition, list(table.columns))
        if sign == "=":
            wanted.setdefault(column, []).append(value)
        elif sign == "!=":
            met &= (table[column].str.strip() != value).to_numpy()
        else:
            bound = pd.to_numeric(typed.plain(value), errors="coerce")
            if pd.isna(bound):
                raise InputError("The condition {condition} compares with {value}. Give a number after {sign}.").format(
                    condition=repr(condition), value=repr(value), sign=sign
                )
            met &= _COMPARISONS[sign](pd.to_numeric(table[column], errors="coerce"), bound).to_numpy()
    for column, values in wanted.items():
        met &= table[column].str.strip().isin(values).to_numpy()
    return met


def parse_condition(condition: str, columns: list[str]) -> tuple[str, str, str]:
    # Names are tried whole, since a column's name may itself hold a sign.
    for column in sorted(columns, key=len, reverse=True):
        if found := re.fullmatch(rf"\s*{re.escape(column.strip())}\s*(!=|>=|<=|=|>|<)(.*)", condition, re.DOTALL):
            return column, found[1], found[2].strip()
    raise InputError(
        "The condition {condition} in 'Only rows where' (--where) does not start with a column and a sign. Write it "
        "as column=value. The columns are: {columns}."
    ).format(condition=repr(condition), columns=", ".join(columns))
