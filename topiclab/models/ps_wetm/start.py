"""Where the joint stage starts. From a random start it learns nothing in a reasonable time."""

from __future__ import annotations

import numpy as np

from topiclab.corpus import Corpus
from topiclab.kernels.merging import merge_topics
from topiclab.models.ps_wetm.reader import Reader
from topiclab.result import counts_by_label, sum_by_label
from topiclab.vectors.sphere import centres_of, kmeans, unit

_SHARPNESS = 10.0
_MERGING_BETA = 0.4
_MERGING_KAPPA = 20.0


def cluster_posts(
    corpus: Corpus, inputs: np.ndarray, topics: int, rng: np.random.Generator
) -> tuple[Reader, np.ndarray]:
    """A reader without attention, and (K, width) topic vectors, from k-means on the posts' centred mean vectors.

    k-means alone splits large topics and joins small ones, so it makes too many clusters and the most alike merge.
    K is less than `topics` only if the posts' vectors fall into fewer clusters.
    """
    sums = corpus.counts.astype(np.float32) @ inputs
    mean = unit(sums).mean(axis=0, dtype=float).astype(np.float32)
    vectors = unit(unit(sums) - mean)
    clusters = kmeans(vectors, max(topics, min(2 * topics + 20, len(corpus) // 4)), rng)
    _, labels, sizes = np.unique(clusters, return_inverse=True, return_counts=True)
    if len(sizes) > topics:
        commonness = (corpus.word_counts + 1) ** 0.75
        words, beta = counts_by_label(corpus, labels, len(sizes)), _MERGING_BETA * commonness / commonness.mean()
        directions = sum_by_label(vectors, labels, len(sizes))
        labels = merge_topics(words, sizes, directions, topics, beta=beta, kappa=_MERGING_KAPPA)[labels]
    found = labels.max() + 1
    mean_words = sum_by_label(sums, labels, found) / np.bincount(labels, corpus.lengths)[:, None]
    return Reader(inputs, mean, _SHARPNESS * centres_of(vectors, labels, found)), mean_words
