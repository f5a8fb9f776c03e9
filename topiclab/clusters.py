"""Posts are not independent: an author keeps to her subjects, and a copy says nothing new. docs/methods.md"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from topiclab.result import sum_by_label

FEWEST_AUTHORS = 5
"""Fewer are the people who are studied, and no sample of people."""
_FLOOD = 5
_DOUBT = 20
"""A clustered variance that rests on this many expected clusters of a category is trusted by half."""
_BLOCK = 2**22


@dataclass(frozen=True, eq=False)
class Clusters:
    """The arrays have a place for each row of the dataset."""

    authors: np.ndarray
    """A number from 0, or −1."""
    originals: np.ndarray
    """The row of the first post that it is a copy of, or its own."""

    def without_authors(self) -> Clusters:
        """For comparing the authors themselves."""
        return Clusters(np.full(len(self.authors), -1), self.originals)

    def for_comparing(self, bins: np.ndarray) -> Clusters:
        """Without authors if each bin is one author's. −1 is no bin."""
        known = (bins >= 0) & (self.authors >= 0)
        some_author = np.zeros(bins.max(initial=0) + 1, int)
        some_author[bins[known]] = self.authors[known]
        return self.without_authors() if (some_author[bins[known]] == self.authors[known]).all() else self

    @property
    def has_authors(self) -> bool:
        return self.authors.max(initial=-1) + 1 >= FEWEST_AUTHORS

    @cached_property
    def of_post(self) -> np.ndarray:
        """A copy is in the cluster of its original, unless it is one of a few and its own author wrote more."""
        rows = np.arange(len(self.authors))
        own = np.where((self.authors >= 0) & self.has_authors, self.authors, self.authors.max(initial=0) + 1 + rows)
        follows = np.bincount(self.originals)[self.originals] >= np.minimum(_FLOOD, np.bincount(own)[own])
        return own[np.where(follows, self.originals, rows)]


class Variance(NamedTuple):
    """Each is (bins, categories)."""

    independent: np.ndarray
    """If every post were."""
    clustered: np.ndarray
    """Σ (a cluster's sum of weight · residual)², with no correction."""
    guarded: np.ndarray
    """What intervals use. The clustered one is too small where a few clusters weigh much, or a category is rare."""
    clusters: np.ndarray
    """The number of equal clusters that would be as exact."""


