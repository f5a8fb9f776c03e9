"""The one collapsed Gibbs sampler for LDA, with optional token weights and per-post and per-topic priors.

    p(z_i = k | rest) ∝ (n_dk + α_dk) · (n_kw + β_kw) / (n_k + Σ_v β_kv)

A large corpus is cut into S shards of posts and S shards of words. A sweep has S phases, in each of which every post
shard works on a different word shard, so that threads share only the totals n_k. Within a shard, 32 tokens of different
posts are drawn from the same counts, which lets the processor overlap them. With one shard the chain is exact.
"""

from __future__ import annotations

import itertools
from functools import partial
from typing import NamedTuple

import numpy as np
from numba import njit

from topiclab.corpus import Corpus
from topiclab.kernels.lanes import (
    WIDE,
    aligned_zeros,
    at_least_zero,
    count_positive,
    everywhere,
    last_everywhere,
    load_wide,
    only_at,
    prefetch,
    running_sum,
    store,
)
from topiclab.kernels.polya import log_polya
from topiclab.kernels.random_bits import next_bits
from topiclab.kernels.threads import in_threads
from topiclab.result import row_shares

_BATCH = 32
_SWEEPS_BETWEEN_RECOUNTS = 25


def shards_for(tokens: int) -> int:
    """From the corpus alone, so that the result does not depend on the machine's cores."""
    return 1 if tokens < 50_000 else 2 if tokens < 2_000_000 else 4 if tokens < 16_000_000 else 8


class Tokens(NamedTuple):
    """All that a sampler reads of a `Corpus`."""

    words: np.ndarray
    starts: np.ndarray
    n_words: int


