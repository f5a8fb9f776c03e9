"""Shares before and after a day."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd

from topiclab.curves.held import Held
from topiclab.errors import InputError
from topiclab.features.trends.slopes import Slopes
from topiclab.features.trends.verdicts import ALPHA
from topiclab.features.trends.wording import event_sentence
from topiclab.labels import Labels
from topiclab.language.message import Message
from topiclab.periods import has_clock, split_periods
from topiclab.regression import adjusted
from topiclab.text.subset import Subset

_SLICES = 8
"""On each side. Their variation is what a difference is held against."""


@dataclass(frozen=True, eq=False)
class AroundEvent:
    table: pd.DataFrame
    """category, before, after, difference, low, high, p_adjusted and sentence, the largest difference first. That and
    its interval are in percentage points."""
    notes: list[Message]
    """The first says which posts were compared."""

    @property
    def findings(self) -> pd.DataFrame:
        return self.table[self.table["p_adjusted"] < ALPHA]


def around_event(
    labels: Labels, subset: Subset, day: np.datetime64, days: int | None = None, hold_mix: bool = True
) -> AroundEvent:
    """The day itself is the first after. By default each side is as long as the shorter."""
    day, times = day.astype("datetime64[D]"), np.where(labels.of_post >= 0, subset.times, np.datetime64("NaT", "s"))
    apart = (times.astype("datetime64[D]") - day) / np.timedelta64(1, "D")
    if not ((apart < 0).any() and (apart >= 0).any()):
        raise InputError("There are no posts on one side of {day}. Choose a day among the posts' dates.").format(
            day=day
        )
    nearest = max(-apart[apart < 0].max(), apart[apart >= 0].min() + 1)
    days = days or int(max(min(-np.nanmin(apart), np.nanmax(apart) + 1), nearest))
    if days < nearest:
        raise InputError("One side has no posts within {days:,} days. Give more days.").format(days=days)
    times[(apart < -days) | (apart >= days)] = np.datetime64("NaT")
    step = max(days // _SLICES, 1)
    length = "6 hours" if days < 3 and has_clock(times) else f"{step} days"
    slices = split_periods(times, length, (day - -(-days // step) * step, day + days - 1))

    sides = split_periods(times, str(day))
    curves = (held := Held(labels, slices, hold_mix, sides)).curves
    is_after = 1.0 * (curves.table["start"] >= day).to_numpy()
    found = Slopes(curves).of(is_after)
    before = curves.usual - found.value * np.average(is_after, weights=curves.mix.totals)
    (low, high), p = found.interval(), adjusted(np.where(curves.usual % 1 > 0, found.p, np.nan))
    columns = {"before": before.clip(0, 1), "after": (before + found.value).clip(0, 1), "difference": 100 * found.value}
    table = pd.DataFrame({"category": labels.names, **columns, "low": 100 * low, "high": 100 * high, "p_adjusted": p})
    table["sentence"] = pd.Series(map(event_sentence, table.to_dict("records")), dtype=object)
    covers = Message("The {days:,} days before {day} ({before:,} posts), and as many from it on ({after:,} posts).")
    earlier, later = sides.table["posts"]
    notes = [covers.format(days=days, day=day, before=earlier, after=later), *held.notes]
    return AroundEvent(table.sort_values("difference", key=lambda own: -own.abs(), ignore_index=True), notes)
