"""Non-negative least squares for many posts against the same topics."""

from __future__ import annotations

import numpy as np
from numba import njit
from scipy import sparse

from topiclab.kernels.threads import in_blocks

_MOST_ROUNDS = 200


def non_negative_loadings(posts: sparse.csr_array, topics: np.ndarray) -> np.ndarray:
    """(D, K): for each row x of `posts`, the w ≥ 0 that brings w · `topics` closest to x. No topic may be all 0.

    scikit-learn's `transform` stops when the whole batch has settled, so its answer for a post depends on the others.
    """
    by_word = np.ascontiguousarray(topics.T, np.float64)
    gram = by_word.T @ by_word
    loadings = np.zeros((posts.shape[0], len(topics)), np.float32)
    in_blocks(lambda block: _descend(posts[block] @ by_word, gram, loadings[block]), len(loadings))
    return loadings


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _descend(pulls: np.ndarray, gram: np.ndarray, out: np.ndarray) -> None:
    """Coordinate descent from 0. A row of `pulls` starts as H·x and is kept equal to H·x − H·Hᵀ·w."""
    n_topics = len(gram)
    for post in range(len(out)):
        pull, loadings = pulls[post], np.zeros(n_topics)
        for _ in range(_MOST_ROUNDS):
            moved = 0.0
            for k in range(n_topics):
                step = max(pull[k] / gram[k, k], -loadings[k])
                if step != 0:
                    loadings[k] += step
                    moved += abs(step)
                    for other in range(n_topics):
                        pull[other] -= step * gram[k, other]
            if moved <= 1e-6 * loadings.sum():
                break
        for k in range(n_topics):
            out[post, k] = loadings[k]
