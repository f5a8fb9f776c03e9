"""HDBSCAN on a layout, and how well its clusters stand apart."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from topiclab.models.clustering.selection import select_clusters
from topiclab.result import NO_TOPIC

SILHOUETTE_SAMPLE = 5000


class Clusters(NamedTuple):
    """A layout of the posts, and HDBSCAN's labels on it."""

    points: np.ndarray
    labels: np.ndarray


def find_clusters(points: np.ndarray, min_size: int, giant_share: float) -> np.ndarray:
    """int32, (posts,): clusters from 0, or NO_TOPIC. With a `giant_share` of 1 they are HDBSCAN's own."""
    return select_clusters(_hdbscan(points, min_size, "eom").condensed_tree_.to_numpy(), giant_share)


def finest_clusters(points: np.ndarray, min_size: int) -> np.ndarray:
    return _hdbscan(points, min_size, "leaf").labels_.astype(np.int32)


def _hdbscan(points: np.ndarray, min_size: int, selection: str) -> Any:
    from hdbscan import HDBSCAN

    # With more jobs it would start processes, and its approximate tree would depend on their number.
    return HDBSCAN(min_size, cluster_selection_method=selection, core_dist_n_jobs=1).fit(points)


def silhouette(points: np.ndarray, labels: np.ndarray) -> float:
    """Without the outliers, on a fixed sample of many posts. NaN for under two clusters."""
    from sklearn import config_context
    from sklearn.metrics import silhouette_score

    posts = np.random.default_rng(0).permutation(np.flatnonzero(labels != NO_TOPIC))[:SILHOUETTE_SAMPLE]
    if not 2 <= len(np.unique(labels[posts])) < len(posts):
        return float("nan")
    with config_context(working_memory=16):  # megabytes of distances at a time, since each thread holds its own
        return float(silhouette_score(points[posts].astype(float), labels[posts]))


def describe(points: np.ndarray, labels: np.ndarray) -> dict[str, float]:
    sizes = np.bincount(labels + 1, minlength=2)
    return {
        "silhouette": silhouette(points, labels),
        "outlier_share": float(sizes[0] / len(labels)),
        "topics": int(labels.max() + 1),
        "largest_share": float(sizes[1:].max() / len(labels)),
    }
