"""Shares corrected by people's answers for a random sample: prediction-powered inference with power tuning.

With f a post's chances, y people's answer, and n of N posts checked,

    share = λ · mean(f over all posts) + mean(y − λ · f over the checked posts)
    variance = var(y) / N + (1/n − 1/N) · var(y − λ · f)

One λ serves all categories, so that shares sum to 1. docs/methods.md explains the bins that borrow.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from topiclab.language.message import Message
from topiclab.result import sum_by_label

UNCHECKED, CHECKED, BORROWED = Message("unchecked"), Message("checked"), Message("borrowed")
FEWEST_CHECKS = 30
"""Fewer correct nothing, and a bin with fewer borrows."""
_UNSEEN_ERRORS = 0.5
"""Added to each category's squared errors, since a sample can miss all the errors of a rare one."""
_LEAST_EXPLAINED = 0.15
_STRETCHES = np.linspace(0, 1.4, 25)[:, None, None]
"""γ as a part of 1/R² − 1. They go beyond 1, since R² is a mean over categories and the checks only estimate it."""
_SPREADS = np.geomspace(0.003, 0.3, 15)[None, :, None]
_MOST_APART, _HALF_APART = 0.07, 0.2
"""What t gains in a bin that is quite unlike the others, and the distance at which it gains half of that."""


@dataclass(frozen=True, eq=False)
class Evidence:
    """What people said about labels that a scorer guessed. The arrays have a place for every row of the dataset."""

    guesses: np.ndarray
    """The scorer's category, made without the post's own answer; −1 for a post that is in no share."""
    answers: np.ndarray
    """People's category, or −1."""
    sample: np.ndarray = field(default_factory=lambda: np.zeros(0, int))
    """The rows of those answers that are a simple random sample of the posts."""
    chances: np.ndarray | None = None
    """(rows, categories), each made without the post's own answer."""
    merging: np.ndarray | None = None
    """If the labels are coarser than all these, the label of each category: the polarity of each emotion."""
    examples: int = 0
    """The answers from which the guesses were learned; 0 if they are just a scorer's."""
    has_scorer: bool = True
    """Without one, the guesses know no more than their examples."""
    cannot_tell: int = 0
    notes: tuple[str, ...] = ()
    """Why some answers correct nothing, and what is trusted meanwhile, as sentences for the user."""

    @property
    def corrects(self) -> bool:
        return self.chances is not None and len(self.sample) >= max(min(FEWEST_CHECKS, self.posts), 1)

    @cached_property
    def posts(self) -> int:
        return int(np.count_nonzero(self.guesses >= 0))

    def as_labels(self, categories: np.ndarray) -> np.ndarray:
        return categories if self.merging is None else np.append(self.merging, -1)[categories]


class Estimate(NamedTuple):
    share: np.ndarray
    """(bins, labels)."""
    size: np.ndarray
    """(bins, labels): a sample of this many posts, all read by people, would be as exact."""
    basis: np.ndarray
    """(bins,)."""


class _Sums(NamedTuple):
    """For each bin. The last holds the posts that are in no other."""

    posts: np.ndarray
    checks: np.ndarray
    """(bins, 1), as is `posts`."""
    fitted: np.ndarray
    """(bins, categories): the mean of λ · f, with the overall correction."""
    errors: np.ndarray
    """(bins, categories): the mean of y less that, over the checked posts."""


def estimate(evidence: Evidence, bin_of_post: np.ndarray, n_bins: int, more_checks: int = 0) -> Estimate:
    """For evidence that corrects. With `more_checks`, the sizes are those to expect after so many more."""
    assert evidence.chances is not None
    rows, sample, kinds = np.flatnonzero(evidence.guesses >= 0), evidence.sample, evidence.chances.shape[1]
    bins = np.where(bin_of_post >= 0, bin_of_post, n_bins)
    y, f = np.eye(kinds)[evidence.answers[sample]], evidence.chances[sample].astype(float)
    power = _power(y, f)
    correction = (y - power * f).mean(axis=0)
    errors = y - power * f - correction
    posts, checks = (np.bincount(bins[some], minlength=n_bins + 1)[:, None] for some in (rows, sample))
    sums = _Sums(
        posts,
        checks,
        power * _means(evidence.chances[rows].astype(float), bins[rows], posts) + correction,
        _means(errors, bins[sample], checks),
    )
    merging = np.eye(kinds) if evidence.merging is None else np.eye(evidence.merging.max() + 1)[evidence.merging]
    is_own = checks >= np.minimum(FEWEST_CHECKS, posts)
    borrowed, spread, lean = _borrowed(sums, y, errors)
    share = np.where(is_own, sums.fitted + sums.errors, borrowed).round(12).clip(0)
    share = share / np.where(posts > 0, share.sum(axis=1, keepdims=True), np.nan) @ merging

    # The errors' variance is taken as a part of that of the answers, so that it follows a share as it nears 0 or 1.
    errors, inside = errors @ merging, (errors - sums.errors[bins[sample]]) @ merging
    own_part = _part_left(_means(inside**2, bins[sample], checks), share, checks)
    part = _part_left((errors**2).mean(axis=0), np.nansum(posts * share, axis=0) / len(rows), len(sample))
    checks = np.minimum(checks + more_checks * posts / len(rows), posts)
    lent = part * (1 / checks.sum() + spread) + (lean @ merging) ** 2 / _variance(share, len(sample))
    with np.errstate(divide="ignore", invalid="ignore"):
        unread = 1 - checks / posts
        size = 1 / (1 / posts + np.where(is_own, unread * own_part / checks, unread**2 * lent))
    basis = np.array([BORROWED, CHECKED], object)[(is_own & (posts > 0))[:, 0].astype(int)]
    return Estimate(share[:-1], size[:-1], basis[:-1])


