"""The one-topic-per-post sampler with a generalised Pólya urn, as in GPU-DMM.

After a post draws topic k, each of its tokens is flagged with probability p(k|w) / max_j p(j|w). A flagged token adds
μ to n_kv for each related word v, until its post is drawn again. The chain has no exact target distribution.
"""

from __future__ import annotations

import numpy as np
from numba import njit
from scipy import sparse

from topiclab.kernels.mixture import MixtureSampler, Pull

_BATCHES = 256


class UrnSampler(MixtureSampler):
    """`related` is (V, V), with an entry at (w, v) for each word v that w promotes, and `promotion` is μ.

    Posts go in 256 batches: a batch takes back what it added, is redrawn post by post, and adds anew.
    """

    def __init__(
        self,
        counts: sparse.csr_array,
        labels: np.ndarray,
        n_topics: int,
        *,
        alpha: float,
        beta: float,
        seed: int,
        related: sparse.csr_array,
        promotion: float,
    ) -> None:
        super().__init__(counts, labels, n_topics, alpha=alpha, beta=beta, seed=seed, shards=1)
        self._related, self._promotion, self._beta = related, promotion, beta
        self.flags = np.zeros(counts.nnz, np.int32)
        """For each entry of `counts`, how many of its tokens are flagged."""
        # Fractions are added and taken back millions of times, and float32 would keep the rounding errors.
        self.word_topic = self.word_topic.astype(np.float64)

    def _sweep_shard(self, pull: Pull | None, greedy: bool, shard: int) -> None:
        assert not greedy
        starts, words, amounts = self._posts
        related = self._related.indptr, self._related.indices
        counts = self.word_topic, self._totals
        size = -(-len(self.labels) // _BATCHES)
        for first in range(0, len(self.labels), size):
            posts = slice(first, min(first + size, len(self.labels)))
            batch = starts[first:], words, self.labels[posts], self.flags
            _promote(*batch, *related, -self._promotion, *counts)
            self._redraw(posts, self._tallies, self._streams[0].random(posts.stop - first), pull)
            _draw_flags(*batch, amounts, related[0], *counts, self.sizes, self._beta, self._streams[0])
            _promote(*batch, *related, self._promotion, *counts)


@njit(cache=True, nogil=True)
def _promote(
    starts: np.ndarray,
    words: np.ndarray,
    labels: np.ndarray,
    flags: np.ndarray,
    related_starts: np.ndarray,
    related: np.ndarray,
    promotion: float,
    word_topic: np.ndarray,
    totals: np.ndarray,
) -> None:
    for post, topic in enumerate(labels):
        for entry in range(starts[post], starts[post + 1]):
            if flags[entry]:
                for link in range(related_starts[words[entry]], related_starts[words[entry] + 1]):
                    word_topic[related[link], topic] += promotion * flags[entry]
                    totals[topic] += promotion * flags[entry]


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _draw_flags(
    starts: np.ndarray,
    words: np.ndarray,
    labels: np.ndarray,
    flags: np.ndarray,
    amounts: np.ndarray,
    related_starts: np.ndarray,
    word_topic: np.ndarray,
    totals: np.ndarray,
    sizes: np.ndarray,
    beta: float,
    rng: np.random.Generator,
) -> None:
    """p(k|w) ∝ m_k · (n_kw + β) / (n_k + Vβ)."""
    scale = sizes / (totals + len(word_topic) * beta)
    for post, topic in enumerate(labels):
        for entry in range(starts[post], starts[post + 1]):
            word, flags[entry] = words[entry], 0
            if related_starts[word] == related_starts[word + 1]:
                continue
            best = 0.0
            for k in range(len(scale)):
                best = max(best, scale[k] * (word_topic[word, k] + beta))
            for _ in range(amounts[entry]):
                flags[entry] += rng.random() * best < scale[topic] * (word_topic[word, topic] + beta)
