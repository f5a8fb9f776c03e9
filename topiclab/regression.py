"""Linear models of labels or of a number, with errors that allow for authors and copies. docs/methods.md"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr, stdtrit

from topiclab.clusters import Cells
from topiclab.result import sum_by_label

_TINY = 1e-9
_SPARE_FREEDOM = 10
"""Added to the effective number of clusters, since the guarded variance also draws on all the others."""


@dataclass(frozen=True)
class Estimates:
    """Arrays of one shape. A value is NaN where the posts cannot tell it."""

    value: np.ndarray
    variance: np.ndarray
    freedom: np.ndarray

    def interval(self, level: float | np.ndarray = 0.95) -> tuple[np.ndarray, np.ndarray]:
        reach = stdtrit(self.freedom, (1 + level) / 2) * np.sqrt(self.variance)
        return self.value - reach, self.value + reach

    @property
    def p(self) -> np.ndarray:
        """Two-sided."""
        return 2 * stdtr(self.freedom, -np.abs(self.value.round(12)) / np.sqrt(np.maximum(self.variance, 1e-30)))


@dataclass(frozen=True)
class Fit(Estimates):
    """(contrasts, categories); a number is one category."""

    error: np.ndarray
    """The usual clustered standard error (CR1), which `variance` exceeds where it cannot be trusted."""
    independent: np.ndarray
    """The variance if posts were independent, and all residuals as large."""


class Regression:
    """y = design · β + a constant for each stratum, by least squares over the posts of some cells."""

    def __init__(self, cells: Cells, design: np.ndarray, strata: np.ndarray | None = None) -> None:
        """`design` is (cells, terms) and `strata` (cells,), from 0. Both must be among the cells' keys."""
        self.cells = cells
        self._strata = np.zeros(len(design), int) if strata is None else strata
        self._sizes = np.bincount(self._strata, cells.counts)[:, None]
        self._design = self._within(design)
        # In units of each term's own spread, so that one tolerance tells which terms the others explain.
        scales = np.sqrt(cells.counts @ (design - np.average(design, 0, cells.counts)) ** 2)
        self._scales = np.where(scales > _TINY * np.abs(design).max(axis=0, initial=0), scales, np.inf)
        self._design /= self._scales
        values, axes = np.linalg.eigh(self._design.T @ (self._design * cells.counts[:, None]))
        self._axes, self._values = axes[:, values > _TINY], values[values > _TINY]

    def of_labels(self, labels: np.ndarray, n_categories: int, contrasts: np.ndarray | None = None) -> Fit:
        """Of whether a cell's label is each category. `contrasts` (contrasts, terms) are by default the terms."""
        parts = [
            self._fit((labels[:, None] == block).astype(float), contrasts, lambda unit: unit)
            for block in self.cells.blocks(n_categories)
        ]
        return Fit(*map(np.hstack, zip(*parts, strict=True)))

    def of_numbers(self, numbers: np.ndarray, contrasts: np.ndarray | None = None) -> Fit:
        """Of a number for each cell."""
        return Fit(*self._fit(numbers[:, None].astype(float), contrasts, lambda unit: np.full_like(unit, 0.25)))

    def one_by_one(self, count: int) -> np.ndarray:
        """Contrasts that give each of the first terms the slope that it would have without the others of them.

        If they mark groups, that sets each group against the other posts of its own strata.
        """
        products = self._axes * self._values @ self._axes.T
        first, rest = products[:count], products[count:]
        left = first - first[:, count:] @ np.linalg.pinv(rest[:, count:], _TINY, hermitian=True) @ rest
        scales, own = np.nan_to_num(self._scales, posinf=0), left.diagonal()
        return left * scales / np.where(own > _TINY, own * scales[:count], np.inf)[:, None]

    def _fit(
        self, y: np.ndarray, contrasts: np.ndarray | None, rarity: Callable[[np.ndarray], np.ndarray]
    ) -> tuple[np.ndarray, ...]:
        cells, posts = self.cells, self.cells.counts.sum()
        inverse = self._axes / self._values @ self._axes.T
        y = self._within(y)
        slopes = inverse @ (self._design.T @ (y * cells.counts[:, None]))
        residuals = y - self._design @ slopes
        left = posts - len(self._values) - np.count_nonzero(self._sizes)
        unit, likeness = cells.counts @ residuals**2 / max(left, 1), cells.likeness(residuals)

        contrasts = np.eye(len(inverse)) if contrasts is None else contrasts
        scaled = contrasts / self._scales
        outside = np.linalg.norm(scaled - scaled @ self._axes @ self._axes.T, axis=1)
        is_known = (outside < 1e-6 * np.linalg.norm(scaled, axis=1)) & ~contrasts[:, np.isinf(self._scales)].any(axis=1)
        is_known &= left > 0 and cells.n_clusters > 1
        found = [
            cells.variance(self._design @ row, residuals, unit, likeness, rarity(unit)) for row in scaled @ inverse
        ]
        independent, clustered, guarded, clusters = map(np.vstack, zip(*found, strict=True))
        correction = cells.n_clusters / max(cells.n_clusters - 1, 1) * (posts - 1) / max(left, 1)
        freedom = np.minimum(clusters + _SPARE_FREEDOM, max(min(cells.n_clusters - 1, left), 1))
        results = (
            scaled @ slopes,
            np.maximum(guarded, correction * clustered),
            freedom,
            np.sqrt(correction * clustered),
            independent,
        )
        return tuple(np.where(is_known[:, None], result, np.nan) for result in results)

    def _within(self, values: np.ndarray) -> np.ndarray:
        sums = sum_by_label(values * self.cells.counts[:, None], self._strata)
        return values - (sums / np.maximum(self._sizes, 1))[self._strata]


def adjusted(p: np.ndarray) -> np.ndarray:
    """Benjamini and Hochberg's, over all that are not NaN."""
    result, known = np.array(p, float), ~np.isnan(p)
    order = np.argsort(-p[known], kind="stable")
    ranked = np.minimum.accumulate(p[known][order] * len(order) / np.arange(len(order), 0, -1))
    result[known] = np.minimum(ranked, 1)[np.argsort(order)]
    return result
