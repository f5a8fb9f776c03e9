"""Windows that slide over slices of time."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd

from topiclab.errors import InputError
from topiclab.language.message import Message
from topiclab.periods import require_days, split_periods, stray_dates

MAX_WINDOWS = 2000
LEAST_POSTS_PER_TOPIC = 3
_MOST_AUTOMATIC_SLICES = 30
_SLICE_DAYS = {
    **{"day": 1, "2 days": 2, "3 days": 3, "week": 7, "14 days": 14},
    **{"month": 30.4, "two-months": 60.9, "quarter": 91.3, "year": 365.2},
}


@dataclass(frozen=True, eq=False)
class Windows:
    """The windows that can be fitted, in order."""

    table: pd.DataFrame
    """window (from 1), start, end (its last day), posts."""
    slice_length: str
    passed_over: int
    """How many windows brought no new post, or held too few."""

    def __len__(self) -> int:
        return len(self.table)


def slide_windows(times: np.ndarray, slice_length: str | None, slices: int, topics: int) -> Windows:
    """Windows of `slices` slices, each one slice after the last. `slice_length` is a period, or None to choose one."""
    dated = times[~np.isnat(times) & ~stray_dates(times)]
    if not len(dated):
        raise InputError(
            "This model follows topics through time, and none of the posts has a date. Choose the time column on the "
            "Data page (--time-column), or another model."
        )
    least = LEAST_POSTS_PER_TOPIC * topics
    if len(dated) < least:
        raise InputError(
            "A window needs {least:,} posts for {topics:,} topics, and there are {dated:,} distinct posts with a "
            "date and words in all. Lower 'Number of topics' (--topics), or load more posts."
        ).format(least=least, topics=topics, dated=len(dated))
    slice_length = slice_length or suitable_slice(dated, topics)
    periods = split_periods(dated, require_days(slice_length)).table
    slices = min(slices, len(periods))
    running = np.concatenate([[0], periods["posts"].cumsum()])
    last = periods.iloc[slices - 1 :]
    starts, ends = periods["start"].to_numpy()[: len(last)], last["end"].to_numpy()
    table = pd.DataFrame({"start": starts, "end": ends, "posts": running[slices:] - running[:-slices]})
    fitted = (table["posts"] >= least) & ((last["posts"].to_numpy() > 0) | (table.index == 0))
    if not fitted.any():
        raise InputError(
            "A window needs {least:,} posts for {topics:,} topics, and the fullest has {posts:,}. Choose longer "
            "slices (--slice-length), more of them (--window-slices), or fewer topics (--topics)."
        ).format(least=least, topics=topics, posts=table["posts"].max())
    if fitted.sum() > MAX_WINDOWS:
        raise InputError(
            "These slices make {count:,} windows, and the limit is {max_windows:,}. Choose longer slices "
            "(--slice-length)."
        ).format(count=fitted.sum(), max_windows=MAX_WINDOWS)
    table = table[fitted].reset_index(drop=True)
    table.insert(0, "window", table.index + 1)
    return Windows(table, slice_length, int((~fitted).sum()))


def suitable_slice(dated: np.ndarray, topics: int) -> str:
    """The shortest slice with about 20 posts a topic, or with as few as 5 if that is needed for 16 slices.

    There are at most 30 slices, and a few stray dates do not decide their length.
    """
    days = dated.astype("datetime64[D]").astype(np.int64)
    span = np.ptp(np.quantile(days, [0.005, 0.995], method="nearest")) + 1
    fewest = min(16, max(len(days) // (5 * topics), 1))
    slices = min(max(len(days) // (20 * topics), fewest), _MOST_AUTOMATIC_SLICES)
    enough = (name for name, length in _SLICE_DAYS.items() if span / length <= slices)
    return next(enough, Message("{span} days").format(span=min(-(-span // slices), 99999)))


def posts_between(times: np.ndarray, start: pd.Timestamp, end: pd.Timestamp) -> np.ndarray:
    """The positions of the times from the first day to the last, both whole."""
    return np.flatnonzero((times >= start.to_datetime64()) & (times < end.to_datetime64() + np.timedelta64(1, "D")))


def last_window(times: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """For each time, the last window that holds it, from 0; or −1."""
    latest = np.searchsorted(starts, times, side="right") - 1
    return np.where(times < ends[latest] + np.timedelta64(1, "D"), latest, -1)


def window_names(windows: pd.DataFrame) -> list[str]:
    return [f"{row.window}: {row.start:%Y-%m-%d} – {row.end:%Y-%m-%d}" for row in windows.itertuples()]
