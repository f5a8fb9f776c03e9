"""Each category's level in each period with the mix held constant, and how surely it follows a shape over time."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from topiclab.clusters import Cells, Clusters
from topiclab.curves.mix import GROUPS, Mix
from topiclab.labels import Labels
from topiclab.periods import Periods, period_stops
from topiclab.regression import Estimates, Regression
from topiclab.result import sum_by_label

FEWEST_POSTS = 10
"""A period with fewer is no peak, and no end of a line."""
_BELOW_ZERO = 0.05
"""Of a category's posts: what the fitted shares below 0 may add up to."""
_TYPICAL = 40
_FEWEST_STRETCHES = 8
"""However alike its own neighbouring periods are, a curve counts as this many independent ones."""


def filled_periods(labels: Labels, periods: Periods) -> tuple[np.ndarray, np.ndarray]:
    """The periods that have a labelled post, and each post's place among them, or −1."""
    counted = (labels.of_post >= 0) & (periods.of_post >= 0)
    filled = np.flatnonzero(np.bincount(periods.of_post[counted], minlength=len(periods)))
    return filled, np.where(counted, np.searchsorted(filled, periods.of_post), -1)


class Curves:
    """Over the P periods that have a labelled post. Arrays are (P, categories)."""

    def __init__(self, labels: Labels, periods: Periods, within: str) -> None:
        self.labels, (self.filled, self._period) = labels, filled_periods(labels, periods)
        self.table, self.mix = periods.table.iloc[self.filled], Mix.of(labels.dataset, self._period, within)
        cells = Cells(labels.clusters, self._period, len(self.filled), self.mix.strata, labels.of_post)
        parts = [self._levels(cells, block) for block in cells.blocks(len(labels.names))]
        self.pooled, self._fitted, self.share, self.variance, self.size = map(np.hstack, zip(*parts, strict=True))
        """`variance` is from authors, copies and chance; `size` independent posts would be as exact."""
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
        shrunk = totals.sum() / max(totals.sum() - len(np.unique(strata)), 1)
        variance = np.maximum(found.guarded, found.independent) * shrunk * mix.inexactness[:, None] + 1e-12
        return pooled, usual + levels, share, variance, np.minimum(unit / variance, totals)

    def __len__(self) -> int:
        return len(self.filled)

    @cached_property
    def ends(self) -> np.ndarray:
        """The first and the last period that have enough posts."""
        enough = np.flatnonzero(self.mix.totals >= FEWEST_POSTS)
        return enough[[0, -1]] if len(enough) > 1 else np.array([0, len(self) - 1])

    @cached_property
    def line(self) -> np.ndarray:
        """(P,): from 0 to 1 between the ends."""
        middles = sum(
            side.to_numpy("datetime64[s]").astype(float) for side in (self.table["start"], period_stops(self.table))
        )
        first, last = middles[self.ends]
        return (middles - first) / max(last - first, 1)

    @cached_property
    def swing(self) -> np.ndarray:
        """(categories,): the variance between periods that a category of its size has here, as a rule."""
        return self._as_a_rule(self.line)[0]

    def _as_a_rule(self, shape: np.ndarray) -> tuple[np.ndarray, float]:
        """That variance about a shape, and how much bursts that outlast a period inflate the variance of its slope.

        One short curve hardly shows either, but the largest together do.
        """
        scale = (self.usual * (1 - self.usual)) ** 2
        if not len(largest := np.argsort(-scale)[: min(np.count_nonzero(scale), _TYPICAL)]):
            return scale, 1
        residuals, sampling = self._residuals(shape, largest), self.variance[:, largest]
        whole = sampling + (swing := swing_of(residuals, sampling))
        seen = np.median(_alike(residuals / np.sqrt(whole)))
        unbiased = (len(self) * seen + 2) / max(len(self) - 4, 1)  # Residuals seem less alike than they are.
        most = 1 - np.median(sampling / whole)  # Chance is never alike.
        return scale * np.median(swing / scale[largest]), float(_inflation(min(unbiased, most), len(self) / 3))

    def _residuals(self, shape: np.ndarray, categories: slice | np.ndarray) -> np.ndarray:
        share = self._fitted[:, categories]
        return self.mix.centred(share - np.outer(shape, self.mix.weights(shape) @ share))

    def between_periods(self, shape: np.ndarray, categories: slice = slice(None)) -> Estimates:
        """The slope on `shape` (P,), against the periods' variation about it. Arrays are (categories,)."""
        weights, residuals = self.mix.weights(shape), self._residuals(shape, categories)
        usual, usual_inflation = self._as_a_rule(shape)
        sampling, usual = self.variance[:, categories], usual[categories]
        swing = np.maximum(swing_of(residuals, sampling), usual)
        modelled = weights**2 @ (sampling + swing)
        seen = weights**2 @ residuals**2 * len(self) / max(len(self) - 2, 1)

        own_inflation = _inflation(_alike(residuals / np.sqrt(sampling + swing)), len(self) / _FEWEST_STRETCHES)
        inflation = np.maximum(own_inflation, usual_inflation)
        own_part = (swing - usual) * np.sum(weights**2) / np.maximum(modelled, 1e-30)
        freedom = self.freedom(own_part, len(self) / inflation - 2)
        return Estimates(weights @ self._fitted[:, categories], inflation * np.maximum(modelled, seen), freedom)

    def slope(self, shape: np.ndarray, category: int | None = None) -> Estimates:
        """As `between_periods`, for all categories or one, and allowing for authors and copies that span periods."""
        categories = slice(None) if category is None else slice(category, category + 1)
        posts, between = self._cells.posts, self.between_periods(shape, categories)
        model, labels = (
            Regression(self._cells, shape[self._period[posts], None], self.mix.strata[posts]),
            self.labels.of_post[posts],
        )
        fit = model.of_labels(labels - (category or 0), len(between.value))
        more = np.maximum(fit.variance[0] - self.mix.weights(shape) ** 2 @ self.variance[:, categories], 0)
        variance = between.variance + more
        freedom = variance**2 / (between.variance**2 / between.freedom + more**2 / fit.freedom[0])
        return Estimates(fit.value[0], variance, freedom)

    def freedom(self, own_part: np.ndarray, spare_periods: np.ndarray | float) -> np.ndarray:
        """Satterthwaite's, where this part of a variance rests on one category's periods, and the rest on all's."""
        others = max(np.count_nonzero(self.usual) - 1, 1)
        if len(self) < 3:  # Nothing shows how periods vary, so only the posts count.
            return np.full(np.shape(own_part), self.mix.totals.sum())
        return np.maximum(spare_periods, 1) / (own_part**2 + (1 - own_part) ** 2 / others)

    @cached_property
    def _cells(self) -> Cells:
        """A change within groups must hold across them, as one within authors must, and not be one group's own."""
        clusters, everywhere = self.labels.clusters, np.minimum(self._period, 0)
        if self.mix.within == GROUPS and not clusters.has_authors:
            clusters = Clusters(self.mix.strata, clusters.originals)
        return Cells(clusters, everywhere, 1, self._period, self.mix.strata, self.labels.of_post)


def swing_of(residuals: np.ndarray, sampling: np.ndarray, fitted: int = 2) -> np.ndarray:
    """The variance between periods beyond that of sampling, by iterated weighted moments, along the first axis."""
    squares, swing = residuals**2 * len(residuals) / max(len(residuals) - fitted, 1), np.zeros(residuals.shape[1:])
    for _ in range(8):
        swing = np.maximum(np.average(squares - sampling, axis=0, weights=(sampling + swing) ** -2.0), 0)
    return swing


def _alike(residuals: np.ndarray) -> np.ndarray:
    """The correlation of neighbours along the first axis."""
    return np.sum(residuals[1:] * residuals[:-1], axis=0) / np.maximum(np.sum(residuals**2, axis=0), 1e-12)


def _inflation(alike: np.ndarray, most: float) -> np.ndarray:
    return np.clip((1 + alike) / np.maximum(1 - alike, 1e-9), 1, max(most, 1))
