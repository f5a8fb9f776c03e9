"""Means and differences of (items, judges) scores with gaps, with 95% intervals."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy.special import stdtr, stdtrit

from topiclab.features.judging.ratings import answered, mean_of_answered, ratio


class Estimate(NamedTuple):
    value: float
    low: float = np.nan
    high: float = np.nan
    p: float = np.nan
    """Two-sided, against a true value of 0."""

    def columns(self, name: str, prefix: str = "") -> dict[str, float]:
        return {name: self.value, f"{prefix}low": self.low, f"{prefix}high": self.high}


def estimate(value: float | np.ndarray, *samples: np.ndarray, within: tuple[float, float] = (0, 1)) -> Estimate:
    """Student's interval, where the variance of `value` is the sum of those of the samples' means (Welch).

    There is none if a sample has a single member, or if nothing varies.
    """
    samples = tuple(sample[~np.isnan(sample)] for sample in samples)
    if min(map(len, samples)) < 2:
        return Estimate(float(value))
    variances = np.array([sample.var(ddof=1) / len(sample) for sample in samples])
    error = np.sqrt(variances.sum())
    if error < 1e-9:
        return Estimate(float(value))
    freedom = variances.sum() ** 2 / np.sum(variances**2 / [len(sample) - 1 for sample in samples])
    low, high = np.clip(value + stdtrit(freedom, [0.025, 0.975]) * error, *within)
    return Estimate(float(value), float(low), float(high), float(2 * stdtr(freedom, -np.abs(value) / error)))


def overall(scores: np.ndarray, pooled: bool = False) -> Estimate:
    """The mean over items of their means over judges, or if `pooled` that of all scores.

    Both items and judges count as samples.
    """
    by_item, by_judge = _margins(scores, pooled)
    return estimate(mean_of_answered(by_item), by_item, by_judge)


def paired_difference(first: np.ndarray, second: np.ndarray, pooled: bool = False) -> dict[str, float]:
    """First less second, among the judges who scored both, so that a judge's leniency cancels."""
    both = (answered(first, 0) > 0) & (answered(second, 0) > 0)
    first_items, first_judges = _margins(first[:, both], pooled)
    second_items, second_judges = _margins(second[:, both], pooled)
    difference = mean_of_answered(first_items) - mean_of_answered(second_items)
    by_judge = first_judges - second_judges
    found = estimate(difference, by_judge, first_items, second_items, within=(-1, 1))
    return {
        **found.columns("difference"),
        "p": found.p,
        "p_these_topics": estimate(difference, by_judge).p,
        "judges": int(both.sum()),
        "first_ahead": int(np.sum(by_judge > 1e-9)),
        "second_ahead": int(np.sum(by_judge < -1e-9)),
    }


def holm(p: np.ndarray) -> np.ndarray:
    """p-values corrected for their number."""
    order = np.argsort(p)[: answered(p)]
    corrected = np.full(len(p), np.nan)
    corrected[order] = np.minimum(np.maximum.accumulate(p[order] * np.arange(len(order), 0, -1)), 1)
    return corrected


def _margins(scores: np.ndarray, pooled: bool) -> tuple[np.ndarray, np.ndarray]:
    """Each item's mean, and each judge's, corrected for which items they have answered.

    If `pooled`, an item's distance from the mean of all scores is weighted by its number of them. Those values have
    that mean, and give its standard error as that of a ratio.
    """
    by_item = mean_of_answered(scores, 1)
    leniency = mean_of_answered(scores - by_item[:, None], 0)
    if pooled:
        mean, weights = mean_of_answered(scores), answered(scores, 1)
        by_item = mean + (by_item - mean) * ratio(weights * np.count_nonzero(weights), weights.sum())
    return by_item, mean_of_answered(by_item) + leniency
