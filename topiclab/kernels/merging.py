"""Joining the topics of a mixture, the two most alike first."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from numba import njit


class _Cells(NamedTuple):
    """The counts above 0. Word w has the cells from `starts[w]` to `starts[w + 1]`."""

    starts: np.ndarray
    words: np.ndarray
    topics: np.ndarray
    counts: np.ndarray
    offsets: np.ndarray
    rising: np.ndarray
    """`rising[offsets[w] + n]` is log rise(β_w, n), for every n that the word can reach."""


def merge_topics(
    topic_counts: np.ndarray, sizes: np.ndarray, vector_sums: np.ndarray, goal: int, *, beta: np.ndarray, kappa: float
) -> np.ndarray:
    """The new number, below `goal`, of each of K non-empty topics.

    Each step joins the pair that most raises, or least lowers, Fusion's joint log-likelihood: that of the (K, V) word
    counts and of the sizes, with θ and φ integrated out, plus κ · |sum of the posts' vectors|.
    """
    cells, sums = _Cells(*_cells(np.ascontiguousarray(topic_counts.T, np.float32), beta)), vector_sums.astype(float)
    totals = np.bincount(cells.topics, cells.counts, len(sizes)).astype(float)
    owners = _merge(cells, totals, sizes.astype(float), sums @ sums.T, goal, float(beta.sum()), float(kappa))
    return np.unique(owners, return_inverse=True)[1]


@njit(cache=True, nogil=True)
def _cells(word_topic: np.ndarray, beta: np.ndarray) -> tuple[np.ndarray, ...]:
    n_cells = n_tokens = 0
    for count in word_topic.ravel():
        n_cells += count > 0
        n_tokens += int(count)
    words, topics, counts = np.empty((3, n_cells + 1), np.uint32)
    starts, offsets = np.zeros((2, len(beta) + 1), np.int64)
    rising, cell = np.zeros(n_tokens + len(beta)), 0
    for word in range(len(beta)):
        for topic in range(word_topic.shape[1]):
            words[cell], topics[cell], counts[cell] = word, topic, word_topic[word, topic]
            cell += word_topic[word, topic] > 0
        reach, first = int(counts[starts[word] : cell].sum()), offsets[word]
        for n in range(reach):
            rising[first + n + 1] = rising[first + n] + math.log(beta[word] + n)
        starts[word + 1], offsets[word + 1] = cell, first + reach + 1
    return starts, words[:cell], topics[:cell], counts[:cell], offsets, rising


@njit(cache=True, nogil=True)
def _merge(
    cells: _Cells, totals: np.ndarray, sizes: np.ndarray, products: np.ndarray, goal: int, mass: float, kappa: float
) -> np.ndarray:
    """The topic that each ends in. `products` are those of the sums of vectors."""
    n_topics = len(sizes)
    owners, shared, gains = np.arange(n_topics), _shared(cells, n_topics), np.full((n_topics, n_topics), -np.inf)
    alone, partners = np.empty(n_topics), np.full(n_topics, -1)

    def worth(total: float, size: float, square: float) -> float:
        return math.lgamma(size) - math.lgamma(total + mass) + math.lgamma(mass) + kappa * max(square, 0.0) ** 0.5

    def weigh(a: int, n_others: int) -> None:
        alone[a] = worth(totals[a], sizes[a], products[a, a])
        for b in range(n_others):
            if b != a and owners[b] == b:
                square = products[a, a] + 2 * products[a, b] + products[b, b]
                joined = worth(totals[a] + totals[b], sizes[a] + sizes[b], square)
                gains[a, b] = gains[b, a] = joined - alone[a] - alone[b] + shared[a, b] + shared[b, a]

    for topic in range(n_topics):
        weigh(topic, topic)
    for _ in range(n_topics - goal):
        kept, best = 0, -np.inf
        for topic in range(n_topics):
            if partners[topic] < 0:
                partners[topic] = gains[topic].argmax()
            if gains[topic, partners[topic]] > best:
                kept, best = topic, gains[topic, partners[topic]]
        gone = partners[kept]
        if totals[gone] > totals[kept]:
            kept, gone = gone, kept
        _move_words(cells, gone, kept, shared[kept])
        totals[kept] += totals[gone]
        sizes[kept] += sizes[gone]
        products[kept] += products[gone]
        products[:, kept] += products[:, gone]
        for topic in range(n_topics):
            gains[gone, topic] = gains[topic, gone] = -np.inf
            if owners[topic] == gone:
                owners[topic] = kept
            # A pair that has gained is found from the side of `kept`.
            if topic == kept or (owners[topic] == topic and partners[topic] in (kept, gone)):
                partners[topic] = -1
        weigh(kept, n_topics)
    return owners


@njit(cache=True, nogil=True)
def _shared(cells: _Cells, n_topics: int) -> np.ndarray:
    """[a, b] plus [b, a] is what joining gains from the words that both topics hold."""
    (starts, _, topics, counts, offsets, rising), shared = cells, np.zeros((n_topics, n_topics))
    for word in range(len(starts) - 1):
        first, end = np.uint64(offsets[word]), np.uint64(starts[word + 1])
        for one in range(np.uint64(starts[word]), end):
            a, in_a = topics[one], first + counts[one]
            for other in range(one + np.uint64(1), end):
                shared[a, topics[other]] += rising[in_a + counts[other]] - rising[in_a] - rising[first + counts[other]]
    return shared


@njit(cache=True, nogil=True)
def _move_words(cells: _Cells, gone: int, kept: int, shared: np.ndarray) -> None:
    """Hand the counts over, and add to `shared` how much more `kept` then gains with each other topic."""
    starts, words, topics, counts, offsets, rising = cells
    for cell in range(len(topics)):
        if topics[cell] != gone or not counts[cell]:
            continue
        word, moved = words[cell], np.uint64(counts[cell])
        counts[cell], topics[cell], place = 0, kept, np.uint64(cell)
        others = range(np.uint64(starts[word]), np.uint64(starts[word + 1]))
        for other in others:
            if topics[other] == kept and counts[other]:
                place = np.uint64(other)
        before, held, counts[place] = np.uint64(offsets[word]) + counts[place], counts[place], 0
        alone = rising[before + moved] - rising[before]
        for other in others:
            shared[topics[other]] += rising[before + moved + counts[other]] - rising[before + counts[other]] - alone
        counts[place] = held + moved
