"""Topic shares of posts under fixed topics."""

from __future__ import annotations

import numpy as np
from numba import njit
from scipy import sparse

from topiclab.kernels.threads import in_blocks

_MOST_ROUNDS = 50


def fold_in(
    counts: sparse.csr_array, topic_word: np.ndarray, alpha: float | np.ndarray, word_weights: np.ndarray | None = None
) -> np.ndarray:
    """θ, (D, K), for (D, V) counts: the fixed point of θ_k ∝ α_k + Σ_w c_w · θ_k φ_kw / Σ_j θ_j φ_jw.

    Nothing is random, so a post has the same shares alone as in any batch. `alpha` is a number or (D, K).
    """
    if topic_word.shape[1:] != counts.shape[1:]:  # the kernel checks no bounds
        raise ValueError(f"Topics of shape {topic_word.shape} do not fit these words.")
    by_word = np.ascontiguousarray(topic_word.T, np.float32)
    amounts = (counts.data if word_weights is None else counts.data * word_weights[counts.indices]).astype(np.float32)
    shares = np.empty((counts.shape[0], len(topic_word)), np.float32)
    shares[:] = alpha
    starts, words = counts.indptr.astype(np.int64), counts.indices.astype(np.uint32)
    in_blocks(lambda posts: _fold_in(starts[posts.start :], words, amounts, by_word, shares[posts]), len(shares))
    return shares


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _fold_in(starts: np.ndarray, words: np.ndarray, amounts: np.ndarray, by_word: np.ndarray, out: np.ndarray) -> None:
    """Each row of `out` holds the post's prior at first, and its shares afterwards."""
    n_topics = by_word.shape[1]
    shares, pull = np.empty(n_topics, np.float32), np.empty(n_topics, np.float32)
    for post in range(len(out)):
        mass = np.float32(0)
        for k in range(n_topics):
            mass += out[post, k]
        for k in range(n_topics):
            shares[k] = out[post, k] / mass
        for _ in range(_MOST_ROUNDS):
            pull[:] = 0
            for entry in range(starts[post], starts[post + 1]):
                word = words[entry]
                chance = np.float32(1e-30)
                for k in range(n_topics):
                    chance += shares[k] * by_word[word, k]
                scale = amounts[entry] / chance
                for k in range(n_topics):
                    pull[k] += scale * by_word[word, k]
            mass, change = np.float32(0), np.float32(0)
            for k in range(n_topics):
                pull[k] = out[post, k] + shares[k] * pull[k]
                mass += pull[k]
            for k in range(n_topics):
                change += abs(pull[k] / mass - shares[k])
                shares[k] = pull[k] / mass
            if change < 2e-3:
                break
        for k in range(n_topics):
            out[post, k] = shares[k]