def _power(y: np.ndarray, f: np.ndarray) -> float:
    """The λ in 0 to 1 that makes the variances' sum least."""
    centred = f - f.mean(axis=0)
    return float(np.clip(np.sum(y * centred) / max(np.sum(centred**2), 1e-9), 0, 1))


def _means(values: np.ndarray, bins: np.ndarray, counts: np.ndarray) -> np.ndarray:
    return sum_by_label(values, bins, len(counts)) / np.maximum(counts, 1)


def _variance(share: np.ndarray, checks: np.ndarray | int) -> np.ndarray:
    return share * (1 - share) + _UNSEEN_ERRORS / np.maximum(checks, 1)


def _part_left(squared_error: np.ndarray, share: np.ndarray, checks: np.ndarray | int) -> np.ndarray:
    return np.minimum((squared_error + _UNSEEN_ERRORS / np.maximum(checks, 1)) / _variance(share, checks), 1)


def _borrowed(sums: _Sums, y: np.ndarray, errors: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each bin's shares from all the checks; what is left of its t; and the standard error of its γ · d_b.

        share of bin b = fitted_b + γ · d_b + u_b,    var(u_b) = t · var(error)

    d_b is how far the bin's chances lie from all posts', beyond chance. Chances are shrunk towards the overall shares,
    so if bins differ only in their mix of categories, γ is 1/R² − 1; if only in their subjects, it is 0. γ and t are
    averaged over their ranges by how well they explain the checked posts' errors.
    """
    posts, left = np.maximum(sums.posts, 1), errors.var(axis=0).sum() + 1e-9
    explained = max(y.var(axis=0).sum() - left, 1e-3)
    gaps = sums.fitted - np.average(sums.fitted, axis=0, weights=sums.posts[:, 0])
    distance = (gaps**2).sum(axis=1, keepdims=True) / explained
    gaps = gaps * np.clip(1 - 1 / np.maximum(posts * distance, 1e-9), 0, 1)
    stretches = _STRETCHES * min(left / explained, 1 / _LEAST_EXPLAINED - 1)

    seen = sums.checks[:, 0] > 0
    e, d, expected = sums.errors[seen], gaps[seen], _SPREADS + 1 / sums.checks[seen, 0]
    misfit = (e**2).sum(axis=1) - 2 * stretches * (e * d).sum(axis=1) + stretches**2 * (d**2).sum(axis=1)
    freedom = max(left**2 / (np.sum(np.cov(errors.T, ddof=0) ** 2) + 1e-18), 1)  # Satterthwaite's
    fits = -freedom / 2 * (np.log(expected) + misfit / left / expected).sum(axis=2, keepdims=True)
    weights = np.exp(fits - fits.max())
    weights /= weights.sum()
    (stretch, stretch_error), (spread, spread_error) = (_moments(grid, weights) for grid in (stretches, _SPREADS))
    beyond_chance = np.maximum(distance - 1 / posts, 0)
    unlike = beyond_chance / (beyond_chance + _HALF_APART)
    spreads = spread + _MOST_APART * unlike

    # The part of a bin's shift that is borrowed. Its own checks give the rest.
    lent = 1 / (1 + sums.checks * spreads)
    shift = sums.errors + (1 - sums.checks / posts) * lent * (stretch * gaps - sums.errors)
    # t itself is uncertain. And in a bin of one subject the chances hardly differ, so they explain little there.
    doubt = lent * (spreads + spread_error / 2) * (1 + unlike * min(explained / left, 4))
    return sums.fitted + shift, doubt, lent * stretch_error * gaps


def _moments(grid: np.ndarray, weights: np.ndarray) -> tuple[float, float]:
    mean = float(np.sum(weights * grid))
    return mean, float(np.sqrt(np.sum(weights * (grid - mean) ** 2)))
