"""Clusters as means of sentence vectors, and merging them."""

from __future__ import annotations

import numpy as np

from topiclab.result import NO_TOPIC, sum_by_label


def mean_cosine_to_centroid(vectors: np.ndarray, labels: np.ndarray) -> float:
    """Unit vectors' cosines with their unit mean add up to the length of their sum."""
    return float(np.linalg.norm(sum_by_label(vectors, labels), axis=1).sum() / (labels != NO_TOPIC).sum())


def merge_clusters(vectors: np.ndarray, labels: np.ndarray, count: int) -> np.ndarray:
    """Each cluster's topic, of `count`. Ward's rule: join the two whose union adds least to the spread of its posts."""
    sizes = np.bincount(labels + 1)[1:].astype(float)
    means = sum_by_label(vectors, labels) / sizes[:, None]
    squares = np.square(means).sum(axis=1)
    costs = (squares[:, None] + squares - 2 * means @ means.T) / (1 / sizes[:, None] + 1 / sizes)
    np.fill_diagonal(costs, np.inf)
    topics, partners = np.arange(len(sizes)), costs.argmin(axis=1)
    clusters = topics.copy()
    for _ in range(len(sizes) - count):
        a = costs[clusters, partners].argmin()
        b = partners[a]
        joined = (sizes[a] + sizes) * costs[a] + (sizes[b] + sizes) * costs[b] - sizes * costs[a, b]
        costs[a] = costs[:, a] = joined / (sizes[a] + sizes[b] + sizes)
        costs[b] = costs[:, b] = np.inf
        sizes[a] += sizes[b]
        topics[topics == b] = a
        stale = ((partners == a) | (partners == b) | (clusters == a)) & (topics == clusters)
        partners[stale] = costs[stale].argmin(axis=1)
    return np.unique(topics, return_inverse=True)[1]


def relabelled(labels: np.ndarray, topic_of_cluster: np.ndarray) -> np.ndarray:
    return np.append(topic_of_cluster, NO_TOPIC)[labels].astype(np.int32)
