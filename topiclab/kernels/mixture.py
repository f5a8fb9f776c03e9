"""The collapsed Gibbs sampler for one topic per post (Yin and Wang, 2014), with an optional pull towards each topic.

p(z_d = k | rest) ∝ (m_k + α) · Π_w rise(n_kw + β_w, c_dw) / rise(n_k + Σβ, N_d) · exp(pull_dk)
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from numba import njit
from scipy import sparse

from topiclab.kernels.polya import log_polya
from topiclab.kernels.threads import in_blocks, in_threads

Pull = Callable[[slice], np.ndarray]
"""Gives pull_dk, (posts, K) and within ±170, for a slice of the posts, so that no (D, K) array is needed."""

_BLOCK = 2048


class Posts(NamedTuple):
    """Post d holds `amounts[e]` tokens of `words[e]`, for each entry e from `starts[d]` to `starts[d + 1]`."""

    starts: np.ndarray
    words: np.ndarray
    amounts: np.ndarray

    def since(self, first: int) -> Posts:
        return Posts(self.starts[first:], self.words, self.amounts)


class Tallies(NamedTuple):
    """n_kw, (V, K); n_k; and m_k."""

    word_topic: np.ndarray
    totals: np.ndarray
    sizes: np.ndarray


class MixtureSampler:
    """One Markov chain over the topic of every post of a (D, V) count matrix.

    In a large corpus each shard of posts is swept against its own copy of the counts, and the changes are then added.
    """

    def __init__(
        self,
        counts: sparse.csr_array,
        labels: np.ndarray,
        n_topics: int,
        *,
        alpha: float,
        beta: float | np.ndarray,
        seed: int,
        shards: int | None = None,
    ) -> None:
        self._posts = _flat(counts)
        self.labels, self.alpha, self.beta = labels.astype(np.int32), alpha, np.full(counts.shape[1], beta, float)
        shards = shards or (1 if counts.nnz < 100_000 else 2 if counts.nnz < 2_000_000 else 4)
        self._cuts = np.linspace(0, len(labels), shards + 1).astype(int)
        self._streams = np.random.default_rng(seed).spawn(shards)
        self.word_topic = np.zeros((counts.shape[1], n_topics), np.float32)
        self._totals, self.sizes = np.zeros(n_topics), np.zeros(n_topics)
        _move(self._posts, np.full(len(labels), -1, np.int32), self.labels, self._tallies)

    @property
    def _tallies(self) -> Tallies:
        return Tallies(self.word_topic, self._totals, self.sizes)

    def sweep(self, pull: Pull | None = None, *, greedy: bool = False) -> None:
        """Redraw every post's topic once or, if `greedy`, give it its likeliest."""
        before = self.labels.copy()
        in_threads(partial(self._sweep_shard, pull, greedy), range(len(self._streams)))
        if len(self._streams) > 1:
            _move(self._posts, before, self.labels, self._tallies)

    def _sweep_shard(self, pull: Pull | None, greedy: bool, shard: int) -> None:
        tallies = self._tallies if len(self._streams) == 1 else Tallies(*map(np.copy, self._tallies))
        for first in range(self._cuts[shard], self._cuts[shard + 1], _BLOCK):
            posts = slice(first, min(first + _BLOCK, self._cuts[shard + 1]))
            length = posts.stop - first
            draws = np.full(length, -1.0) if greedy else self._streams[shard].random(length)
            self._redraw(posts, tallies, draws, pull)

    def _redraw(self, posts: slice, tallies: Tallies, draws: np.ndarray, pull: Pull | None) -> None:
        roots = _roots(pull, posts, len(self.sizes))
        _weigh(self._posts.since(posts.start), self.labels[posts], tallies, self.alpha, self.beta, roots, draws)

    def log_likelihood(self) -> float:
        """log p(words, topics) per token, with θ and φ integrated out."""
        sizes = log_polya(self.sizes[None], self.alpha)
        return (log_polya(self.word_topic.T, self.beta) + sizes) / float(self._totals.sum())


