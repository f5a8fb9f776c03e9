"""Calendar periods."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd

from topiclab import typed
from topiclab.errors import InputError
from topiclab.language.message import Message

PERIODS = (
    Message("hour"),
    Message("day"),
    Message("week"),
    Message("month"),
    Message("two-months"),
    Message("quarter"),
    Message("year"),
)
MAX_PERIODS = 20_000
FEWEST_POSTS = 10
"""A period with fewer is in no small line, and is no peak: one post there could be a share of 100%."""
_SUITS_DAYS_UNDER = {"day": 35, "week": 100, "month": 2000, "quarter": 5000}
_SUITS_HOURS_UNDER = 3
"""Days."""
_A_MONDAY = np.datetime64("1970-01-05")
_STRAYS = ((0.01, 30), (0.1, 3650))
"""Up to this share of the posts are stray beyond a gap of so many days, if it is also twice the others' span."""


@dataclass(frozen=True, eq=False)
class Periods:
    """Every period from the first dated post to the last, empty ones too."""

    of_post: np.ndarray
    """Each post's period, as a row of `table`; −1 for a post without a date."""
    table: pd.DataFrame
    """period (its name), start, end (its last day, or an hour's last second), posts, and partial (the posts' dates
    cover only a part of it)."""

    def __len__(self) -> int:
        return len(self.table)

    @property
    def names(self) -> list[str]:
        return self.table["period"].tolist()

    def among(self, posts: np.ndarray) -> Periods:
        """The same periods, holding only the posts of a mask."""
        of_post = np.where(posts, self.of_post, -1)
        return Periods(of_post, self.table.assign(posts=np.bincount(of_post[of_post >= 0], minlength=len(self))))


def split_periods(
    times: np.ndarray, period: str, covered: tuple[np.datetime64, np.datetime64] | None = None
) -> Periods:
    """`period` is one of PERIODS, a length such as "10 days", or the days on which new periods begin, with commas.

    `covered` is the first and the last day on which there could have been a post, by default those on which there is.
    """
    dated = ~np.isnat(times)
    if not dated.any():
        raise InputError("None of the posts has a date. Choose the time column on the Data page (--time-column).")
    days = times[dated].astype("datetime64[h]" if is_hourly(period) else "datetime64[D]")
    first, last = covered if covered and not is_hourly(period) else (days.min(), days.max())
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
    starts, ends, length = edges[:-1], edges[1:] - 1, typed.length(period)
    table = {
        "period": [_name(start, end, length) for start, end in zip(starts, ends, strict=True)],
        "start": starts.astype("datetime64[s]"),
        "end": edges[1:].astype("datetime64[s]") - 1 if is_hourly(period) else ends.astype("datetime64[s]"),
        "posts": np.bincount(of_post[dated], minlength=len(starts)),
        "partial": (starts < first) | (ends > last),
    }
    return Periods(of_post, pd.DataFrame(table))


def period_stops(periods: pd.DataFrame) -> pd.Series:
    """The moment at which each row's next period begins."""
    ends = periods["end"]
    return ends + pd.to_timedelta(np.where(ends == ends.dt.normalize(), 86_400, 1), "s")


def period_middles(periods: pd.DataFrame) -> pd.Series:
    return periods["start"] + (period_stops(periods) - periods["start"]) / 2


def is_hourly(period: str) -> bool:
    return (typed.length(period) or (0, ""))[1] == "hour"


def require_days(period: str) -> str:
    """For fits, whose posts are chosen by day."""
    if is_hourly(period):
        raise InputError("Models are fitted to whole days. Choose a period of a day or more.")
    return period


def has_clock(times: np.ndarray) -> bool:
    """Whether the dates have a time of day."""
    seconds = times[~np.isnat(times)].astype(np.int64) % 86_400
    return bool(len(seconds) and np.mean(seconds == seconds[0]) < 0.9)


def stray_dates(times: np.ndarray) -> np.ndarray:
    """A mask of the few posts that are dated far from all the others, as a lost date that became 1970 is."""
    days = times.astype("datetime64[D]").astype(np.int64)
    ordered, stray = np.sort(days[~np.isnat(times)]), np.zeros(len(times), bool)
    for share, least_gap in _STRAYS if len(ordered) >= 10 else ():
        most = max(int(share * len(ordered)), 1)
        gaps = np.flatnonzero(np.diff(ordered) > max(least_gap, 2 * (ordered[-1 - most] - ordered[most])))
        stray |= days <= ordered[gaps[gaps < most]].max(initial=ordered[0] - 1)
        stray |= days > ordered[gaps[gaps >= len(ordered) - 1 - most]].min(initial=ordered[-1])
    return stray & ~np.isnat(times)


def suitable_period(times: np.ndarray, hours: bool = True) -> str:
    """The longest period that gives a handful of points. A few posts at either end do not decide it."""
    days = times[~np.isnat(times)].astype("datetime64[D]").astype(np.int64)
    span = np.ptp(np.quantile(days, [0.005, 0.995])) if len(days) else 0
    if hours and span < _SUITS_HOURS_UNDER and has_clock(times):
        return "hour"
    return next((period for period, limit in _SUITS_DAYS_UNDER.items() if span < limit), "year")


def _edges(first: np.datetime64, last: np.datetime64, period: str) -> np.ndarray:
    if length := typed.length(period):
        step, unit = length
        if unit == "month":
            low, high = (day.astype("datetime64[M]").astype(int) for day in (first, last))
            # Parts of a year and whole years keep to the calendar.
            low -= low % 12 if step % 12 == 0 else low % step if 12 % step == 0 else 0
            return np.arange(low, high + step + 1, step).astype("datetime64[M]").astype("datetime64[D]")
        if unit == "hour":
            first -= first.astype(int) % step if 24 % step == 0 else 0
        if unit == "week":
            step, first = 7 * step, first - (first - _A_MONDAY).astype(int) % 7
        return first + np.arange((last - first).astype(int) // step + 2) * step
    if (cuts := typed.days(period)) is None:
        raise InputError(
            "'{period}' is not a period. Give one of {periods}; a length such as '10 days'; or the days on which "
            "new periods begin, such as '2020-01-23, 2020-04-08'."
        ).format(period=period, periods=", ".join(PERIODS))
    return np.unique(np.concatenate([[first, last + 1], cuts[(cuts > first) & (cuts <= last)]]))


def _name(start: np.datetime64, end: np.datetime64, length: tuple[int, str] | None) -> str:
    if length == (3, "month"):
        return f"{str(start)[:4]} Q{(int(str(start)[5:7]) + 2) // 3}"
    if length and length[1] == "hour":
        return f"{str(start).replace('T', ' ')}:00"
    unit = "D" if not length or length[1] != "month" else "M" if length[0] % 12 else "Y"
    return " – ".join(dict.fromkeys(str(day.astype(f"datetime64[{unit}]")) for day in (start, end)))
