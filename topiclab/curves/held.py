"""Shares by period with the mix of authors or groups held constant, and floods of copies counted once."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from topiclab.curves.levels import Curves, filled_periods
from topiclab.curves.mix import AUTHORS, GROUPS, POOLED, what_to_hold
from topiclab.labels import Labels
from topiclab.language.message import Message
from topiclab.periods import Periods

FLOOD_COPIES, FLOOD_SHARE = 20, 0.02
"""A flood has so many copies in one period, and this share of its posts."""
_WITHIN = {
    AUTHORS: Message("The mix of authors is held constant, so a change is one within authors."),
    GROUPS: Message("The mix of groups is held constant, so a change is one within groups."),
    POOLED: Message(
        "Too few authors or groups post in more than one period to hold their mix constant. A change may be one in who "
        "posts."
    ),
}


@dataclass(frozen=True, eq=False)
class Held:
    labels: Labels
    periods: Periods
    is_wanted: bool = True
    """If not, nothing is held, and every post counts."""
    spans: Periods | None = None
    """Longer periods, if what is held must link those too, and not only these."""

    @cached_property
    def within(self) -> str:
        for periods in (self.spans, self.periods) if self.is_wanted else ():
            if periods and (places := filled_periods(self.labels, periods)[1]).max() > 0:
                return what_to_hold(self.labels.dataset, places)
        return POOLED

    @cached_property
    def flood_copies(self) -> np.ndarray:
        """A mask of the posts that repeat the first of their flood in its period."""
        labels, places = self.labels, filled_periods(self.labels, self.periods)[1] + 1
        sets = pd.Series(labels.clusters.originals * (len(self.periods) + 1) + places)
        sizes = np.bincount(numbers := pd.factorize(sets)[0])[numbers]
        is_flood = (sizes >= np.maximum(FLOOD_COPIES, FLOOD_SHARE * np.bincount(places)[places])) & (places > 0)
        return is_flood & sets.duplicated().to_numpy() & self.is_wanted

    @property
    def differs(self) -> bool:
        """From the pooled shares."""
        return self.within != POOLED or bool(self.flood_copies.any())

    @cached_property
    def counted(self) -> Labels:
        return self.labels.within(~self.flood_copies) if self.flood_copies.any() else self.labels

    @cached_property
    def curves(self) -> Curves:
        return Curves(self.counted, self.periods, self.within)

    @property
    def notes(self) -> list[Message]:
        dataset, copies = self.labels.dataset, int(self.flood_copies.sum())
        has_mix = self.is_wanted and len(self.periods) > 1 and (dataset.author_column or dataset.group_column)
        floods = Message("A flood of copies counts once in its period, which leaves out {count:,} posts.")
        return [*[_WITHIN[self.within]] * bool(has_mix), *[floods.format(count=copies)] * bool(copies)]

    @property
    def methods(self) -> list[str]:
        """For a paper."""
        within = {
            POOLED: Message("The curves pool all authors and groups, so a change may be one in who posts."),
            AUTHORS: Message("The curves hold the mix of authors constant, by fixed effects of authors and periods."),
            GROUPS: Message("The curves hold the mix of groups constant, by fixed effects of groups and periods."),
        }[self.within]
        floods = Message("A post whose copies are {share:.0%} of a period, and {copies} or more, counts once in it.")
        return [within, *[floods.format(share=FLOOD_SHARE, copies=FLOOD_COPIES)] * bool(self.flood_copies.any())]

    def shares(self) -> pd.DataFrame:
        """As `Labels.shares`. Where the two differ, its share and interval are pooled_share, pooled_low and
        pooled_high."""
        table, ends = self.labels.shares(self.periods), ["share", "low", "high"]
        if not self.differs:
            return table
        own = self.counted.shares(self.periods) if self.flood_copies.any() else table
        share, low, high = own[ends].to_numpy(copy=True).T.reshape(3, len(self.periods), -1)
        if self.within != POOLED:
            curves, at = self.curves, self.curves.filled
            reach = 1.96 * np.sqrt(curves.variance)
            if self.labels.is_corrected:
                reach = np.maximum(reach, (high - low)[at] / 2)
            share[at] += np.where(curves.mix.is_linked[:, None], curves.share - curves.pooled, np.nan)
            low[at], high[at] = share[at] - reach, share[at] + reach
        held = {name: values.clip(0, 1).ravel() for name, values in zip(ends, (share, low, high), strict=True)}
        return table.assign(**held, **table[ends].add_prefix("pooled_"))
