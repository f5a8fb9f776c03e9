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


def cosines_to_others(vectors: np.ndarray, labels: np.ndarray, sums: np.ndarray) -> np.ndarray:
    """(D, K): each vector's cosine to each label's sum, with itself taken out of its own."""
    products, lengths = vectors @ sums.T, np.einsum("kj,kj->k", sums, sums)
    places, itself = (np.arange(len(labels)), labels), np.einsum("dj,dj->d", vectors, vectors)
    cosines = products / np.sqrt(np.maximum(lengths, 1e-6))
    without = np.maximum(lengths[labels] - 2 * products[places] + itself, 1e-3)
    cosines[places] = (products[places] - itself) / np.sqrt(without)
    return cosines


def separation(vectors: np.ndarray, labels: np.ndarray) -> float:
    """The simplified silhouette: how much nearer, by cosine, posts are to the rest of their label than to the next."""
    sums = sum_by_label(vectors, labels)

    def total(rows: slice) -> float:
        distances = np.maximum(1 - cosines_to_others(vectors[rows], labels[rows], sums), 0)
        places = np.arange(len(distances)), labels[rows]
        own = distances[places]
        distances[places] = 2
        other = distances.min(axis=1)
        return float(((other - own) / np.maximum(np.maximum(own, other), 1e-6)).sum())

    return sum(in_blocks(total, len(vectors))) / len(vectors)
