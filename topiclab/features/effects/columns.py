"""A column of the user's as groups or as numbers."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from topiclab.dataset import Dataset
from topiclab.errors import InputError
from topiclab.labels import Labels
from topiclab.ordering import in_order
from topiclab.reading.numbers import looks_numeric, parse_numbers
from topiclab.text.subset import Subset

FEWEST_POSTS = 10
"""A smaller group gets no result of its own."""
_FEW_VALUES = 10
_LONG_TAIL = 2
"""A skewness."""
_MOSTLY = 0.8
_NO_NUMBER = r"(?i)n/?a|nan|null|none|unknown|[-–—.?/]+|未知|无"
_ID_HEADING = re.compile(r"(?i:(?<![a-z])[um]?id$|zip|post.?code|编号|序号)|[a-z]I[dD]$")
_RATING = r"(?i)\s*(?:stars?|points?|[星分岁]|/\s*(?:5|10)|(?:out )?of (?:5|10)(?: stars)?|\+)$"


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    of_post: np.ndarray
    """(rows of the dataset,): a position among its groups or its distinct numbers, or −1 for a gap."""


@dataclass(frozen=True, eq=False)
class Groups(Column):
    names: Sequence[str]

    def largest(self, most: int, among: np.ndarray) -> Self:
        """In their own order, or else by size. The posts of the others get the position after the last name."""
        sizes = np.bincount(self.of_post[among & (self.of_post >= 0)], minlength=len(self.names))
        kept = {self.names[k]: k for k in np.argsort(-sizes, kind="stable")[:most] if sizes[k] >= FEWEST_POSTS}
        names, places = in_order(kept), np.append(np.full(len(sizes), len(kept)), -1)
        places[[kept[name] for name in names]] = np.arange(len(names))
        return replace(self, of_post=places[self.of_post], names=names)

    def as_labels(self, subset: Subset) -> Labels:
        is_named = subset.holds & (self.of_post < len(self.names))
        return Labels(subset.dataset, "group", self.names, np.where(is_named, self.of_post, -1))


@dataclass(frozen=True, eq=False)
class Numbers(Column):
    values: np.ndarray
    """Distinct and rising."""
    in_logs: bool = False
    is_series: bool = False
    """It belongs to the posts' times, not to the posts."""

    @classmethod
    def of(cls, name: str, numbers: np.ndarray, read_as: str | None = None) -> Self:
        """NaN is a gap."""
        of_post, values = pd.factorize(numbers, sort=True)
        can_multiply = len(values) > _FEW_VALUES and (values[0] > 0 or (values == values.round()).all())
        has_tail = can_multiply and pd.Series(numbers).skew() > _LONG_TAIL
        return cls(name, of_post, values, read_as == "logarithms" if read_as else bool(has_tail))

    @classmethod
    def of_series(cls, name: str, points: pd.DataFrame, times: np.ndarray, read_as: str | None = None) -> Self:
        """A post gets the last point before it, if that is no older than the series' usual step."""
        starts = points["time"].to_numpy("datetime64[s]")
        if len(starts) < FEWEST_POSTS:
            raise InputError("The series '{name}' has too few points to compare by: {count}.").format(
                name=name, count=len(starts)
            )
        last = np.searchsorted(starts, times, "right") - 1
        is_near = (last >= 0) & (times - starts[last] < np.quantile(np.diff(starts), 0.6, method="higher"))
        numbers = np.where(is_near, points["value"].to_numpy(float)[last], np.nan)
        return replace(cls.of(name, numbers, read_as), is_series=True)

    @property
    def shift(self) -> int:
        """What is added before taking logarithms."""
        return int(self.values[0] <= 0)

    @property
    def scaled(self) -> np.ndarray:
        """The values, or their logarithms to base 2. Those of negative values mirror the others."""
        return np.sign(self.values) * np.log2(np.abs(self.values) + self.shift) if self.in_logs else self.values

    def unscaled(self, scaled: np.ndarray) -> np.ndarray:
        if not self.in_logs:
            return scaled
        return np.sign(scaled) * (2 ** np.abs(scaled) - 1) if self.shift else 2**scaled

    def in_groups(self) -> Groups:
        """One for each of a few values, or else fifths of the posts."""
        sizes = np.bincount(self.of_post[self.of_post >= 0], minlength=len(self.values))
        fifths = (np.cumsum(sizes) - sizes / 2) * 5 // max(sizes.sum(), 1)
        _, firsts, group = np.unique(fifths if len(sizes) > _FEW_VALUES else self.values, True, True)
        ranges = zip(self.values[firsts], self.values[np.append(firsts[1:], len(sizes)) - 1], strict=True)
        names = [" – ".join(f"{end:.12g}" for end in dict.fromkeys(ends)) for ends in ranges]
        return Groups(self.name, np.append(group, -1)[self.of_post], names)


