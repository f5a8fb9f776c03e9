"""A unit vector for each post, from its words alone.

One part is learned from which words meet in this corpus, and the other is the sum of the shipped word vectors. Where
both languages are common, each is centred by itself, and its learned part is turned to lie along its shipped part,
so that posts on one subject come together whatever their language.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from topiclab.corpus import Corpus
from topiclab.kernels.products import Strips
from topiclab.kernels.threads import in_blocks, together
from topiclab.result import holdings, sum_by_label
from topiclab.vectors.cooccurrence import cooccurrence_vectors
from topiclab.vectors.shipped import WIDTH, shipped_vectors
from topiclab.vectors.sphere import unit

DIMENSIONS = 160
_SHIPPED_WEIGHT = 0.35
_LEAST_SHARE, _LEAST_POSTS = 0.05, 20
"""Of the rarer language, for a corpus to count as being in both."""


@dataclass(frozen=True, eq=False)
class PostSpace:
    """What places posts of one vocabulary, each by itself. Their `pieces` are (D, P) counts of words or parts."""

    piece_vectors: np.ndarray
    """(P, learned width)."""
    rarity: np.ndarray
    """(V,): the weight of each word's shipped vector."""
    means: np.ndarray
    """(languages, learned width + shipped width)."""
    turns: np.ndarray
    """(2, learned width, shipped width) for two languages, and empty for one."""

    @classmethod
    def learn(cls, corpus: Corpus, pieces: sparse.csr_array, dimensions: int) -> tuple[PostSpace, np.ndarray]:
        """With the vectors of these posts. No seed has a say in either."""
        rarity = np.log1p(len(corpus) / (1 + holdings(corpus).sum(axis=0))).astype(np.float32)
        piece_vectors, word_vectors = together(
            lambda: cooccurrence_vectors(pieces, dimensions, np.random.default_rng(0)), lambda: _shipped(corpus, rarity)
        )
        sums, width = _sums(corpus, pieces, piece_vectors, word_vectors), piece_vectors.shape[1]
        languages = _is_chinese(corpus).astype(int)
        if np.bincount(languages, minlength=2).min() < max(_LEAST_SHARE * len(corpus), _LEAST_POSTS):
            languages[:] = 0
        means = (sum_by_label(sums, languages) / np.bincount(languages)[:, None]).astype(np.float32)
        turns = np.zeros((2 if languages.any() else 0, width, sums.shape[1] - width), np.float32)
        for language, turn in enumerate(turns):
            centred = sums[languages == language] - means[language]
            left, _, right = np.linalg.svd(centred[:, :width].T @ centred[:, width:], full_matrices=False)
            turn[:] = left @ right
        space = cls(piece_vectors, rarity, means, turns)
        return space, space._finished(sums, languages)

    @property
    def width(self) -> int:
        return 2 * self.turns.shape[2] if len(self.turns) else self.means.shape[1]

    def languages(self, corpus: Corpus) -> np.ndarray:
        """Each post's row of `means`."""
        return _is_chinese(corpus).astype(int) if len(self.turns) else np.zeros(len(corpus), int)

    def vectors(self, corpus: Corpus, pieces: sparse.csr_array) -> np.ndarray:
        sums = _sums(corpus, pieces, self.piece_vectors, _shipped(corpus, self.rarity))
        return self._finished(sums, self.languages(corpus))

    def _finished(self, sums: np.ndarray, languages: np.ndarray) -> np.ndarray:
        vectors = sums if self.width == sums.shape[1] else np.empty((len(sums), self.width), np.float32)

        def finish(posts: slice) -> None:
            learned, shipped = np.hsplit(sums[posts] - self.means[languages[posts]], [self.piece_vectors.shape[1]])
            if len(self.turns):
                # Unlike BLAS, einsum rounds a row in the same way whatever rows are beside it.
                first, second = (np.einsum("di,ij->dj", learned, turn) for turn in self.turns)
                learned = np.where(languages[posts, None], second, first)
            parts = unit(learned) * (1 - _SHIPPED_WEIGHT) ** 0.5, unit(shipped) * _SHIPPED_WEIGHT**0.5
            vectors[posts] = np.hstack(parts)

        in_blocks(finish, len(sums))
        return vectors


def post_vectors(corpus: Corpus) -> np.ndarray:
    """float32, (D, width), for a run of any model."""
    return PostSpace.learn(corpus, corpus.counts.astype(np.float32), DIMENSIONS)[1]


def chinese_words(corpus: Corpus) -> np.ndarray:
    """bool, (V,)."""
    return np.array(["\u3400" <= max(word) <= "\u9fff" for word in corpus.vocabulary])


def _is_chinese(corpus: Corpus) -> np.ndarray:
    return 3 * (corpus.counts @ chinese_words(corpus).astype(np.int32)) > corpus.lengths


def _shipped(corpus: Corpus, rarity: np.ndarray) -> Strips:
    used, vectors = np.flatnonzero(corpus.word_counts), np.zeros((corpus.n_words, WIDTH), np.float32)
    vectors[used] = shipped_vectors([corpus.vocabulary[word] for word in used.tolist()]) * rarity[used, None]
    return Strips(vectors)


def _sums(corpus: Corpus, pieces: sparse.csr_array, piece_vectors: np.ndarray, shipped: Strips) -> np.ndarray:
    """Both parts side by side, each of length 1."""
    holds, learned = holdings(corpus), Strips(piece_vectors)
    sums = np.empty((len(corpus), piece_vectors.shape[1] + WIDTH), np.float32)

    def add_up(posts: slice) -> None:
        sums[posts, :-WIDTH] = unit(learned.weighted_by(pieces, posts))
        sums[posts, -WIDTH:] = unit(shipped.weighted_by(holds, posts))

    in_blocks(add_up, len(sums))
    return sums
