"""From a post's words to its topic weights, with trained arrays and without torch.

    a_i = u_i + Σ_j softmax_j(q_i · k_j / √width) · v_j          weights_k = (unit(unit(Σ_i a_i) − mean)) · anchor_k

`network.py` trains the same function.
"""

from __future__ import annotations

import dataclasses
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numba import njit
from scipy import sparse

from topiclab.corpus import Corpus
from topiclab.kernels.threads import in_blocks
from topiclab.models.saved_arrays import SavedArrays
from topiclab.result import TopicResult
from topiclab.vectors.sphere import unit

LONGEST_PIECE = 128
"""Attention costs the square of the length, so a longer post is read in pieces. No word is left out."""


def piece_starts(corpus: Corpus) -> np.ndarray:
    """Like `corpus.starts`, with each long post cut into even pieces."""
    pieces = -(-corpus.lengths // LONGEST_PIECE)
    posts = np.repeat(np.arange(len(corpus)), pieces)
    nth = np.arange(len(posts)) - np.repeat(np.cumsum(pieces) - pieces, pieces)
    return np.append(corpus.starts[posts] + nth * corpus.lengths[posts] // pieces[posts], corpus.starts[-1])


@dataclass(frozen=True, eq=False)
class Reader:
    """All float32."""

    inputs: np.ndarray
    """u, (V, width)."""
    mean: np.ndarray
    """(width,): what all posts have in common."""
    anchors: np.ndarray
    """(K, width): the direction of each topic's posts. The longer they are, the sharper the weights."""
    query: np.ndarray | None = None
    key: np.ndarray | None = None
    value: np.ndarray | None = None
    """The attention's matrices, each with a row for each axis of u; None without attention."""

    def arrays(self) -> dict[str, np.ndarray]:
        """What to save beside `anchors`, which follow the topics' numbers."""
        named = {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}
        return {name: array for name, array in named.items() if array is not None and name != "anchors"}

    @classmethod
    def of(cls, result: TopicResult) -> Reader:
        saved = {**result.arrays, **result.by_topic}
        return cls(**{field.name: saved[field.name] for field in dataclasses.fields(cls) if field.name in saved})

    @staticmethod
    def check(saved: SavedArrays) -> None:
        width = saved.numbers("inputs", saved.words, None).shape[1]
        saved.numbers("mean", width)
        saved.numbers("anchors", saved.topics, width)
        if "value" in saved:
            saved.numbers("value", width, width)
            saved.numbers("key", *saved.numbers("query", width, None).shape)

    def post_vectors(self, corpus: Corpus) -> np.ndarray:
        """(D, width): the sum of each post's attended word vectors."""
        total = corpus.counts.astype(np.float32) @ self.inputs
        if self.value is None:
            return total
        (queries, keys), starts = self._queries_and_keys, piece_starts(corpus)
        received = np.zeros(len(corpus.words), np.float32)
        in_blocks(
            lambda part: _receive(corpus.words, starts[part.start : part.stop + 1], queries, keys, received),
            len(starts) - 1,
        )
        return total + sparse.csr_array((received, corpus.words, corpus.starts), corpus.counts.shape) @ self._values

    def post_weights(self, corpus: Corpus) -> np.ndarray:
        """(D, K), before the softmax."""
        return self._weigh(self.post_vectors(corpus))

    def word_weights(self) -> np.ndarray:
        """(V, K): the weights of each word as a post of its own."""
        return self._weigh(self.inputs if self.value is None else self.inputs + self._values)

    def attention(self, words: np.ndarray) -> np.ndarray:
        """For one piece of a post: row i holds the shares of word i's attention."""
        return _attention(words, *self._queries_and_keys)

    def _weigh(self, vectors: np.ndarray) -> np.ndarray:
        # Unlike BLAS, einsum rounds a row in the same way whatever rows are beside it.
        return np.einsum("dj,kj->dk", unit(unit(vectors) - self.mean), self.anchors)

    @cached_property
    def _values(self) -> np.ndarray:
        return self.inputs @ self.value

    @cached_property
    def _queries_and_keys(self) -> tuple[np.ndarray, np.ndarray]:
        assert self.query is not None
        return self.inputs @ self.query / np.float32(self.query.shape[1] ** 0.5), self.inputs @ self.key


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _attention(words: np.ndarray, queries: np.ndarray, keys: np.ndarray) -> np.ndarray:
    shares = np.empty((len(words), len(words)), np.float32)
    for i in range(len(words)):
        largest, total = np.float32(-1e30), np.float32(0)
        for j in range(len(words)):
            score = np.float32(0)
            for axis in range(queries.shape[1]):
                score += queries[np.uint32(words[i]), axis] * keys[np.uint32(words[j]), axis]
            shares[i, j], largest = score, max(largest, score)
        for j in range(len(words)):
            shares[i, j] = np.exp(shares[i, j] - largest)
            total += shares[i, j]
        for j in range(len(words)):
            shares[i, j] /= total
    return shares


@njit(cache=True, nogil=True)
def _receive(words: np.ndarray, starts: np.ndarray, queries: np.ndarray, keys: np.ndarray, out: np.ndarray) -> None:
    """Add to each token's place in `out` the attention that the words of its piece give it."""
    for piece in range(len(starts) - 1):
        first = starts[piece]
        shares = _attention(words[first : starts[piece + 1]], queries, keys)
        for i in range(len(shares)):
            for j in range(len(shares)):
                out[first + j] += shares[i, j]
