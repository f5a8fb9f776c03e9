"""The topics on which several independent searches agree, and how well each search bears them out."""

from __future__ import annotations

import dataclasses

import numpy as np
from scipy import sparse

from topiclab.kernels.products import Strips
from topiclab.kernels.threads import in_threads, thread_count
from topiclab.models.fusion.search import Search
from topiclab.progress import Progress
from topiclab.result import NO_TOPIC, cross_counts
from topiclab.scores.pairing import best_pairs

SEARCHES = 24
MOST_VOTERS = 60_000
"""The posts that are searched, and whose labels decide the consensus."""
_SEARCH_POSTS = 12_000
_POSTS_PER_TOPIC = 100
_FEWEST_AXES = 64
_STARTS, _MOST_ROUNDS = 8, 10


def search_often(search: Search, topics: int, progress: Progress) -> np.ndarray:
    """(SEARCHES, D) labels. Each search has its own start and, in a large corpus, its own sample of the posts."""

    # The fewer axes, the quicker and the steadier the search, but many topics need many.
    width = max(_FEWEST_AXES, 2 * topics)
    search = dataclasses.replace(search, vectors=np.ascontiguousarray(search.vectors[:, :width]))

    def once(rng: np.random.Generator) -> np.ndarray:
        own = dataclasses.replace(search, rng=rng)
        sample = own.sample(max(_SEARCH_POSTS, _POSTS_PER_TOPIC * topics))
        return own.extended(sample, own.among(sample).find(topics))

    streams, found = search.rng.spawn(SEARCHES), list[np.ndarray]()
    while len(found) < SEARCHES:
        progress(len(found) / SEARCHES, "Finding topics")
        found += in_threads(once, streams[len(found) :][: thread_count()])
    return np.array(found)


def agreed(labellings: np.ndarray) -> np.ndarray:
    """k-means on each post's list of labels, started from several of the labellings. The tightest result wins."""
    n_searches, n_posts = labellings.shape
    n_columns = n_searches * (labellings.max() + 1)
    columns = np.ascontiguousarray(labellings.T + np.arange(n_searches) * (labellings.max() + 1), np.int32)
    starts = np.arange(0, columns.size + 1, n_searches, dtype=np.int32)
    votes = sparse.csr_array((np.ones(columns.size, np.float32), columns.ravel(), starts), (n_posts, n_columns))

    def settled(labels: np.ndarray) -> tuple[float, np.ndarray]:
        def votes_of(posts: np.ndarray | slice, labels: np.ndarray) -> np.ndarray:
            return cross_counts(labels[posts, None], columns[posts], (n_labels, n_columns))

        n_labels = labels.max() + 1
        sums = votes_of(slice(None), labels)
        for _ in range(_MOST_ROUNDS):
            means = sums / np.maximum(np.bincount(labels, minlength=n_labels), 1)[:, None]
            # Every post casts as many votes, so each can bear a part of the mean's own square.
            nearness = Strips(means.T - (means**2).sum(axis=1) / (2 * n_searches)).weighted_by(votes)
            before, labels = labels, nearness.argmax(axis=1)
            if not len(moved := np.flatnonzero(before != labels)):
                break
            sums += votes_of(moved, labels) - votes_of(moved, before)
        return nearness[np.arange(n_posts), labels].sum(dtype=float), labels

    best = max(in_threads(settled, labellings[:_STARTS]), key=lambda outcome: outcome[0])[1]
    return np.unique(best, return_inverse=True)[1]


def stability(labels: np.ndarray, n_topics: int, labellings: np.ndarray) -> np.ndarray:
    """(K,): the mean share of a topic's posts that a labelling keeps in its match. Matches are one to one."""
    placed, kept = labels != NO_TOPIC, np.zeros(n_topics)
    for other in labellings:
        pairs = best_pairs(cross_counts(labels[placed], other[placed], (n_topics, other.max() + 1)))
        kept[pairs.first] += pairs.similarity
    return kept / len(labellings) / np.maximum(np.bincount(labels[placed], minlength=n_topics), 1)
