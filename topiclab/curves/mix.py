"""Holding constant who posts. An account that joins changes the pooled shares, though nobody changed the subject."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from topiclab.dataset import Dataset
from topiclab.errors import InputError
from topiclab.result import sum_by_label

POOLED, AUTHORS, GROUPS = "pooled", "authors", "groups"
_LEAST_KEPT = {AUTHORS: 0.4, GROUPS: 0.2}
"""Of the posts' say about time. With less, too few post in more than one period."""
_MOST_PERIODS = 4000


@dataclass(frozen=True, eq=False)
class Mix:
    """How many posts each stratum has in each of P periods, none of them empty."""

    within: str
    strata: np.ndarray
    """(rows of the dataset,): each post's author or group, from 0."""
    posts: sparse.csr_array
    """(strata, P)."""

    @classmethod
    def of(cls, dataset: Dataset, periods: np.ndarray, within: str = POOLED) -> Mix:
        """`periods` has each post's, or −1."""
        strata = np.zeros(len(dataset), int)
        if within != POOLED:
            strata = dataset.authors + 1 if within == AUTHORS else pd.factorize(dataset.groups)[0]
        counted = periods >= 0
        return cls(within, strata, sparse.csr_array((np.ones(counted.sum()), (strata[counted], periods[counted]))))

    @cached_property
    def totals(self) -> np.ndarray:
        return self.posts.sum(axis=0)

    @cached_property
    def spread(self) -> sparse.csr_array:
        """(strata, P): the part of each stratum's posts that is in each period."""
        return sparse.diags_array(1 / self._sizes) @ self.posts

    @property
    def say(self) -> float:
        """The posts that can be held against others of their stratum in another period."""
        return float(self.totals.sum() - self.posts.multiply(self.spread).sum())

    @property
    def is_linked(self) -> np.ndarray:
        """(P,): whether anyone who posts in the period posts in another too."""
        return np.bincount(self._stretches)[self._stretches] > 1

    def weights(self, shape: np.ndarray) -> np.ndarray:
        """(P,): the slope on `shape` within strata, over all posts, is the sum of the periods' levels times these."""
        weights = self.totals * shape - self.posts.T @ (self.spread @ shape)
        return weights / max(weights @ shape, 1e-9)

    def centred(self, values: np.ndarray) -> np.ndarray:
        """(P, columns), less their mean over each stretch of periods that strata link."""
        sizes = np.bincount(self._stretches, self.totals)[:, None]
        return values - (sum_by_label(values * self.totals[:, None], self._stretches) / sizes)[self._stretches]

    def weighted(self, weights: np.ndarray) -> Mix:
        """With each period's posts counting so many times."""
        return Mix(self.within, self.strata, self.posts @ sparse.diags_array(weights))

    def fit(self, by_stratum: np.ndarray, by_period: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """a and the centred b of y = a[stratum] + b[period] by least squares, from the sums of y (…, categories)."""
        means = by_stratum / self._sizes[:, None]
        surplus = by_period - self.posts.T @ means
        levels = surplus / self.totals[:, None] if self.within == POOLED else self._inverse @ surplus
        return means - self.spread @ levels, levels

    @property
    def inexactness(self) -> np.ndarray:
        """(P,): the variance of b, as a multiple of that of the period's plain mean."""
        return np.ones(len(self.totals)) if self.within == POOLED else self._inverse.diagonal() * self.totals

    @cached_property
    def _inverse(self) -> np.ndarray:
        if len(self.totals) > _MOST_PERIODS:
            raise InputError(
                "{periods:,} periods have posts, and the limit is {limit}. Choose a longer period."
            ).format(periods=len(self.totals), limit=_MOST_PERIODS)
        sizes = np.bincount(self._stretches, self.totals)[self._stretches]
        centring = np.outer(self.totals, self.totals / sizes) * (self._stretches[:, None] == self._stretches)
        return np.linalg.inv(np.diag(self.totals) - self._links.toarray() + centring)

    @cached_property
    def _sizes(self) -> np.ndarray:
        return np.maximum(self.posts.sum(axis=1), 1e-9)

    @cached_property
    def _links(self) -> sparse.csr_array:
        return self.posts.T @ self.spread

    @cached_property
    def _stretches(self) -> np.ndarray:
        return connected_components(self._links, directed=False)[1]


def what_to_hold(dataset: Dataset, periods: np.ndarray) -> str:
    """Authors, else groups, if enough of them post in more than one period."""
    pooled = Mix.of(dataset, periods).say
    for within, column in ((AUTHORS, dataset.author_column), (GROUPS, dataset.group_column)):
        if column and column != dataset.text_column:
            mix = Mix.of(dataset, periods, within)
            if np.count_nonzero(mix.posts.sum(axis=1)) > 1 and mix.say > _LEAST_KEPT[within] * pooled:
                return within
    return POOLED
