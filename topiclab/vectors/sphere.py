"""Unit vectors and their clusters."""

from __future__ import annotations

import numpy as np

from topiclab.kernels.threads import in_blocks
from topiclab.result import sum_by_label

_SEEDING_POSTS = 4000
_SEEDING_TRIES = 4


def unit(rows: np.ndarray) -> np.ndarray:
    """Rows of length 1; a row of zeros stays so."""
    return rows / np.maximum(np.sqrt(np.einsum("ij,ij->i", rows, rows)), 1e-12)[:, None]


def centres_of(vectors: np.ndarray, labels: np.ndarray, n_labels: int) -> np.ndarray:
    return unit(sum_by_label(vectors, labels, n_labels))


def nearest_centre(vectors: np.ndarray, centres: np.ndarray) -> np.ndarray:
    return np.concatenate(in_blocks(lambda rows: (vectors[rows] @ centres.T).argmax(axis=1), len(vectors)))


def kmeans(vectors: np.ndarray, clusters: int, rng: np.random.Generator, rounds: int = 6) -> np.ndarray:
    """Labels from spherical k-means with greedy k-means++ seeds. Some clusters may be empty."""
    sample = vectors[rng.permutation(len(vectors))[: max(_SEEDING_POSTS, 2 * clusters)]]
    seeds, distances = [0], np.maximum(1 - sample @ sample[0], 0)
    for _ in range(clusters - 1):
        running = np.cumsum(distances, dtype=float)
        tries = np.minimum(np.searchsorted(running, rng.random(_SEEDING_TRIES) * running[-1]), len(sample) - 1)
        after = np.minimum(distances, np.maximum(1 - sample[tries] @ sample.T, 0))
        best = after.sum(axis=1).argmin()
        seeds.append(tries[best])
        distances = after[best]
    labels = nearest_centre(vectors, sample[seeds])
    for _ in range(rounds - 1):
        labels = nearest_centre(vectors, centres_of(vectors, labels, clusters))
    return labels


def separation(vectors: np.ndarray, labels: np.ndarray, centres: np.ndarray) -> float:
    """The simplified silhouette: how much nearer, by cosine, posts are to their own centre than to the next."""

    def total(rows: slice) -> float:
        distances = np.maximum(1 - vectors[rows] @ centres.T, 0)
        places = np.arange(len(distances)), labels[rows]
        own = distances[places]
        distances[places] = 2
        other = distances.min(axis=1)
        return float(((other - own) / np.maximum(np.maximum(own, other), 1e-6)).sum())

    return sum(in_blocks(total, len(vectors))) / len(vectors)
