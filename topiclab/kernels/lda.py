"""The one collapsed Gibbs sampler for LDA, with optional token weights and per-post and per-topic priors.

    p(z_i = k | rest) ∝ (n_dk + α_dk) · (n_kw + β_kw) / (n_k + Σ_v β_kv)

A large corpus is cut into S shards of posts and S shards of words. A sweep has S phases, in each of which every post
shard works on a different word shard, so that threads share only the totals n_k. Within a shard, 16 tokens of different
posts are taken out of the counts and redrawn together, which lets the processor overlap them. With one shard, tokens go
one by one and the chain is exact.
"""

from __future__ import annotations

import itertools
from functools import partial
from typing import NamedTuple

import numpy as np
from numba import njit

from topiclab.corpus import Corpus
from topiclab.kernels.lanes import (
    NARROW,
    aligned_zeros,
    count_below,
    last_everywhere,
    load_unfused,
    prefetch,
    running_sum,
    store,
    unfused,
)
from topiclab.kernels.polya import log_polya
from topiclab.kernels.random_bits import next_bits
from topiclab.kernels.threads import in_threads
from topiclab.result import row_shares

_BATCH = 16
_BLOCK, _LINE = np.uint64(NARROW), np.uint64(16)  # float32 numbers in a register and in a cache line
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
        width = -(-n_topics // NARROW) * NARROW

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

        # A prior's floor stays apart from the counts, where float32 would round it away. The rest is added to them.
        self._alpha = np.broadcast_to(
            np.asarray(alpha, np.float32), (len(starts) - 1 if np.ndim(alpha) else 1, n_topics)
        )
        self._alpha_floor = np.float32(np.min(alpha))
        self._word_topic = aligned_zeros(n_words * width).reshape(n_words, width)
        self._post_topic = aligned_zeros((len(starts) - 1) * width).reshape(-1, width)
        self._fractional = weights is not None or np.ndim(alpha) > 0
        self.restart(beta, rng)

    def restart(self, beta: float | np.ndarray, rng: np.random.Generator) -> None:
        """Go on from the tokens' present topics, under this prior and with new random streams."""
        self._streams, self._sweeps = rng.integers(2**63, size=self._shards).astype(np.uint64), 0
        self._beta = np.broadcast_to(np.asarray(beta, np.float64), (self.n_topics, self.n_words))
        self._beta_floor = float(np.min(beta))
        self._drifts = self._fractional or np.ndim(beta) > 0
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
        tokens, width = slice(*self._cuts[cell : cell + 2]), self._post_topic.shape[1]
        totals = aligned_zeros(2 * self.n_topics).view(np.float64)
        totals[:] = self._totals
        self._streams[shard] = _sweep(
            self._posts[tokens],
            self._rows[tokens],
            self._weights[tokens],
            self._topics[tokens],
            self._post_topic.reshape(-1),
            self._word_topic.reshape(-1),
            totals,
            self._alpha_floor,
            np.float32(self._beta_floor),
            np.uint64(self._batch),
            self._streams[shard],
            aligned_zeros(width),
            aligned_zeros(width * self._batch),
        )
        return totals - self._totals

    def _recount(self) -> None:
        counts = self.word_counts() + self._beta
        self._word_topic[self._row_of_word, : self.n_topics] = (counts - self._beta_floor).T
        self._totals = counts.sum(axis=1)
        self._post_topic[:, : self.n_topics] = self.post_counts() + (self._alpha - self._alpha_floor)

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
        alpha = self._alpha.astype(np.float64)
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
    alpha: np.float32,
    beta: np.float32,
    batch: np.uint64,
    stream: np.uint64,
    inverses: np.ndarray,
    mass: np.ndarray,
) -> np.uint64:
    """Redraw these tokens, `batch` at a time, and return the random stream's new state. The matrices come flat.

    Topics lie in blocks of 8 lanes. `inverses` holds 1 / totals, and 0 for the padding, which so has no mass. Each step
    is a loop of its own over the batch, short enough for the processor to work on several tokens at once. Indexes are
    unsigned, which spares numba's test for negative ones.
    """
    width, n_tokens, one = np.uint64(len(inverses)), np.uint64(len(topics)), np.uint64(1)
    for topic in range(len(totals)):
        inverses[topic] = np.float32(1) / np.float32(totals[topic])

    def tally(token: int, change: np.float32) -> None:
        topic = topics[token]
        in_post, in_word = posts[token] * width + topic, rows[token] * width + topic
        # Rounding can leave a count a little below 0.
        post_topic[in_post] = max(post_topic[in_post] + change, np.float32(0))
        word_topic[in_word] = max(word_topic[in_word] + change, np.float32(0))
        total = totals[topic] + change
        totals[topic], inverses[topic] = total, np.float32(1) / np.float32(total)

    first = np.uint64(0)
    while first < n_tokens:
        size = batch if first + batch <= n_tokens else one
        for token in range(first, first + size):
            tally(token, -weights[token])

        for place in range(size):
            coming = min(first + place + batch, n_tokens - one)
            coming_post, coming_word, line = posts[coming] * width, rows[coming] * width, np.uint64(0)
            while line < width:
                prefetch(post_topic, coming_post + line)
                prefetch(word_topic, coming_word + line)
                line += _LINE
            in_post, in_word = posts[first + place] * width, rows[first + place] * width
            by_lane, block = unfused(0), np.uint64(0)
            while block < width:
                of_post, of_word = load_unfused(post_topic, in_post + block), load_unfused(word_topic, in_word + block)
                by_lane = by_lane + (of_post + alpha) * (of_word + beta) * load_unfused(inverses, block)
                store(mass, place * width + block, by_lane)
                block += _BLOCK

        for place in range(size):
            stream, bits = next_bits(stream, 24)
            new = _topic_at(np.float32(np.int32(bits) + 1) * np.float32(2.0**-24), mass, place * width, width)
            if new < np.uint64(len(totals)):  # only rounding can reach the padding
                topics[first + place] = new

        for token in range(first, first + size):
            tally(token, weights[token])
        first += size
    return stream


@njit(inline="always")
def _topic_at(share: np.float32, mass: np.ndarray, start: np.uint64, width: np.uint64) -> np.uint64:
    """The topic at this share of the whole mass. From `start`, `mass` holds each lane's sum up to each block.

    It counts its way to a lane, then to a block, and never branches on the draw: the processor would often guess wrong.
    """
    last = width - _BLOCK
    by_lane = load_unfused(mass, start + last)
    running = running_sum(by_lane)
    target = last_everywhere(running) * share
    lane, left = count_below(running, target), target - running + by_lane
    passed = block = np.uint64(0)
    while block < last:
        passed += count_below(load_unfused(mass, start + block), left)
        block += _BLOCK
    return lane + passed * _BLOCK - lane * last  # in each earlier lane, every block was passed
