"""The steps of k-means that numpy does slowly, because they are many and small."""

import numpy as np
from numba import njit

TRIES = 4


@njit(cache=True, nogil=True)
def greatest_rows(scores: np.ndarray) -> np.ndarray:
    """`scores.argmax(axis=0)`."""
    greatest, rows = scores[0].copy(), np.zeros(scores.shape[1], np.int32)
    for row in range(1, len(scores)):
        for column in range(len(rows)):
            rows[column] = row if scores[row, column] > greatest[column] else rows[column]
            greatest[column] = max(greatest[column], scores[row, column])
    return rows.astype(np.int64)


@njit(cache=True, nogil=True, fastmath=True)
def spread_seeds(vectors: np.ndarray, draws: np.ndarray) -> np.ndarray:
    """Greedy k-means++: the first unit vector, and another for each row of `TRIES` uniform draws."""
    seeds, tries = np.zeros(len(draws) + 1, np.int64), np.zeros(TRIES, np.int64)
    distances, after = np.full(len(vectors), 4, np.float32), np.empty((TRIES, len(vectors)), np.float32)
    for seed in range(len(seeds)):
        if seed:
            running = np.cumsum(distances.astype(np.float64))
            tries = np.minimum(np.searchsorted(running, draws[seed - 1] * running[-1]), len(vectors) - 1)
        tried = vectors[tries]
        for post in range(len(vectors)):
            a = b = c = d = np.float32(1)
            for axis in range(vectors.shape[1]):
                value = vectors[post, axis]
                a, b = a - value * tried[0, axis], b - value * tried[1, axis]
                c, d = c - value * tried[2, axis], d - value * tried[3, axis]
            after[0, post], after[1, post], after[2, post], after[3, post] = a, b, c, d
        best, least = 0, np.float32(0)
        for one in range(TRIES):
            total = np.float32(0)
            for post in range(len(vectors)):
                after[one, post] = min(max(after[one, post], np.float32(0)), distances[post])
                total += after[one, post]
            if not one or total < least:
                best, least = one, total
        seeds[seed] = tries[best]
        for post in range(len(vectors)):
            distances[post] = after[best, post]
    return seeds
