"""One-to-one matching of two sets of topics over the same vocabulary."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np


class Matching(NamedTuple):
    """Topic `first[i]` of one set is paired with topic `second[i]` of the other. `first` ascends."""

    first: np.ndarray
    second: np.ndarray
    similarity: np.ndarray


def topic_similarity(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """(K, L): the Bhattacharyya coefficient Σ_w √(p_w · q_w) of the rows of (K, V) and (L, V) word weights.

    It is 1 for equal distributions and 0 for those that share no word. Unlike the cosine, it is not decided by
    a topic's one or two commonest words. Rows need not sum to 1; a row of zeros is like nothing.
    """

    def roots(weights: np.ndarray) -> np.ndarray:
        totals = weights.sum(axis=1, keepdims=True, dtype=np.float64)
        return np.sqrt(weights / np.where(totals > 0, totals, 1))

    return np.minimum(roots(first) @ roots(second).T, 1)


def best_pairs(similarity: np.ndarray, least: float = 0.0) -> Matching:
    """The pairs of greatest total similarity, using no pair less similar than `least` and no topic twice."""
    from scipy.optimize import linear_sum_assignment

    first, second = linear_sum_assignment(np.where(similarity >= least, similarity, 0), maximize=True)
    kept = similarity[first, second] >= least
    return Matching(first[kept], second[kept], similarity[first, second][kept])
