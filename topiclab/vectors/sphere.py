"""Unit vectors and their clusters."""

from __future__ import annotations

import numpy as np

from topiclab.kernels.nearest import TRIES, greatest_rows, spread_seeds
from topiclab.kernels.threads import in_blocks
from topiclab.result import sum_by_label

_SEEDING_POSTS = 4000


def unit(rows: np.ndarray) -> np.ndarray:
    """Rows of length 1; a row of zeros stays so."""
    return rows / np.maximum(np.sqrt(np.einsum("ij,ij->i", rows, rows)), 1e-12)[:, None]


def centres_of(vectors: np.ndarray, labels: np.ndarray, n_labels: int) -> np.ndarray:
    return unit(sum_by_label(vectors, labels, n_labels))


def nearest_centre(vectors: np.ndarray, centres: np.ndarray) -> np.ndarray:
    return np.concatenate(in_blocks(lambda rows: greatest_rows(centres @ vectors[rows].T), len(vectors)))


def kmeans(vectors: np.ndarray, clusters: int, rng: np.random.Generator, rounds: int = 6) -> np.ndarray:
    """Labels from spherical k-means with greedy k-means++ seeds. Some clusters may be empty."""
    sample = vectors[rng.permutation(len(vectors))[: max(_SEEDING_POSTS, 2 * clusters)]]
    labels = nearest_centre(vectors, sample[spread_seeds(sample, rng.random((clusters - 1, TRIES)))])
    for _ in range(rounds - 1):
        labels = nearest_centre(vectors, centres_of(vectors, labels, clusters))
    return labels


def cosines_to_others(vectors: np.ndarray, labels: np.ndarray, sums: np.ndarray) -> np.ndarray:
    """(K, D): each vector's cosine to each label's sum, with itself taken out of its own."""
    squares = np.einsum("kj,kj->k", sums, sums)
    lengths, places = np.sqrt(np.maximum(squares, 1e-6)), (labels, np.arange(len(labels)))
    cosines, itself = (sums / lengths[:, None]) @ vectors.T, np.einsum("dj,dj->d", vectors, vectors)
    products = cosines[places] * lengths[labels]
    cosines[places] = (products - itself) / np.sqrt(np.maximum(squares[labels] - 2 * products + itself, 1e-3))
    return cosines


def separation(vectors: np.ndarray, labels: np.ndarray) -> float:
    """The simplified silhouette: how much nearer, by cosine, posts are to the rest of their label than to the next."""
    sums = sum_by_label(vectors, labels)

    def total(rows: slice) -> float:
        cosines = cosines_to_others(vectors[rows], labels[rows], sums)
        places = labels[rows], np.arange(cosines.shape[1])
        own, cosines[places] = np.maximum(1 - cosines[places], 0), -1
        other = np.maximum(1 - cosines.max(axis=0), 0)
        return float(((other - own) / np.maximum(np.maximum(own, other), 1e-6)).sum())

    return sum(in_blocks(total, len(vectors))) / len(vectors)
