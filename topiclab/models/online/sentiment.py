"""PSOLDA's sentiment of a topic, S, and the contribution factor c that follows from its changes."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

SCORED_WORDS = 15
MOST_NEAREST = 10


class Evidence(NamedTuple):
    """What S is made from, for T topics."""

    words: np.ndarray
    """int32, (T, 15): each topic's top words."""
    chances: np.ndarray
    """float32, (T, 15): their φ; 0 where the topic has no more words."""
    nearest: np.ndarray
    """int32, (T, 15, 10 or 0): each word's nearest words, nearest first."""
    cosines: np.ndarray
    """float32, the same shape."""


def sentiment(evidence: Evidence, polarity: np.ndarray, dictionary_weight: float, nearest: int) -> np.ndarray:
    """S, (T,): w_h · Σ φ_i·x_i over a topic's listed words, plus Σ φ_i·mean_j(sim_ij·x_j) over the others.

    w_h is `dictionary_weight`, and j runs over the n_w = `nearest` nearest words.
    """
    own = polarity[evidence.words]
    listed = (evidence.chances * own).sum(axis=1, dtype=float)
    others = (evidence.chances * (own == 0) * _borrowed(evidence, polarity, nearest)).sum(axis=1, dtype=float)
    # Words that cancel out leave exactly 0, whatever the order of the sum.
    return (dictionary_weight * listed + others).round(8) + 0.0


def similarity_only(evidence: Evidence, polarity: np.ndarray, nearest: int) -> np.ndarray:
    """S with every word scored by its nearest words, listed or not."""
    return (evidence.chances * _borrowed(evidence, polarity, nearest)).sum(axis=1, dtype=float).round(8)


def contribution(now: np.ndarray, before: np.ndarray) -> float:
    """c = 1 − sigmoid(12 · (|n_pos − n'_pos| + |n_neg − n'_neg|) / K), from the K topics' S in two windows."""
    change = abs(int((now >= 0).sum() - (before >= 0).sum())) + abs(int((now < 0).sum() - (before < 0).sum()))
    return float(1 / (1 + np.exp(12 * change / len(now))))


def _borrowed(evidence: Evidence, polarity: np.ndarray, nearest: int) -> np.ndarray:
    votes = evidence.cosines[:, :, :nearest] * polarity[evidence.nearest[:, :, :nearest]]
    return votes.sum(axis=2, dtype=float) / max(nearest, 1)
