"""What rose, fell or peaked among any labels."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from topiclab.corpus import Corpus
from topiclab.curves.held import Held
from topiclab.curves.levels import Curves, filled_periods
from topiclab.curves.mix import POOLED
from topiclab.errors import InputError
from topiclab.features.trends.breaks import find_breaks
from topiclab.features.trends.slopes import Slopes
from topiclab.features.trends.verdicts import FEWEST_PERIODS, UNCLEAR, judge
from topiclab.features.trends.wording import change_sentence
from topiclab.glossary import Glossary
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
_BY_WINDOW = Message(
    "This model has a topic only in some windows. Its share is 0 in the others, so it can seem to rise, fall or peak."
)


@dataclass(frozen=True, eq=False)
class Trends:
    labels: Labels
    subset: Subset
    periods: Periods
    hold_mix: bool = True
    corpus: Corpus | None = None
    """For the words that show a change in the gathering, as they were written."""
    glossary: Glossary = field(default_factory=Glossary)

    @cached_property
    def held(self) -> Held:
        return Held(self.labels, self.periods, self.hold_mix)

    @cached_property
    def shares(self) -> pd.DataFrame:
        return self.held.shares()

    @cached_property
    def finer_shares(self) -> pd.DataFrame | None:
        """By the shorter periods that changes are judged by, if there are such."""
        return self._judged.shares() if self._judged_by[0] else None

    @cached_property
    def _judged(self) -> Held:
        unit, periods = self._judged_by
        return Held(self.labels, periods, self.hold_mix, self.periods) if unit else self.held

    @cached_property
    def breaks(self) -> pd.DataFrame:
        return find_breaks(self.subset, self.corpus, self.glossary)

    @property
    def has_changes(self) -> bool:
        return self._filled(self._judged_by[1]) > 1

    @cached_property
    def changes(self) -> pd.DataFrame:
        """A row for each category, the largest finding first. docs/commands.md describes the columns."""
        if not self.has_changes:
            raise InputError("All labelled posts are of one date, so nothing can have risen or fallen.")
        held, curves = self._judged, self._judged.curves
        table = judge(slopes := Slopes(curves))
        pooled = judge(Slopes(Curves(self.labels, held.periods, POOLED))) if held.differs else table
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
        rows = zip(table.to_dict("records"), curves.table["period"].iloc[places], strict=True)
        first, last = names[slopes.ends]
        said = [change_sentence(row, first, last, period) for row, period in rows]
        table["sentence"] = pd.Series(said, dtype=object)
        table.insert(0, "category", list(self.labels.names))
        return table.iloc[np.lexsort((-table["size"].abs().fillna(0), ~is_found))].reset_index(drop=True)

    @property
    def findings(self) -> pd.DataFrame:
        return self.changes[self.changes["verdict"] != UNCLEAR]

    @property
    def notes(self) -> list[str]:
        unit, periods = self._judged_by
        notes: list[str] = [
            *[_BY_WINDOW] * self.labels.are_by_window,
            *self._judged.notes,
            *([_FINER[unit]] if unit else ()),
        ]
        if self._filled(periods) == 2:
            notes.append(Message("With two dates, a lasting change cannot be told from a passing one."))
        if self.labels.evidence:
            notes.append(Message("Changes are those of the labels as they were guessed. Checks do not correct them."))
            notes += self.labels.evidence.notes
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
