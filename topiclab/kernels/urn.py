"""The one-topic-per-post sampler with a generalised Pólya urn, as in GPU-DMM.

After a post draws topic k, each of its tokens is flagged with probability p(k|w) / max_j p(j|w). A flagged token adds
μ to n_kv for each related word v, until its post is drawn again. The chain has no exact target distribution.
"""

from __future__ import annotations

import numpy as np
from numba import njit
from numpy.random import Generator
from scipy import sparse

from topiclab.kernels.mixture import MixtureSampler, Posts, Pull, Tallies

_BATCHES = 256
Links = tuple[np.ndarray, np.ndarray]
"""Where each word's related words start, and those words."""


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
        self._related, self._promotion, self._beta = (related.indptr, related.indices), promotion, beta
        self.flags = np.zeros(counts.nnz, np.int32)
        """For each entry of `counts`, how many of its tokens are flagged."""
        # Fractions are added and taken back millions of times, and float32 would keep the rounding errors.
        self.word_topic = self.word_topic.astype(np.float64)

    def _sweep_shard(self, pull: Pull | None, greedy: bool, shard: int) -> None:
        assert not greedy
        tallies, rng = self._tallies, self._streams[0]
        size = -(-len(self.labels) // _BATCHES)
        for first in range(0, len(self.labels), size):
            posts = slice(first, min(first + size, len(self.labels)))
            batch = self._posts.since(first), self.labels[posts], self.flags, self._related, tallies
            _promote(*batch, -self._promotion)
            self._redraw(posts, tallies, rng.random(posts.stop - first), pull)
            _draw_flags(*batch, self._beta, rng)
            _promote(*batch, self._promotion)


@njit(cache=True, nogil=True)
def _promote(posts: Posts, labels: np.ndarray, flags: np.ndarray, links: Links, tallies: Tallies, by: float) -> None:
    (starts, words, _), (related_starts, related), (word_topic, totals, _) = posts, links, tallies
    for post, topic in enumerate(labels):
        for entry in range(starts[post], starts[post + 1]):
            if flags[entry]:
                for link in range(related_starts[words[entry]], related_starts[words[entry] + 1]):
                    word_topic[related[link], topic] += by * flags[entry]
                    totals[topic] += by * flags[entry]


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _draw_flags(
    posts: Posts, labels: np.ndarray, flags: np.ndarray, links: Links, tallies: Tallies, beta: float, rng: Generator
) -> None:
    """p(k|w) ∝ m_k · (n_kw + β) / (n_k + Vβ)."""
    (starts, words, amounts), related_starts, (word_topic, totals, sizes) = posts, links[0], tallies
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
