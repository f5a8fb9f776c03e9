"""What rose, fell or peaked among any labels."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from topiclab.corpus import Corpus
from topiclab.curves.held import Held
from topiclab.curves.levels import Curves, filled_periods
from topiclab.curves.mix import POOLED
from topiclab.errors import InputError
from topiclab.features.trends.breaks import find_breaks
from topiclab.features.trends.verdicts import FELL, FEWEST_PERIODS, LINE, PEAK, PEAKED, ROSE, STEP, UNCLEAR, judge
from topiclab.labels import Labels
from topiclab.language.message import Message
from topiclab.periods import Periods, has_clock
from topiclab.text.subset import Subset

_FINER = {
    "quarter": Message("There are few periods, so changes are judged by quarter."),
    "month": Message("There are few periods, so changes are judged by month."),
    "week": Message("There are few periods, so changes are judged by week."),
    "day": Message("There are few periods, so changes are judged by day."),
    "hour": Message("There are few periods, so changes are judged by hour."),
}
_SENTENCES = {
    (ROSE, LINE): Message("Rose by {size:.1f} points ({low:.1f} to {high:.1f}) between {first} and {last}"),
    (FELL, LINE): Message("Fell by {size:.1f} points ({low:.1f} to {high:.1f}) between {first} and {last}"),
    (ROSE, STEP): Message("Rose by {size:.1f} points ({low:.1f} to {high:.1f}) around {period}"),
    (FELL, STEP): Message("Fell by {size:.1f} points ({low:.1f} to {high:.1f}) around {period}"),
    (PEAKED, PEAK): Message("Peaked in {period}, {size:.1f} points ({low:.1f} to {high:.1f}) above usual"),
}


@dataclass(frozen=True, eq=False)
class Trends:
    labels: Labels
    subset: Subset
    periods: Periods
    corpus: Corpus | None = None
    """For the words that show a change in the gathering."""
    hold_mix: bool = True

    @cached_property
    def held(self) -> Held:
        return Held(self.labels, self.periods, self.hold_mix)

    @cached_property
    def shares(self) -> pd.DataFrame:
        return self.held.shares()

    @cached_property
    def breaks(self) -> pd.DataFrame:
        return find_breaks(self.subset, self.corpus)

    @cached_property
    def changes(self) -> pd.DataFrame:
        """A row for each category, the largest finding first. docs/over-time.md describes the columns."""
        held, (unit, periods) = self.held, self._judged_by
        if self._filled(periods) < 2:
            raise InputError("All labelled posts are of one date, so nothing can have risen or fallen.")
        curves = Curves(held.counted, periods, held.within) if unit else held.curves
        table = judge(curves)
        pooled = judge(Curves(self.labels, periods, POOLED)) if held.differs else table
        is_found, places = table["verdict"] != UNCLEAR, table.pop("place").to_numpy()
        starts, shown = curves.table["start"].to_numpy(), self.periods.table
        names = shown["period"].to_numpy()[shown["start"].searchsorted(starts, "right").clip(1) - 1]
        table = table.assign(
            period=np.where(is_found, names[places], ""),
            date=pd.Series(starts[places]).where(is_found),
            pooled_change=pooled["change"],
            pooled_low=pooled["low"],
            pooled_high=pooled["high"],
            pooled_verdict=pooled["verdict"],
        )
        ends, moments = [name.partition(" – ")[0] for name in names[curves.ends]], curves.table["period"].iloc[places]
        said = [
            _sentence(row, *ends, _short(when)) for row, when in zip(table.to_dict("records"), moments, strict=True)
        ]
        table["sentence"] = pd.Series(said, dtype=object)
        table.insert(0, "category", list(self.labels.names))
        return table.iloc[np.lexsort((-table["size"].abs().fillna(0), ~is_found))].reset_index(drop=True)

    @property
    def findings(self) -> pd.DataFrame:
        return self.changes[self.changes["verdict"] != UNCLEAR]

    @property
    def notes(self) -> list[Message]:
        unit, periods = self._judged_by
        notes = [*self.held.notes, *([_FINER[unit]] if unit else ())]
        if self._filled(periods) == 2:
            notes.append(Message("With two dates, a lasting change cannot be told from a passing one."))
        if self.labels.evidence:
            notes.append(Message("Changes are those of the labels as they were guessed. Checks do not correct them."))
        return notes

    @cached_property
    def _judged_by(self) -> tuple[str | None, Periods]:
        """A shorter unit, where the chosen one gives too few periods to show how much they vary."""
        times, unit, periods = self.subset.times, None, self.periods
        for finer in _FINER:
            if self._filled(periods) >= FEWEST_PERIODS or (finer == "hour" and not has_clock(times)):
                break
            with suppress(InputError):  # A few dates, far apart.
                if self._filled(shorter := self.subset.periods(finer)) > self._filled(periods):
                    unit, periods = finer, shorter
        return unit, periods

    def _filled(self, periods: Periods) -> int:
        return len(filled_periods(self.labels, periods)[0])


def _short(period: str) -> str:
    """2020-02-03 – 2020-02-09 as 2020-02-03 – 02-09."""
    return re.sub(r"^(\d{4}-)(.{5} – )\1", r"\1\2", period)


def _sentence(row: dict[str, Any], first: str, last: str, period: str) -> Message:
    if row["verdict"] != UNCLEAR:
        low, high = sorted(100 * np.sign(row["size"]) * row[end] for end in ("size_low", "size_high"))
        said = _SENTENCES[row["verdict"], row["shape"]]
        return said.format(size=100 * abs(row["size"]), low=low, high=high, first=first, last=last, period=period)
    if row["pooled_verdict"] in (ROSE, FELL) and abs(row["pooled_change"]) > 2 * abs(row["change"]):
        said = Message("No clear change. Pooled, it seems to move by {size:+.1f} points")
        return said.format(size=100 * row["pooled_change"])
    return Message("No clear change")
