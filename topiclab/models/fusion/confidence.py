"""From scores to shares that are about as sure as they are right, and to no topic for a post that fits none."""

from __future__ import annotations

from bisect import bisect_left
from dataclasses import dataclass

import numpy as np

from topiclab.kernels.softmax import softmax
from topiclab.kernels.threads import in_blocks
from topiclab.models.fusion.posts import Posts
from topiclab.models.fusion.scorer import Learner, Left, Scorer
from topiclab.result import sum_by_label
from topiclab.vectors.sphere import cosines_to_others

_TURNED_AWAY = 0.045
"""At most this share of further posts of the same kind."""
_FROM_OTHERS = 0.3
_SHARPNESS = 12
_CHECKED_POSTS = 5000
_TEMPERATURES = np.geomspace(0.1, 1000, 8192)
_LENGTH_OF_VECTOR = 8
"""In words. The noise in a score grows as the root of the post's length plus this."""


@dataclass(frozen=True, eq=False)
class Confidence:
    temperature: np.ndarray
    least_fit: np.ndarray
    """A post fits no topic if `_fits` gives less than this."""

    @classmethod
    def learn(cls, scorer: Scorer, learner: Learner) -> tuple[Confidence, np.ndarray]:
        """With the shares of the fitted posts."""
        posts, scores = learner.posts, _scores(scorer, learner.posts)
        temperature = np.array(_temperature(scores, posts), np.float32)
        shares = _softened(scores, temperature)
        if_unseen = _fits(scorer, posts, shares, learner.left_without_itself(shares.argmax(axis=1)))
        # Where topics explain even their worst posts better than a blind guess would, none is turned away.
        blind_guess = -np.log(np.bincount(posts.word_languages).max() + 1)
        learned = cls(temperature, np.array(min(np.quantile(if_unseen, _TURNED_AWAY, method="lower"), blind_guess)))
        return learned, learned._without_misfits(shares, scorer, posts)

    def shares(self, scorer: Scorer, posts: Posts) -> np.ndarray:
        return self._without_misfits(_softened(_scores(scorer, posts), self.temperature), scorer, posts)

    def _without_misfits(self, shares: np.ndarray, scorer: Scorer, posts: Posts) -> np.ndarray:
        misfits = _fits(scorer, posts, shares) < self.least_fit
        shares[misfits if posts.seeded is None else misfits & ~posts.seeded.any(axis=1)] = 0
        return shares


def _softened(scores: np.ndarray, temperature: np.ndarray) -> np.ndarray:
    """In place."""
    in_blocks(lambda rows: np.copyto(scores[rows], softmax(scores[rows], float(temperature))), len(scores))
    return scores


def _fits(scorer: Scorer, posts: Posts, shares: np.ndarray, left: Left | None = None) -> np.ndarray:
    """The mean log-chance of each post's words in its topic, plus its share of that topic less a half.

    An unknown word is as unlikely as any can be there. A word may also come from any other topic, so that a post on
    two known subjects still fits.
    """
    chances = np.exp(scorer.log_chances)
    chances = (1 - _FROM_OTHERS) * chances + _FROM_OTHERS * chances.mean(axis=0)
    logs, least = np.log(chances), np.log(chances.min(axis=1))

    def fits(block: slice) -> np.ndarray:
        entries, labels, unknown = posts.features[block].tocoo(), shares[block].argmax(axis=1), posts.unknown[block]
        topics, best = labels[entries.row], shares[block][np.arange(len(labels)), labels]
        found = logs[topics, entries.col] + (np.log(left(topics, entries.col, entries.data)) if left else 0)
        total = np.bincount(entries.row, entries.data * found) + unknown * least[labels]
        return total / (np.bincount(entries.row, entries.data) + unknown) + best - 0.5

    return np.concatenate([np.empty(0), *in_blocks(fits, len(shares), 4096)])


def _scores(scorer: Scorer, posts: Posts) -> np.ndarray:
    scores = np.empty((len(posts.vectors), len(scorer.offsets)), np.float32)
    scorer.in_blocks(posts, lambda block, found: np.copyto(scores[block], found))
    scores /= np.sqrt(posts.features.sum(axis=1) + _LENGTH_OF_VECTOR)[:, None]
    return scores


def _temperature(scores: np.ndarray, posts: Posts) -> float:
    """Scores count a post's words as independent witnesses, and so are far too sure, though they rank well. They are
    cooled until they are, on the whole, as sure as the cosines between each post and the others of each topic."""
    labels, checked = scores.argmax(axis=1), slice(None, None, len(scores) // _CHECKED_POSTS + 1)
    sums, sizes = sum_by_label(posts.vectors, labels, scores.shape[1]), np.bincount(labels, minlength=scores.shape[1])
    cosines = cosines_to_others(posts.vectors[checked], labels[checked], sums).T
    wanted, some = softmax(_SHARPNESS * cosines + np.log(sizes + 1e-9)).max(axis=1).mean(), scores[checked]
    best = np.arange(len(some)), labels[checked]
    too_sure = bisect_left(_TEMPERATURES, True, key=lambda tried: softmax(some, tried)[best].mean() <= wanted)
    return _TEMPERATURES[min(too_sure, len(_TEMPERATURES) - 1)]
