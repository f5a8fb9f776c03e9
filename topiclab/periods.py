"""Calendar periods."""

from __future__ import annotations

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from topiclab.errors import InputError
from topiclab.language.message import Message

PERIODS = (
    Message("day"),
    Message("week"),
    Message("month"),
    Message("two-months"),
    Message("quarter"),
    Message("year"),
)
MAX_PERIODS = 20_000
_MONTHS = {"month": 1, "two-months": 2, "quarter": 3, "year": 12}
_SUITS_DAYS_UNDER = {"day": 35, "week": 100, "month": 2000, "quarter": 5000}
_A_MONDAY = np.datetime64("1970-01-05")


@dataclass(frozen=True, eq=False)
class Periods:
    """Every period from the first dated post to the last, empty ones too."""

    of_post: np.ndarray
    """Each post's period, as a row of `table`; −1 for a post without a date."""
    table: pd.DataFrame
    """period (its name), start, end (its last day), posts, partial (the posts' dates cover only a part of it)."""

    def __len__(self) -> int:
        return len(self.table)

    @property
    def names(self) -> list[str]:
        return self.table["period"].tolist()


def split_periods(
    times: np.ndarray, period: str, covered: tuple[np.datetime64, np.datetime64] | None = None
) -> Periods:
    """`period` is one of PERIODS, a length such as "10 days", or the days on which new periods begin, with commas.

    `covered` is the first and the last day on which there could have been a post, by default those on which there is.
    """
    dated = ~np.isnat(times)
    if not dated.any():
        raise InputError("None of the posts has a date. Choose the time column on the Data page (--time-column).")
    days = times[dated].astype("datetime64[D]")
    first, last = covered or (days.min(), days.max())
    edges = _edges(first, last, period)
    low, high = np.searchsorted(edges, [days.min(), days.max()], side="right")
    edges = edges[low - 1 : high + 1]
    if len(edges) > MAX_PERIODS:
        raise InputError(
            "From {first} to {last} there are {edges:,} such periods, and the limit is {max_periods:,}. Choose a "
            "longer period, or check these two dates."
        ).format(first=days.min(), last=days.max(), edges=len(edges) - 1, max_periods=MAX_PERIODS)
    of_post = np.full(len(times), -1)
    of_post[dated] = np.searchsorted(edges, days, side="right") - 1
    starts, ends = edges[:-1], edges[1:] - 1
    table = {
        "period": [_name(start, end, period) for start, end in zip(starts, ends, strict=True)],
        "start": starts.astype("datetime64[s]"),
        "end": ends.astype("datetime64[s]"),
        "posts": np.bincount(of_post[dated], minlength=len(starts)),
        "partial": (starts < first) | (ends > last),
    }
    return Periods(of_post, pd.DataFrame(table))


def suitable_period(times: np.ndarray) -> str:
    """The longest period that gives a handful of points. A few stray dates do not decide it."""
    days = times[~np.isnat(times)].astype("datetime64[D]").astype(np.int64)
    span = np.ptp(np.quantile(days, [0.005, 0.995])) if len(days) else 0
    return next((period for period, limit in _SUITS_DAYS_UNDER.items() if span < limit), "year")


def _edges(first: np.datetime64, last: np.datetime64, period: str) -> np.ndarray:
    if period in _MONTHS:
        step = _MONTHS[period]
        low, high = (day.astype("datetime64[M]").astype(int) // step for day in (first, last))
        return (np.arange(low, high + 2) * step).astype("datetime64[M]").astype("datetime64[D]")
    if length := re.fullmatch(r"day|week|([1-9]\d{0,4})[ -]?days?", period):
        step = int(length[1] or (7 if period == "week" else 1))
        start = first - (first - _A_MONDAY).astype(int) % 7 if period == "week" else first
        return start + np.arange((last - start).astype(int) // step + 2) * step
    days = [day for day in re.split(r"[,，;；\s]+", period) if day]
    cuts = pd.to_datetime(days, format="%Y-%m-%d", errors="coerce").to_numpy("datetime64[D]")
    if not days or np.isnat(cuts).any():
        raise InputError(
            "'{period}' is not a period. Give one of {periods}; a length such as '10 days'; or the days on which "
            "new periods begin, such as '2020-01-23, 2020-04-08'."
        ).format(period=period, periods=", ".join(PERIODS))
    return np.unique(np.concatenate([[first, last + 1], cuts[(cuts > first) & (cuts <= last)]]))


def _name(start: np.datetime64, end: np.datetime64, period: str) -> str:
    first, last = str(start), str(end)
    if period == "quarter":
        return f"{first[:4]} Q{(int(first[5:7]) + 2) // 3}"
    names = {"year": first[:4], "month": first[:7], "two-months": f"{first[:7]} – {last[:7]}"}
    return names.get(period, first if start == end else f"{first} – {last}")
