"""Fusion's topics as a linear score, learned by soft EM. It places old and new posts alike.

    s_dk = log m_k + Σ_w c_dw · g_w · log φ_kw + κ/50 · (e_d − μ_k / 2)ᵀ Σ⁻¹ μ_k

Σ is the spread of vectors within topics, so that ways in which the posts of one topic differ count for little. g_w is
greater the better word w tells topics apart. In a corpus of two languages, each has its own m_k and φ_k.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from topiclab.kernels.products import Strips, squares_of, times, turned
from topiclab.kernels.softmax import softmax
from topiclab.kernels.threads import in_blocks
from topiclab.models.fusion.posts import Posts
from topiclab.result import sum_by_label

Left = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]
"""Gives a number for each entry of the features, from its post's topic, its word and its count."""

BY_TOPIC = "log_chances", "directions", "offsets"
SEED_PULL = 20
_PRIOR_POWER = 0.75
_KAPPA_UNIT = 50
_AXES = 128
_OWN_COUNT = 0.5
"""Taken off every count of a word in a topic, or a post would be held where it is by its own rare words."""
_SOFTNESS = 2
_EVEN_SPREAD, _POSTS_FOR_SPREAD = 0.2, 2000
"""Σ is drawn this far towards a sphere, and further where posts are few beside the second number."""


@dataclass(frozen=True, eq=False)
class Scorer:
    log_chances: np.ndarray
    """(K, F): log φ."""
    directions: np.ndarray
    """(K, width): κ/50 · Σ⁻¹ μ_k."""
    offsets: np.ndarray
    """(K, languages): all that does not depend on the post."""
    word_weights: np.ndarray
    """(F,): g."""

    def in_blocks(self, posts: Posts, use: Callable[[slice, np.ndarray], None]) -> None:
        """Hand over s, a block of posts at a time. A row is the same to the last bit in any company."""
        by_word, by_axis = Strips((self.log_chances * self.word_weights).T), Strips(self.directions.T)

        def score(block: slice) -> None:
            scores = by_axis.weighted_by_dense(posts.vectors[block])
            scores += by_word.weighted_by(posts.features, block) + self.offsets.T[posts.languages[block]]
            if posts.seeded is not None:
                scores[:, : posts.seeded.shape[1]] += np.float32(SEED_PULL) * posts.seeded[block]
            use(block, scores)

        in_blocks(score, len(posts.vectors))


@dataclass(frozen=True, eq=False)
class Learner:
    posts: Posts
    alpha: float
    beta: float
    kappa: float

    @cached_property
    def prior(self) -> np.ndarray:
        """β_w. An even prior spends its mass on rare words, and so empties small topics of a large vocabulary."""
        commonness = (self._totals + 1) ** _PRIOR_POWER
        return self.beta * commonness / commonness.mean()

    @cached_property
    def on_main_axes(self) -> np.ndarray:
        """The posts' vectors, shortened for the survey and the searches."""
        return turned(self.posts.vectors, np.linalg.eigh(self._squares)[1][:, ::-1][:, :_AXES].astype(np.float32))

    def from_labels(self, labels: np.ndarray) -> Scorer:
        return self._from_shares(np.eye(labels.max() + 1, dtype=np.float32)[labels])

    def sweep(self, scorer: Scorer) -> tuple[Scorer, np.ndarray, float]:
        """One step of EM. Also the labels that `scorer` gave, and the log-likelihood per word of its m and φ."""
        shares = np.empty((len(self.posts.vectors), len(scorer.offsets)), np.float32)
        scorer.in_blocks(self.posts, lambda block, scores: np.copyto(shares[block], softmax(scores, _SOFTNESS)))
        counts = self._counts(shares)
        likelihood = np.einsum("kf,kf->", counts, scorer.log_chances, dtype=float) / counts.sum(dtype=float)
        return self._from_shares(shares, counts), shares.argmax(axis=1), float(likelihood)

    def left_without_itself(self, labels: np.ndarray) -> Left:
        """The part of φ in a post's topic that is not owed to the post itself."""
        by_topic = self._counts(np.eye(labels.max() + 1, dtype=np.float32)[labels]) - _OWN_COUNT

        def left(topics: np.ndarray, words: np.ndarray, amounts: np.ndarray) -> np.ndarray:
            counts, prior = by_topic[topics, words], self.prior[words]
            return (np.maximum(counts - amounts, 0) + prior) / (counts + prior)

        return left

    def _from_shares(self, shares: np.ndarray, counts: np.ndarray | None = None) -> Scorer:
        counts = self._counts(shares) if counts is None else counts
        sizes = sum_by_label(shares, self.posts.languages).T + self.alpha
        chances = np.maximum(counts - _OWN_COUNT, 0) + self.prior.astype(np.float32)
        chances /= sum_by_label(chances.T, self.posts.word_languages).T[:, self.posts.word_languages]
        directions, offsets = self._discriminants(shares)
        return Scorer(
            np.log(chances),
            directions.astype(np.float32),
            (offsets[:, None] + np.log(sizes)).astype(np.float32),
            self._word_weights(chances, sizes / sizes.sum(axis=0)),
        )

    def _word_weights(self, chances: np.ndarray, sizes: np.ndarray) -> np.ndarray:
        """The root of what a word tells of the topic, in nats, beside the mean over all tokens."""
        before = sizes.astype(np.float32)[:, self.posts.word_languages]
        lift = chances / (chances * before).sum(axis=0)
        told = np.maximum((before * lift * np.log(lift)).sum(axis=0), 0) + 1e-9
        return np.sqrt(told / np.average(told, weights=self._totals)).astype(np.float32)

    def _discriminants(self, shares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        vectors, sizes = self.posts.vectors, shares.sum(axis=0, dtype=float) + 1e-9
        means = sum(in_blocks(lambda block: shares[block].T @ vectors[block], len(vectors), 8192)) / sizes[:, None]
        spread = (self._squares - (means.T * sizes) @ means) / len(vectors)
        even = _EVEN_SPREAD + (1 - _EVEN_SPREAD) * _POSTS_FOR_SPREAD / (_POSTS_FOR_SPREAD + len(vectors))
        sphere = np.eye(len(spread)) * max(spread.trace(), 0.01) / len(spread)
        directions = np.linalg.solve((1 - even) * spread + even * sphere, means.T).T * self.kappa / _KAPPA_UNIT
        return directions, -(directions * means).sum(axis=1) / 2

    def _counts(self, shares: np.ndarray) -> np.ndarray:
        """(K, F)."""
        return times(self._by_word, shares).T

    @cached_property
    def _totals(self) -> np.ndarray:
        return self.posts.features.sum(axis=0, dtype=float)

    @cached_property
    def _by_word(self) -> sparse.csr_array:
        return self.posts.features.T.tocsr()

    @cached_property
    def _squares(self) -> np.ndarray:
        return squares_of(self.posts.vectors)