def posterior(
    counts: sparse.csr_array,
    topic_counts: np.ndarray,
    sizes: np.ndarray,
    *,
    alpha: float,
    beta: float | np.ndarray,
    pull: Pull | None = None,
) -> np.ndarray:
    """p(z_d = k), (D, K), of new posts under fixed n_kw, (K, V), and m_k. Each post is weighed alone."""
    if topic_counts.shape != (len(sizes), counts.shape[1]):  # the kernel checks no bounds
        raise ValueError(f"Counts of shape {topic_counts.shape} do not fit these topics and words.")
    flat, word_topic = _flat(counts), np.ascontiguousarray(topic_counts.T, np.float32)
    tallies = Tallies(word_topic, word_topic.sum(axis=0, dtype=float), sizes.astype(float))
    priors = np.full(len(word_topic), beta, float)
    shares = np.empty((counts.shape[0], len(sizes)), np.float32)

    def weigh(posts: slice) -> None:
        shares[posts] = _roots(pull, posts, len(sizes))
        unplaced = np.full(posts.stop - posts.start, -1, np.int32)
        _weigh(flat.since(posts.start), unplaced, tallies, alpha, priors, shares[posts], np.empty(0))

    in_blocks(weigh, len(shares), _BLOCK)
    return shares


def _flat(counts: sparse.csr_array) -> Posts:
    return Posts(counts.indptr.astype(np.int64), counts.indices.astype(np.uint32), counts.data.astype(np.int32))


def _roots(pull: Pull | None, posts: slice, n_topics: int) -> np.ndarray:
    """√exp(pull), which float32 can hold."""
    if pull is None:
        return np.ones((posts.stop - posts.start, n_topics), np.float32)
    return np.exp(pull(posts) / 2, dtype=np.float32)


@njit(cache=True, nogil=True)
def _move(posts: Posts, before: np.ndarray, after: np.ndarray, tallies: Tallies) -> None:
    for post in range(len(after)):
        if before[post] != after[post]:
            _tally(posts, post, before[post], -1, tallies)
            _tally(posts, post, after[post], 1, tallies)


@njit(inline="always")
def _tally(posts: Posts, post: int, topic: int, sign: int, tallies: Tallies) -> None:
    if topic >= 0:
        tallies.sizes[topic] += sign
        for entry in range(posts.starts[post], posts.starts[post + 1]):
            tallies.word_topic[posts.words[entry], topic] += sign * posts.amounts[entry]
            tallies.totals[topic] += sign * posts.amounts[entry]


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _weigh(
    posts: Posts,
    labels: np.ndarray,
    tallies: Tallies,
    alpha: float,
    beta: np.ndarray,
    roots: np.ndarray,
    draws: np.ndarray,
) -> None:
    """Move each post by its draw, uniform or negative for the likeliest topic. Without `draws`, write the conditionals
    over `roots` instead."""
    (starts, words, amounts), (word_topic, totals, sizes) = posts, tallies
    n_topics, prior_mass, chance = len(sizes), beta.sum(), np.empty(len(sizes))
    for post in range(len(labels)):
        _tally(posts, post, labels[post], -1, tallies)
        for k in range(n_topics):
            chance[k] = (sizes[k] + alpha) * roots[post, k] * roots[post, k]
        # Two tokens share one division.
        seen, word, above, below = 0, np.uint32(0), 0.0, 0.0
        for entry in range(starts[post], starts[post + 1]):
            for repeat in range(amounts[entry]):
                last, last_above, word = word, above, words[entry]
                above, below, seen = beta[word] + repeat, prior_mass + seen, seen + 1
                if seen % 2 == 0:
                    for k in range(n_topics):
                        both = (word_topic[last, k] + last_above) * (word_topic[word, k] + above)
                        chance[k] *= both / ((totals[k] + below - 1) * (totals[k] + below))
                if seen % 12 == 0:
                    _rescale(chance)
        if seen % 2:
            for k in range(n_topics):
                chance[k] *= (word_topic[word, k] + above) / (totals[k] + below)
        if len(draws):
            labels[post] = _pick(chance, draws[post])
            _tally(posts, post, labels[post], 1, tallies)
        else:
            _rescale(chance)
            for k in range(n_topics):
                roots[post, k] = chance[k]


@njit(inline="always")
def _rescale(chance: np.ndarray) -> None:
    """Keep a long product within range. The floor stays clear of subnormal numbers, which are slow."""
    total = 0.0
    for k in range(len(chance)):
        total += chance[k]
    for k in range(len(chance)):
        chance[k] = max(chance[k] / total, 1e-150)


@njit(inline="always")
def _pick(chance: np.ndarray, draw: float) -> int:
    total, best = 0.0, 0
    if draw < 0:
        for k in range(len(chance)):
            if chance[k] > total:
                total, best = chance[k], k
        return best
    for k in range(len(chance)):
        total += chance[k]
    left = draw * total
    for k in range(len(chance) - 1):
        left -= chance[k]
        if left < 0:
            return k
    return len(chance) - 1
