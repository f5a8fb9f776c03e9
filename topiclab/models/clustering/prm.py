"""PRM: giving a post the likeliest of the clusters, unless it is far from all of them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from topiclab.corpus import Corpus
from topiclab.result import NO_TOPIC, class_tf_idf, counts_by_label, sum_by_label
from topiclab.vectors.sphere import unit

_BLOCK = 2048


@dataclass(frozen=True, eq=False)
class Matcher:
    """p(cluster | post) = softmax(similarity / temperature).

    Similarity is the cosine of the post's vector with the centroid, plus that of its word counts with the c-TF-IDF.
    """

    centroids: np.ndarray
    """(clusters, width), unit rows."""
    words: sparse.csr_array
    """(V, clusters), unit columns."""
    temperature: float
    least_similarity: float
    """A post that reaches this with no cluster is far from all of them, however the softmax divides it."""

    @classmethod
    def of(cls, corpus: Corpus, vectors: np.ndarray, labels: np.ndarray) -> Matcher:
        """Both numbers come from how near the members are to their centroids, so they follow the encoder's scale."""
        sums = sum_by_label(vectors, labels)
        centroids = unit(sums)
        # The typical cluster's quartiles, so that one large, loose cluster does not lower the limit for all.
        quartiles = [_quartiles(vectors[labels == cluster], total) for cluster, total in enumerate(sums)]
        low, median, high = np.median(quartiles, axis=0)
        stray = low - 1.75 * (high - low)
        # Clusters of all but identical posts would put that limit too close for any post in other words.
        pairs = max(len(sums) * (len(sums) - 1), 1)
        unrelated = median * (np.square(centroids.sum(axis=0)).sum() - len(sums)) / pairs
        words = sparse.csr_array(unit(class_tf_idf(counts_by_label(corpus, labels, len(sums)))).T)
        return cls(centroids, words, float(max(0.25 * (high - low), 1e-3)), float(min(stray, (unrelated + median) / 2)))

    def match(self, counts: sparse.csr_array, vectors: np.ndarray, threshold: float) -> np.ndarray:
        """Each post's likeliest cluster, or NO_TOPIC if that is far or its probability does not exceed `threshold`."""
        labels = np.empty(len(vectors), np.int32)
        for start in range(0, len(vectors), _BLOCK):
            block = slice(start, start + _BLOCK)
            # In float64, the rounding that depends on a block's shape is too small to tip a label.
            used = counts[block].astype(float)
            similarity = (used @ self.words).toarray() / np.sqrt(used.power(2).sum(axis=1))[:, None]
            similarity += vectors[block].astype(float) @ self.centroids.T.astype(float)
            best = similarity.max(axis=1)
            probability = 1 / np.exp((similarity - best[:, None]) / self.temperature).sum(axis=1)
            near = (best >= self.least_similarity) & (probability > threshold)
            labels[block] = np.where(near, similarity.argmax(axis=1), NO_TOPIC)
        return labels

    def reassign(self, corpus: Corpus, vectors: np.ndarray, labels: np.ndarray, threshold: float) -> np.ndarray:
        outliers, labels = np.flatnonzero(labels == NO_TOPIC), labels.copy()
        labels[outliers] = self.match(corpus.counts[outliers], vectors[outliers], threshold)
        return labels

    def without_giants(self, vectors: np.ndarray, before: np.ndarray, after: np.ndarray, share: float) -> np.ndarray:
        """Words that all posts have can draw every outlier to one cluster. It keeps only the nearest of them, up to
        `share` of the posts or twice its size, whichever is more."""
        labels = after.copy()
        for cluster, size in enumerate(np.bincount(before + 1)[1:]):
            joined = np.flatnonzero((after == cluster) & (before == NO_TOPIC))
            nearest_first = joined[np.argsort(-vectors[joined] @ self.centroids[cluster], kind="stable")]
            labels[nearest_first[max(int(share * len(labels)) - size, size) :]] = NO_TOPIC
        return labels

    def as_arrays(self) -> dict[str, np.ndarray]:
        words = {f"words_{part}": getattr(self.words, part) for part in ("data", "indices", "indptr")}
        return {"centroids": self.centroids, "limits": np.array([self.temperature, self.least_similarity]), **words}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Matcher:
        parts = tuple(arrays[f"words_{part}"] for part in ("data", "indices", "indptr"))
        words = sparse.csr_array(parts, (len(parts[2]) - 1, len(arrays["centroids"])))
        return cls(arrays["centroids"], words, *arrays["limits"])


def _quartiles(members: np.ndarray, total: np.ndarray) -> np.ndarray:
    """Of each member's cosine with the centroid of the others: in a small cluster it would else vouch for itself."""
    return np.quantile((unit(total - members) * members).sum(axis=1), [0.25, 0.5, 0.75])
