"""How surely curves follow a shape over time, against authors, copies and the variation between periods."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from topiclab.clusters import Cells, Clusters
from topiclab.curves.levels import Curves
from topiclab.curves.mix import GROUPS
from topiclab.periods import FEWEST_POSTS, period_middles
from topiclab.regression import Estimates, Regression

_TYPICAL = 40
_FEWEST_STRETCHES = 8
"""However alike its own neighbouring periods are, a curve counts as this many independent ones."""


class Slopes:
    """A shape is an array (P,), such as a line or a step from 0 to 1."""

    def __init__(self, curves: Curves) -> None:
        self.curves, self.mix = curves, curves.mix

    @cached_property
    def ends(self) -> np.ndarray:
        """The first and the last period that have enough posts."""
        enough = np.flatnonzero(self.mix.totals >= FEWEST_POSTS)
        return enough[[0, -1]] if len(enough) > 1 else np.array([0, len(self.curves) - 1])

    @cached_property
    def line(self) -> np.ndarray:
        """(P,): from 0 to 1 between the ends."""
        middles = period_middles(self.curves.table).to_numpy("datetime64[s]").astype(float)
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
        scale = (self.curves.usual * (1 - self.curves.usual)) ** 2
        if not len(largest := np.argsort(-scale)[: min(np.count_nonzero(scale), _TYPICAL)]):
            return scale, 1
        residuals, sampling = self._residuals(shape, largest), self.curves.variance[:, largest]
        whole = sampling + (swing := swing_of(residuals, sampling))
        seen = np.median(_alike(residuals / np.sqrt(whole)))
        unbiased = (len(self.curves) * seen + 2) / max(
            len(self.curves) - 4, 1
        )  # Residuals seem less alike than they are.
        most = 1 - np.median(sampling / whole)  # Chance is never alike.
        return scale * np.median(swing / scale[largest]), float(_inflation(min(unbiased, most), len(self.curves) / 3))

    def _residuals(self, shape: np.ndarray, categories: slice | np.ndarray) -> np.ndarray:
        share = self.curves.fitted[:, categories]
        return self.mix.centred(share - np.outer(shape, self.mix.weights(shape) @ share))

    def between_periods(self, shape: np.ndarray, categories: slice = slice(None)) -> Estimates:
        """The slope on `shape` (P,), against the periods' variation about it. Arrays are (categories,)."""
        weights, residuals = self.mix.weights(shape), self._residuals(shape, categories)
        usual, usual_inflation = self._as_a_rule(shape)
        sampling, usual = self.curves.variance[:, categories], usual[categories]
        swing = np.maximum(swing_of(residuals, sampling), usual)
        modelled = weights**2 @ (sampling + swing)
        seen = weights**2 @ residuals**2 * len(self.curves) / max(len(self.curves) - 2, 1)

        own_inflation = _inflation(_alike(residuals / np.sqrt(sampling + swing)), len(self.curves) / _FEWEST_STRETCHES)
        inflation = np.maximum(own_inflation, usual_inflation)
        own_part = (swing - usual) * np.sum(weights**2) / np.maximum(modelled, 1e-30)
        freedom = self.freedom(own_part, len(self.curves) / inflation - 2)
        return Estimates(weights @ self.curves.fitted[:, categories], inflation * np.maximum(modelled, seen), freedom)

    def of(self, shape: np.ndarray, category: int | None = None) -> Estimates:
        """As `between_periods`, for all categories or one, and allowing for authors and copies that span periods."""
        categories = slice(None) if category is None else slice(category, category + 1)
        posts, between = self._cells.posts, self.between_periods(shape, categories)
        model = Regression(self._cells, shape[self.curves.of_post[posts], None], self.mix.strata[posts])
        fit = model.of_labels(self.curves.labels.of_post[posts] - (category or 0), len(between.value))
        more = np.maximum(fit.variance[0] - self.mix.weights(shape) ** 2 @ self.curves.variance[:, categories], 0)
        variance = between.variance + more
        freedom = variance**2 / (between.variance**2 / between.freedom + more**2 / fit.freedom[0])
        return Estimates(fit.value[0], variance, freedom)

    def freedom(self, own_part: np.ndarray, spare_periods: np.ndarray | float) -> np.ndarray:
        """Satterthwaite's, where this part of a variance rests on one category's periods, and the rest on all's."""
        others = max(np.count_nonzero(self.curves.usual) - 1, 1)
        if len(self.curves) < 3:  # Nothing shows how periods vary, so only the posts count.
            return np.full(np.shape(own_part), self.mix.totals.sum())
        return np.maximum(spare_periods, 1) / (own_part**2 + (1 - own_part) ** 2 / others)

    @cached_property
    def _cells(self) -> Cells:
        """A change within groups must hold across them, as one within authors must, and not be one group's own."""
        clusters, everywhere = self.curves.labels.clusters, np.minimum(self.curves.of_post, 0)
        if self.mix.within == GROUPS and not clusters.has_authors:
            clusters = Clusters(self.mix.strata, clusters.originals)
        return Cells(clusters, everywhere, 1, self.curves.of_post, self.mix.strata, self.curves.labels.of_post)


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
