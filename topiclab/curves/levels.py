"""Each category's level in each period with the mix held constant."""

from __future__ import annotations

import numpy as np

from topiclab.clusters import Cells
from topiclab.curves.mix import Mix
from topiclab.labels import Labels
from topiclab.periods import Periods
from topiclab.result import sum_by_label

_BELOW_ZERO = 0.05
"""Of a category's posts: what the fitted shares below 0 may add up to."""


def filled_periods(labels: Labels, periods: Periods) -> tuple[np.ndarray, np.ndarray]:
    """The periods that have a labelled post, and each post's place among them, or −1."""
    counted = (labels.of_post >= 0) & (periods.of_post >= 0)
    filled = np.flatnonzero(np.bincount(periods.of_post[counted], minlength=len(periods)))
    return filled, np.where(counted, np.searchsorted(filled, periods.of_post), -1)


class Curves:
    """Over the P periods that have a labelled post. Arrays are (P, categories)."""

    def __init__(self, labels: Labels, periods: Periods, within: str) -> None:
        self.labels, (self.filled, self.of_post) = labels, filled_periods(labels, periods)
        self.table, self.mix = periods.table.iloc[self.filled], Mix.of(labels.dataset, self.of_post, within)
        cells = Cells(labels.clusters, self.of_post, len(self.filled), self.mix.strata, labels.of_post)
        parts = [self._levels(cells, block) for block in cells.blocks(len(labels.names))]
        self.pooled, self.fitted, self.share, self.variance, self.size = map(np.hstack, zip(*parts, strict=True))
        """`fitted` is by plain least squares, and `share` is what is shown. `variance` is from authors, copies and
        chance; `size` independent posts would be as exact."""
        self.usual = self.mix.totals @ self.pooled / self.mix.totals.sum()

    def _levels(self, cells: Cells, block: np.ndarray) -> tuple[np.ndarray, ...]:
        mix, strata, totals = self.mix, self.mix.strata[cells.posts], self.mix.totals[:, None]
        y = (self.labels.of_post[cells.posts, None] == block).astype(float)
        counts = y * cells.counts[:, None]
        by_period = sum_by_label(counts, cells.bins)
        pooled, usual = by_period / totals, by_period.sum(axis=0) / totals.sum()
        constants, levels = mix.fit(sum_by_label(counts, strata), by_period)
        fitted, share = constants[strata] + levels[cells.bins], usual + levels

        # An account that ignores an outbreak gets a constant below 0, and the years in which it alone posts would
        # seem to hold the outbreak. So there the constants are taken mostly from the quiet periods.
        for k in np.flatnonzero(cells.counts @ np.maximum(-fitted, 0) > _BELOW_ZERO * by_period.sum(axis=0) + 1e-6):
            say = 1 / (pooled[:, [k]] + usual[k] / 50)
            sums = sum_by_label(counts[:, [k]] * say[cells.bins], strata), by_period[:, [k]] * say
            share[:, [k]] = usual[k] + mix.centred(mix.weighted(say[:, 0]).fit(*sums)[1])

        # A period in which a category happens to be rare is no surer for that.
        unit, residuals = np.maximum(pooled * (1 - pooled), usual * (1 - usual)) + 1e-9, y - fitted
        left = cells.counts @ residuals**2 / np.maximum(np.sum(by_period * (1 - pooled), axis=0), 1e-9)
        found = cells.variance(1 / mix.totals[cells.bins], residuals, unit * left, cells.likeness(residuals), unit)
        shrunk = totals.sum() / max(totals.sum() - np.count_nonzero(np.diff(mix.posts.indptr)), 1)
        variance = np.maximum(found.guarded, found.independent) * shrunk * mix.inexactness[:, None] + 1e-12
        return pooled, usual + levels, share, variance, np.minimum(unit / variance, totals)

    def __len__(self) -> int:
        return len(self.filled)
