"""Dividing a topic's posts in two, for the tree and for Split alike.

The posts' vectors find the two sides. Naive Bayes then learns them as word weights, which place old and new posts.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from topiclab.corpus import Corpus
from topiclab.result import rank_words
from topiclab.tree import Division
from topiclab.vectors.posts import post_vectors
from topiclab.vectors.sphere import unit

# These bound the costly part, the vectors. Word weights are learned from all posts.
_MOST_POSTS = 20_000
_MOST_TOKENS = 300_000
_OF_EVERY_TOPIC = 30
_MOST_WORDS = 1000
_STARTS = 3
_ROUNDS = 6
_SHARPNESSES = np.geomspace(0.03, 2, 13)
# A post's vector is made of the same few words, so the two agree more often than either is right.
_DOUBT = 3


class Divided(NamedTuple):
    division: Division
    sides: tuple[np.ndarray, np.ndarray]
    """The posts of each, the larger first."""
    gain: float
    """The sum, over the posts, of how much nearer by cosine they are to their side's centre than to the topic's."""


@dataclass(frozen=True, eq=False)
class Divider:
    """Posts, with vectors for a sample of them."""

    corpus: Corpus
    vectors: np.ndarray
    places: np.ndarray
    """(D,): each post's row of `vectors`, or -1."""

    @classmethod
    def of(cls, corpus: Corpus, topics: Sequence[np.ndarray]) -> Divider:
        """For these topics' posts. The sample is random, but has some posts of even the smallest topic."""
        rng = np.random.default_rng(0)
        firsts, others = zip(*(np.split(rng.permutation(posts), [_OF_EVERY_TOPIC]) for posts in topics), strict=True)
        shuffled = np.concatenate([rng.permutation(np.concatenate(part)) for part in (firsts, others)])[:_MOST_POSTS]
        sample = np.sort(shuffled[: np.searchsorted(np.cumsum(corpus.lengths[shuffled]), _MOST_TOKENS) + 1])
        places = np.full(len(corpus), -1)
        places[sample] = np.arange(len(sample))
        return cls(corpus, post_vectors(_compact(corpus.select(sample))), places)

    def vectors_of(self, posts: np.ndarray) -> np.ndarray:
        """Of those that are in the sample."""
        places = self.places[posts]
        return self.vectors[places[places >= 0]]

    def divide(self, posts: np.ndarray, least: int) -> Divided | None:
        """None if they are too much alike, or if a side would have fewer than `least`."""
        vectors, sampled = self.vectors_of(posts), self.places[posts] >= 0
        if len(posts) < 2 * least or len(vectors) < 2:
            return None
        words, counts = _own_words(self.corpus.counts[posts])
        learned, sides = counts[sampled], _two_means(vectors)
        if not _has_both(sides):
            return None
        sharpness = _sharpness(learned, sides)
        weights, threshold = _naive_bayes(learned, sides)
        if not sampled.all() and _has_both(sides := counts @ weights > threshold):
            weights, threshold = _naive_bayes(counts, sides)
        leads = counts @ weights - threshold
        if 2 * np.count_nonzero(leads > 0) > len(posts):
            weights, threshold, leads = -weights, -threshold, -leads
        sides = leads > 0
        if not _has_both(sides, least):
            return None
        weighed = map(self.corpus.vocabulary.__getitem__, words[weights != 0].tolist())
        by_word = dict(zip(weighed, weights[weights != 0].tolist(), strict=True))
        gain = _tightening(vectors, sides[sampled]) / sampled.mean()
        return Divided(Division(by_word, threshold, sharpness), (posts[~sides], posts[sides]), gain)


def _renumbered(tokens: np.ndarray, n_words: int) -> tuple[np.ndarray, np.ndarray]:
    """The words that occur, and each token as a position among those. A few posts use little of a vocabulary."""
    occurs, places = np.zeros(n_words, bool), np.empty(n_words, np.int32)
    occurs[tokens] = True
    words = np.flatnonzero(occurs)
    places[words] = np.arange(len(words))
    return words, places.take(tokens)


def _compact(corpus: Corpus) -> Corpus:
    words, tokens = _renumbered(corpus.words, corpus.n_words)
    return dataclasses.replace(corpus, vocabulary=tuple(corpus.vocabulary[word] for word in words), words=tokens)


def _own_words(counts: sparse.csr_array) -> tuple[np.ndarray, sparse.csr_array]:
    words, columns = _renumbered(counts.indices, counts.shape[1])
    return words, sparse.csr_array((counts.data.astype(float), columns, counts.indptr))


def _has_both(sides: np.ndarray, least: int = 1) -> bool:
    return least <= int(sides.sum()) <= len(sides) - least


def _by_side(counts: sparse.csr_array, sides: np.ndarray) -> np.ndarray:
    return (counts.T @ np.column_stack([~sides, sides]).astype(float)).T


def _two_means(vectors: np.ndarray) -> np.ndarray:
    """The tightest of the clusterings that start from each of the first principal axes."""
    centred, total = vectors - vectors.mean(axis=0), vectors.sum(axis=0)
    axes = np.random.default_rng(0).standard_normal((vectors.shape[1], _STARTS), np.float32)
    for _ in range(_ROUNDS):
        axes = np.linalg.qr(centred.T @ (centred @ axes))[0]
    tries = centred @ axes > 0
    for _ in range(_ROUNDS):
        sums = tries.T.astype(np.float32) @ vectors
        tries = vectors @ (unit(sums) - unit(total - sums)).T > 0
    return max(tries.T, key=lambda sides: _tightening(vectors, sides))


def _tightening(vectors: np.ndarray, sides: np.ndarray) -> float:
    """How much the posts' cosines with their centre gain in all, if each side has a centre of its own."""
    total, second = vectors.sum(axis=0), sides.astype(np.float32) @ vectors
    return float(np.linalg.norm(second) + np.linalg.norm(total - second) - np.linalg.norm(total))


def _log_odds(counts: np.ndarray, totals: np.ndarray) -> np.ndarray:
    """For (2, n) counts of words on sides with these totals. One more count, shared by size, steadies rare words."""
    first, second = counts / totals[:, None] + 1 / totals.sum()
    return np.log(second / first)


def _naive_bayes(counts: sparse.csr_array, sides: np.ndarray) -> tuple[np.ndarray, float]:
    """A weight for each word, 0 for all but those that tell most, and the threshold."""
    both = _by_side(counts, sides)
    weights = _log_odds(both, both.sum(axis=1)).round(3)
    kept = np.zeros(len(weights))
    telling = rank_words(abs(weights) * both.sum(axis=0, keepdims=True), _MOST_WORDS)[0]
    kept[telling] = weights[telling]
    return kept, float(np.log(np.count_nonzero(~sides) / np.count_nonzero(sides)))


def _sharpness(counts: sparse.csr_array, sides: np.ndarray) -> float:
    """Naive Bayes is too sure. This factor makes its log odds best foretell the side that a post's vector is on, with
    the post's own words left out of the counts."""
    both, posts = _by_side(counts, sides), np.repeat(np.arange(len(sides)), np.diff(counts.indptr))
    others = both[:, counts.indices] - counts.data * np.stack([~sides, sides])[:, posts]
    leads = np.bincount(posts, counts.data * _log_odds(others, both.sum(axis=1)), len(sides))
    leads -= np.log(np.count_nonzero(~sides) / np.count_nonzero(sides))
    losses = np.logaddexp(0, -_SHARPNESSES[:, None] * np.where(sides, leads, -leads)).sum(axis=1)
    return round(float(_SHARPNESSES[losses.argmin()]) / _DOUBT, 3)
