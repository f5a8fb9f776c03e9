"""Joining the topics of a mixture, the two most alike first."""

from __future__ import annotations

import math

import numpy as np
from numba import njit


def merge_topics(
    topic_counts: np.ndarray, sizes: np.ndarray, vector_sums: np.ndarray, goal: int, *, beta: np.ndarray, kappa: float
) -> np.ndarray:
    """The new number, below `goal`, of each of K non-empty topics.

    Each step joins the pair that most raises, or least lowers, Fusion's joint log-likelihood: that of the (K, V) word
    counts and of the sizes, with θ and φ integrated out, plus κ · |sum of the posts' vectors|.
    """
    counts, sizes, sums = np.array(topic_counts, np.int32, order="C"), sizes.astype(float), vector_sums.astype(float)
    totals, owners = counts.sum(axis=1, dtype=float), np.arange(len(counts))
    # rising[offsets[w] + n] is log rise(β_w, n) plus a constant of the word's, for every n that the word can reach.
    reach = counts.sum(axis=0) + 1
    offsets = np.cumsum(reach) - reach
    steps = np.log(np.repeat(beta - offsets, reach) + np.arange(reach.sum()))
    rising, mass = np.cumsum(steps) - steps, float(beta.sum())
    gains = np.full((len(counts), len(counts)), -np.inf)

    def weigh(topic: int, others: np.ndarray) -> None:
        held = np.flatnonzero(counts[topic])
        gain = _word_gains(topic, others, held, counts, totals, sizes, rising, offsets, mass)
        own, theirs = sums[topic] @ sums[topic], np.einsum("ij,ij->i", sums, sums)[others]
        joined = np.maximum(own + 2 * (sums @ sums[topic])[others] + theirs, 0)
        gains[topic, others] = gains[others, topic] = gain + kappa * (joined**0.5 - own**0.5 - theirs**0.5)

    for topic in range(1, len(counts)):
        weigh(topic, np.arange(topic))
    for _ in range(len(counts) - goal):
        kept, gone = divmod(int(gains.argmax()), len(gains))
        for array in (counts, sizes, sums, totals):
            array[kept] += array[gone]
        owners[owners == gone] = kept
        gains[gone] = gains[:, gone] = -np.inf
        weigh(kept, np.flatnonzero(np.isfinite(gains[kept])))
    return np.unique(owners, return_inverse=True)[1]


@njit(cache=True, nogil=True, fastmath=True)
def _word_gains(
    a: int,
    others: np.ndarray,
    held: np.ndarray,
    counts: np.ndarray,
    totals: np.ndarray,
    sizes: np.ndarray,
    rising: np.ndarray,
    offsets: np.ndarray,
    mass: float,
) -> np.ndarray:
    """The gain in log p(words, topics) from joining topic a, which holds the words `held`, with each of the others."""
    gains = np.empty(len(others))
    for place, b in enumerate(others):
        gain = math.lgamma(totals[a] + mass) + math.lgamma(totals[b] + mass)
        gain -= math.lgamma(totals[a] + totals[b] + mass) + math.lgamma(mass)
        gain += math.lgamma(sizes[a] + sizes[b]) - math.lgamma(sizes[a]) - math.lgamma(sizes[b])
        for entry in range(len(held)):
            word = np.uint64(held[entry])
            start, in_a, in_b = np.uint64(offsets[word]), np.uint64(counts[a, word]), np.uint64(counts[b, word])
            gain += rising[start + in_a + in_b] - rising[start + in_a] - rising[start + in_b] + rising[start]
        gains[place] = gain
    return gains
