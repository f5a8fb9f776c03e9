"""Which posts count as written at the same time."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import pandas as pd

from topiclab.clusters import FEWEST_AUTHORS
from topiclab.features.effects.columns import Column, Numbers
from topiclab.language.message import Message

_POSTS_A_PERIOD = 30
_UNITS = {
    Message("Posts are compared with others of the same hour."): "h",
    Message("Posts are compared with others of the same day."): "D",
    Message("Posts are compared with others of the same week."): "W",
    Message("Posts are compared with others of the same month."): "M",
    Message("Posts are compared with others of the same quarter."): "3M",
    Message("Posts are compared with others of the same year."): "Y",
}
_LEFT_IN_A_DAY = 0.1
"""A column that varies less within days, as a part of all its variation, follows the date."""
_FEWEST_STRETCHES, _MOST_STRETCHES = 6, 20


class Timing(NamedTuple):
    """The arrays have a place for each row of the dataset. Posts without a date are one period."""

    periods: np.ndarray | None = None
    """Within which posts are compared."""
    stretches: np.ndarray | None = None
    """If these are the clusters, in place of authors."""
    notes: tuple[str, ...] = ()


def timing_of(column: Column, times: np.ndarray, counted: np.ndarray, adjusts: bool, most_periods: int) -> Timing:
    """For comparing the `counted` posts by `column`."""
    dated = counted & ~np.isnat(times)
    if not dated.any():
        return Timing()
    for said, unit in _UNITS.items():  # noqa: B007 (the last one tried is used)
        periods, count = _numbered(times, dated, unit)
        if count <= min(most_periods, max(dated.sum() / _POSTS_A_PERIOD, 1)):
            break
    is_series = isinstance(column, Numbers) and column.is_series
    moments, n_moments = _numbered(times, dated, "h" if unit == "h" else "D")
    if is_series or _follows(column.of_post[dated], moments[dated]):
        return _by_stretches(column, moments, n_moments, adjusts)
    if adjusts and count > 1:
        return Timing(periods + 1, notes=(said,))
    return Timing(notes=(Message("Time is not adjusted for."),))


def _numbered(times: np.ndarray, dated: np.ndarray, unit: str) -> tuple[np.ndarray, int]:
    """Only periods that hold a post are counted, so a stray date costs one."""
    from_monday = np.timedelta64(3 * (unit == "W"), "D")  # NumPy's weeks begin on Thursday.
    periods = np.full(len(times), -1)
    periods[dated], starts = pd.factorize((times[dated] + from_monday).astype(f"datetime64[{unit}]").view(int), True)
    return periods, len(starts)


def _follows(values: np.ndarray, moments: np.ndarray) -> bool:
    """Whether two posts of one moment differ far less often than any two."""
    alike = pd.Series(moments * (values.max() + 1) + values).value_counts().to_numpy(float)
    sizes = np.bincount(moments).astype(float)
    pairs, differing = sizes @ (sizes - 1), sizes @ sizes - alike @ alike
    anywhere = 1 - np.sum((np.bincount(values) / len(values)) ** 2)
    return bool(pairs * anywhere > 100 and differing < _LEFT_IN_A_DAY * pairs * anywhere)


def _by_stretches(column: Column, moments: np.ndarray, n_moments: int, adjusts: bool) -> Timing:
    """Such a column has one value a day however many posts there are, and the next day's is much the same."""
    values = np.zeros(n_moments, int)
    values[moments[moments >= 0]] = column.of_post[moments >= 0]
    runs = int(np.count_nonzero(np.diff(values))) + 1
    adjusts = adjusts and runs >= 2 * _FEWEST_STRETCHES
    count = int(np.clip(runs // 3, _FEWEST_STRETCHES, _MOST_STRETCHES)) if adjusts else min(_MOST_STRETCHES, n_moments)
    stretches = np.where(moments >= 0, moments * count // n_moments, -1)
    if adjusts:
        said = Message(
            "'{column}' follows the date, so posts are compared within {count} stretches of time, and the intervals "
            "rest on how far those agree."
        )
        return Timing(stretches + 1, stretches, (said.format(column=column.name, count=count),))
    notes = [
        Message("'{column}' follows the date, so any other change over time is in these differences too.").format(
            column=column.name
        )
    ]
    if count < FEWEST_AUTHORS:
        return Timing(notes=tuple(notes))
    notes.append(Message("The intervals rest on how far {count} stretches of time agree.").format(count=count))
    return Timing(None, stretches, tuple(notes))