def read_column(dataset: Dataset, name: str, read_as: str | None = None) -> Groups | Numbers:
    """To compare by, or to adjust for."""
    of_post, cells = _cells(dataset, name)
    holds_groups = len(cells) <= _FEW_VALUES or name == dataset.group_column or _holds_ids(dataset, name)
    if (not holds_groups or read_as in ("numbers", "logarithms")) and (numbers := _numbers(cells, of_post)) is not None:
        column = Numbers.of(name, numbers, read_as)
        return column.in_groups() if read_as == "groups" else column
    if len(cells) > max(_MOSTLY * np.count_nonzero(of_post >= 0), _FEW_VALUES):
        raise InputError(
            "Nearly every post has a value of its own in '{column}', as with ids or text. Choose a column of groups or "
            "numbers."
        ).format(column=name)
    return Groups(name, of_post, cells.tolist())


def read_outcome(dataset: Dataset, name: str, read_as: str | None = None) -> Numbers:
    of_post, cells = _cells(dataset, name)
    if _holds_ids(dataset, name) or (numbers := _numbers(cells, of_post)) is None:
        raise InputError(
            "'{column}' holds names or ids, and an outcome needs numbers. Choose it under 'Compare by' (--by)."
        ).format(column=name)
    return Numbers.of(name, numbers, read_as)


def usable_columns(dataset: Dataset) -> dict[str, bool]:
    """Those that can be compared by, the group column first, with whether each can be an outcome."""
    usable = {}
    for name in sorted(dataset.table, key=lambda name: (name != dataset.group_column, name == dataset.author_column)):
        with suppress(InputError):
            read_column(dataset, name)
            usable[name] = False
            read_outcome(dataset, name)
            usable[name] = True
    return usable


def _holds_ids(dataset: Dataset, name: str) -> bool:
    return name == dataset.author_column or bool(_ID_HEADING.search(name))


def _cells(dataset: Dataset, name: str) -> tuple[np.ndarray, pd.Series]:
    """Each post's position among the distinct cells, and those."""
    if name not in dataset.table:
        raise InputError("There is no column '{column}'. The columns are: {columns}.").format(
            column=name, columns=", ".join(dataset.table)
        )
    if name in (dataset.text_column, dataset.time_column):
        raise InputError("'{column}' holds the posts' text or time. Choose a column of groups or numbers.").format(
            column=name
        )
    cells = dataset.table[name].str.strip().str.replace(r"^(\d{1,3})\.0$", r"\1", regex=True)  # 5.0 is 5
    of_post, distinct = pd.factorize(cells.mask(dataset.authors < 0 if name == dataset.author_column else cells == ""))
    if len(distinct) < 2:
        raise InputError("'{column}' has the same value in all posts, so there is nothing to compare.").format(
            column=name
        )
    return of_post, pd.Series(distinct)


def _numbers(cells: pd.Series, of_post: np.ndarray) -> np.ndarray | None:
    """Each post's, if most cells hold one. Long runs of digits are ids."""
    stars = cells.str.count("[★⭐]")
    cells = cells.str.replace(_RATING, "", regex=True).mask(stars > 0, stars.astype("str"))
    cells = cells.str.replace(r"(?i)^(?:true|yes)$", "1", regex=True).str.replace(
        r"(?i)^(?:false|no)$", "0", regex=True
    )
    is_plain = cells.str.fullmatch(r"-?\d{1,12}")
    is_other = ~is_plain & ~cells.str.fullmatch(_NO_NUMBER)
    if cells.str.fullmatch(r"\d{13,}").any() or not (is_plain.any() or looks_numeric(cells.head(50)).any()):
        return None
    values = cells.where(is_plain).astype(float).to_numpy(copy=True)
    if is_other.any():
        try:
            values[is_other] = parse_numbers(cells[is_other])[0]
        except InputError:  # Nothing settles whether 1,234 has decimals.
            values[is_other] = parse_numbers(cells[is_other], "point")[0]
    numbers = np.append(values, np.nan)[of_post]
    unread = np.append(is_other & np.isnan(values), False)[of_post].sum()
    return numbers if (read := np.isfinite(numbers).sum()) > _MOSTLY * (read + unread) else None