class LdaSampler:
    """One Markov chain over the topic of every token.

    `alpha` is a number or (D, K); `beta` a number or (K, V); `weights` and `first_topics` have one value per token.
    """

    def __init__(
        self,
        posts: Corpus | Tokens,
        n_topics: int,
        *,
        alpha: float | np.ndarray,
        beta: float | np.ndarray,
        seed: int,
        weights: np.ndarray | None = None,
        first_topics: np.ndarray | None = None,
        shards: int | None = None,
    ) -> None:
        words, starts, n_words = posts.words, posts.starts, posts.n_words
        self.n_topics, self.n_words = n_topics, n_words
        self._shards = shards = shards or shards_for(len(words))
        rng = np.random.default_rng(seed)
        width = -(-n_topics // WIDE) * WIDE

        # A word shard's rows are contiguous, so that threads do not write to the same cache lines.
        by_count = np.argsort(-np.bincount(words, minlength=n_words), kind="stable")
        word_shard = np.empty(n_words, np.int32)
        word_shard[by_count] = np.resize(np.r_[0:shards, shards - 1 : -1 : -1], n_words)
        self._row_of_word = np.argsort(np.argsort(word_shard, kind="stable")).astype(np.uint32)
        self._batch = 1 if shards == 1 else _BATCH
        self._order, self._cuts = _schedule(word_shard[words], starts, shards, self._batch)
        self._posts = np.repeat(np.arange(len(starts) - 1, dtype=np.uint32), np.diff(starts))[self._order]
        self._rows = self._row_of_word[words[self._order]]
        self._weights = np.ones(len(words), np.float32) if weights is None else weights[self._order].astype(np.float32)
        topics = rng.integers(n_topics, size=len(words)) if first_topics is None else first_topics
        self._topics = topics[self._order].astype(np.uint16)

        self._alpha = np.zeros((len(starts) - 1 if np.ndim(alpha) else 1, width), np.float32)
        self._alpha[:, :n_topics] = alpha
        self._word_topic = aligned_zeros(n_words * width).reshape(n_words, width)
        self._post_topic = aligned_zeros((len(starts) - 1) * width).reshape(-1, width)
        self._totals = np.ones(width)
        self._weighted = weights is not None
        self.restart(beta, rng)

    def restart(self, beta: float | np.ndarray, rng: np.random.Generator) -> None:
        """Go on from the tokens' present topics, under this prior and with new random streams."""
        self._streams, self._sweeps = rng.integers(2**63, size=self._shards).astype(np.uint64), 0
        # The prior's floor stays apart from the counts, where float32 would round it away.
        self._beta = np.broadcast_to(np.asarray(beta, np.float64), (self.n_topics, self.n_words))
        self._beta_floor = float(np.min(beta))
        self._drifts = self._weighted or np.ndim(beta) > 0
        self._recount()

    def sweep(self) -> None:
        """Redraw the topic of every token once."""
        for phase in range(self._shards):
            changes = in_threads(partial(self._sweep_shard, phase), range(self._shards))
            self._totals += sum(changes)
        self._sweeps += 1
        if self._drifts and self._sweeps % _SWEEPS_BETWEEN_RECOUNTS == 0:
            self._recount()

    def _sweep_shard(self, phase: int, shard: int) -> np.ndarray:
        cell = shard * self._shards + (shard + phase) % self._shards
        tokens, totals = slice(*self._cuts[cell : cell + 2]), self._totals.copy()
        self._streams[shard] = _sweep(
            self._posts[tokens],
            self._rows[tokens],
            self._weights[tokens],
            self._topics[tokens],
            self._post_topic.reshape(-1),
            self._word_topic.reshape(-1),
            totals,
            self._alpha.reshape(-1),
            np.float32(self._beta_floor),
            self.n_topics,
            self._batch,
            self._streams[shard],
            aligned_zeros(2 * len(totals) + 2 * WIDE),
        )
        return totals - self._totals

    def _recount(self) -> None:
        counts = self.word_counts() + self._beta
        self._word_topic[self._row_of_word, : self.n_topics] = (counts - self._beta_floor).T
        self._totals[: self.n_topics] = counts.sum(axis=1)
        self._post_topic[:, : self.n_topics] = self.post_counts()

    def token_topics(self) -> np.ndarray:
        """(tokens,), in the order in which the words were given."""
        topics = np.empty(len(self._topics), np.int32)
        topics[self._order] = self._topics
        return topics

    def word_counts(self) -> np.ndarray:
        """n_kw, (K, V), without the prior."""
        return self._tally(self._rows, self.n_words)[self._row_of_word].T

    def post_counts(self) -> np.ndarray:
        """n_dk, (D, K), without the prior."""
        return self._tally(self._posts, len(self._post_topic))

    def _tally(self, owners: np.ndarray, n_owners: int) -> np.ndarray:
        counts = np.zeros((n_owners, self.n_topics))
        _add_up(owners, self._topics, self._weights, counts)
        return counts

    def topic_word(self) -> np.ndarray:
        """φ_kw, (K, V)."""
        return row_shares(self.word_counts() + self._beta)

    def log_likelihood(self) -> float:
        """log p(words, topics) per token, with θ and φ integrated out."""
        alpha = self._alpha[:, : self.n_topics].astype(np.float64)
        joint = log_polya(self.word_counts(), self._beta) + log_polya(self.post_counts(), alpha)
        return joint / float(self._weights.sum(dtype=np.float64))


def _schedule(word_shards: np.ndarray, starts: np.ndarray, shards: int, batch: int) -> tuple[np.ndarray, np.ndarray]:
    """The order in which tokens are drawn, and where in it each pair of post shard and word shard begins.

    The tokens of a batch are taken far apart, so that they come from different posts.
    """
    edges = starts[np.searchsorted(starts, np.linspace(0, len(word_shards), shards + 1))]
    cells = []
    for first, last in itertools.pairwise(edges):
        for shard in range(shards):
            tokens = first + np.flatnonzero(word_shards[first:last] == shard)
            whole = len(tokens) // batch * batch
            cells.append(np.concatenate([tokens[:whole].reshape(batch, -1).T.ravel(), tokens[whole:]]))
    return np.concatenate(cells), np.cumsum([0, *map(len, cells)])


@njit(cache=True, nogil=True)
def _add_up(owners: np.ndarray, topics: np.ndarray, weights: np.ndarray, counts: np.ndarray) -> None:
    for token in range(len(topics)):
        counts[owners[token], topics[token]] += weights[token]


@njit(cache=True, nogil=True, error_model="numpy")
def _sweep(
    posts: np.ndarray,
    rows: np.ndarray,
    weights: np.ndarray,
    topics: np.ndarray,
    post_topic: np.ndarray,
    word_topic: np.ndarray,
    totals: np.ndarray,
    alpha: np.ndarray,
    beta: np.float32,
    n_topics: int,
    batch: int,
    stream: np.uint64,
    scratch: np.ndarray,
) -> np.uint64:
    """Redraw these tokens, `batch` at a time, and return the random stream's new state. The matrices come flat.

    Nothing branches on a draw, which the processor would guess wrong half the time: topics lie in blocks of 16 lanes,
    and a draw counts its way first to a lane, then to a block. Padding topics have α = 0, and so no mass.
    """
    width = len(totals)
    alpha_step = width if len(alpha) > width else 0
    # `scratch` holds the totals as float32, then each lane's mass up to each block, then what is left of the draw.
    mass, left = width, 2 * width
    drawn = np.empty(batch, np.uint16)
    first = 0
    while first < len(topics):
        size = batch if first + batch <= len(topics) else 1
        for k in range(width):
            scratch[k] = totals[k]
        for place in range(size):
            token = np.uint64(first + place)
            post, row, old, weight = posts[token], rows[token], topics[token], weights[token]
            coming = np.uint64(min(first + place + batch, len(topics) - 1))
            coming_post, coming_row = posts[coming] * width, rows[coming] * width
            by_lane = everywhere(0)
            for block in range(0, width, WIDE):
                prefetch(post_topic, coming_post + block)
                prefetch(word_topic, coming_row + block)
                own = only_at(old - block, weight)
                of_post = at_least_zero(load_wide(post_topic, post * width + block) - own)
                of_word = at_least_zero(load_wide(word_topic, row * width + block) - own)
                weighed = (of_post + load_wide(alpha, post * alpha_step + block)) * (of_word + beta)
                by_lane = by_lane + weighed / (load_wide(scratch, block) - own)
                store(scratch, mass + block, by_lane)

            stream, bits = next_bits(stream, 24)
            draw = np.float32(np.int32(bits) + 1) * np.float32(2.0**-24)
            running = running_sum(by_lane)
            beyond = last_everywhere(running) * draw - running
            store(scratch, left, beyond + by_lane)
            new = lane = count_positive(beyond)
            for block in range(0, width - WIDE, WIDE):
                new += WIDE * (scratch[np.uint64(mass + block + lane)] < scratch[np.uint64(left + lane)])
            drawn[place] = new if new < n_topics else old  # only rounding can reach the padding

        for place in range(size):
            token = np.uint64(first + place)
            in_post, in_word, weight = np.uint64(posts[token] * width), np.uint64(rows[token] * width), weights[token]
            for topic, change in ((topics[token], -weight), (drawn[place], weight)):
                post_topic[in_post + topic] += change
                word_topic[in_word + topic] += change
                totals[topic] += change
            topics[token] = drawn[place]
        first += size
    return stream