class Cells:
    """Posts counted together: those of one cluster that are alike in bin and keys, and lone posts that are alike."""

    def __init__(self, clusters: Clusters, bins: np.ndarray, n_bins: int, *keys: np.ndarray) -> None:
        """Posts of bin −1 are left out. The keys are all else that an estimate reads of a post."""
        rows = np.flatnonzero(bins >= 0)
        cluster = _numbered(bins[rows], clusters.of_post[rows])
        copies = _numbered(cluster, clusters.originals[rows])
        is_lone, repeats = np.bincount(cluster)[cluster] == 1, np.bincount(copies)[copies]
        shared = np.where(is_lone, -1, cluster), np.where(repeats > 1, copies, -1)
        cell = _numbered(bins[rows], *shared, *(key[rows] for key in keys))
        firsts = np.flatnonzero(_is_first(cell))
        self.posts, self.counts = rows[firsts], np.bincount(cell).astype(float)
        """A row of the dataset that stands for each cell, and the number of its posts."""
        self.bins, self.n_bins, self.n_clusters = bins[self.posts], n_bins, int(cluster.max(initial=-1)) + 1
        self._is_lone, self._repeats = is_lone[firsts], repeats[firsts]
        self._cluster, self._copies = _numbered(cluster[firsts]), _numbered(copies[firsts])
        self._leaders = np.flatnonzero(_is_first(self._cluster))

    def blocks(self, n_categories: int) -> list[np.ndarray]:
        """The categories, in parts whose residuals fit in memory."""
        parts = np.clip(len(self.posts) * n_categories // _BLOCK, 1, n_categories)
        return np.array_split(np.arange(n_categories), parts)

    def likeness(self, residuals: np.ndarray) -> np.ndarray:
        """The correlation of the residuals (cells, categories) of two posts of a cluster that are not copies.

        Each cluster has the same say. No category is below all together, since its keenest author may be missing.
        """
        distinct = self.counts / self._repeats * ~self._is_lone
        sizes = np.bincount(self._cluster, distinct)
        say, squares = (sizes > 1.5) / np.maximum(sizes, 1) ** 2, residuals**2
        shared = say @ self._sums(distinct, residuals) ** 2 - say[self._cluster] * distinct @ squares
        spread = (say * (sizes - 1))[self._cluster] * distinct @ squares + 1e-12
        return np.maximum(shared / spread, shared.sum() / spread.sum()).clip(0, 1)

    def variance(
        self, weights: np.ndarray, residuals: np.ndarray, unit: np.ndarray, likeness: np.ndarray, rarity: np.ndarray
    ) -> Variance:
        """Of Σ weight · y over the posts of each bin. `unit` is the variance of one post's y.

        guarded = V + κ · max(M − V, 0). V divides each cluster's square by 1 − its leverage. M is Moulton's: what
        follows from `likeness`, and from copies being the same. κ falls from 1 to 0 as V rests on more clusters, of
        which a category can expect the part `rarity`.
        """
        is_lone, summed = self._is_lone[self._leaders], self.counts * weights
        own = np.bincount(self._cluster, summed * weights)
        total = self._by_bin(own[:, None])
        leverage = ~is_lone * own / np.maximum(total[self.bins[self._leaders], 0], 1e-300)
        squares = self._sums(np.where(self._is_lone, np.sqrt(self.counts) * weights, summed), residuals) ** 2
        corrected = self._by_bin(squares / np.maximum(1 - leverage, 0.01)[:, None])

        of_sets = np.where(self._repeats > 1, np.bincount(self._copies, summed)[self._copies], weights)
        sure = np.maximum(np.bincount(self._cluster, summed * of_sets), own)
        likely = ~is_lone * np.maximum(np.bincount(self._cluster, summed) ** 2 - sure, 0)
        powers = likeness ** np.arange(3)[:, None]
        implied = self._by_bin(np.column_stack([sure, likely])) @ powers[:2]
        each = sure / np.where(is_lone, self.counts[self._leaders], 1)
        implied_squares = self._by_bin(np.column_stack([sure * each, 2 * sure * likely, likely**2])) @ powers
        clusters = implied**2 / np.maximum(implied_squares, 1e-300)
        guarded = corrected + _DOUBT / (_DOUBT + clusters * rarity) * np.maximum(unit * implied - corrected, 0)
        return Variance(unit * total, self._by_bin(squares), guarded, clusters)

    def _sums(self, weights: np.ndarray, values: np.ndarray) -> np.ndarray:
        places = self._cluster, np.arange(len(weights) + 1)
        return sparse.csc_array((weights, *places), (len(self._leaders), len(weights))) @ values

    def _by_bin(self, of_clusters: np.ndarray) -> np.ndarray:
        return sum_by_label(of_clusters, self.bins[self._leaders], self.n_bins)


def design_effects(clusters: Clusters, labels: np.ndarray, bins: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """(bins, categories), as `shares` is: how many times the variance of independent posts each share has."""
    cells, effects = Cells(clusters, bins, len(shares), labels), np.ones(shares.shape)
    if cells.n_clusters == cells.counts.sum():
        return effects
    weights = 1 / np.bincount(cells.bins, cells.counts)[cells.bins]
    for block in cells.blocks(shares.shape[1]):
        own = np.nan_to_num(shares[:, block]).clip(1e-9, 1 - 1e-9)
        residuals, unit = (labels[cells.posts, None] == block) - own[cells.bins], own * (1 - own)
        found = cells.variance(weights, residuals, unit, cells.likeness(residuals), unit)
        effects[:, block] = np.maximum(found.guarded / np.maximum(found.independent, 1e-300), 1)
    return effects


def _numbered(*keys: np.ndarray) -> np.ndarray:
    """A number for each combination, counting up in the order in which they first occur."""
    numbers = np.zeros(len(keys[0]), np.int64)
    for key in keys:
        is_small = key.dtype.kind == "i" and key.min(initial=0) >= -1 and key.max(initial=0) < 2**30
        codes = key.astype(np.int64) + 1 if is_small else pd.factorize(key, use_na_sentinel=False)[0]
        if numbers.max(initial=0) >= 2**32:  # Hashing is slow, so it waits until the numbers might overflow.
            numbers = pd.factorize(numbers)[0]
        numbers = numbers * (int(codes.max(initial=0)) + 1) + codes
    return pd.factorize(numbers)[0]


def _is_first(numbers: np.ndarray) -> np.ndarray:
    """For numbers from `_numbered`."""
    return numbers > np.maximum.accumulate(np.append(-1, numbers))[:-1]
