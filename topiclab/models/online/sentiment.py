"""PSOLDA's sentiment of a topic, S, and the contribution factor c that follows from its changes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from topiclab.corpus import Corpus
from topiclab.errors import InputError
from topiclab.text.characters import fold_terms
from topiclab.text.lexicon import built_in_lexicon

SCORED_WORDS = 15
MOST_NEAREST = 10


class Evidence(NamedTuple):
    """What S is made from, for T topics."""

    words: np.ndarray
    """int32, (T, 15): each topic's top words."""
    chances: np.ndarray
    """float32, (T, 15): their φ; 0 where the topic has no more words."""
    nearest: np.ndarray
    """int32, (T, 15, 10 or 0): each word's nearest words, nearest first."""
    cosines: np.ndarray
    """float32, the same shape."""


def word_polarity(
    corpus: Corpus, positive: Sequence[str], negative: Sequence[str], neutral: Sequence[str], built_in: bool
) -> np.ndarray:
    """x, (V,): 1, −1 or 0 for each word of the vocabulary. The user's three lists overrule the built-in lexicon."""
    marked: dict[str, int] = {}
    for words, polarity in ((positive, 1), (negative, -1), (neutral, 0)):
        for word in fold_terms(words, simplified=True):
            if marked.setdefault(word, polarity) != polarity:
                raise InputError(
                    "'{word}' is in two of the lists of positive, negative and neutral words. Keep it in one."
                ).format(word=word)
    known = {**(built_in_lexicon().polarities if built_in else {}), **marked}
    return np.array([known.get(word, 0) for word in fold_terms(corpus.vocabulary, simplified=True)], np.int8)


def sentiment(evidence: Evidence, polarity: np.ndarray, dictionary_weight: float, nearest: int) -> np.ndarray:
    """S, (T,): w_h · Σ φ_i·x_i over a topic's listed words, plus Σ φ_i·mean_j(sim_ij·x_j) over the others.

    w_h is `dictionary_weight`, and j runs over the n_w = `nearest` nearest words.
    """
    own = polarity[evidence.words]
    listed = (evidence.chances * own).sum(axis=1, dtype=float)
    others = (evidence.chances * (own == 0) * _borrowed(evidence, polarity, nearest)).sum(axis=1, dtype=float)
    # Words that cancel out leave exactly 0, whatever the order of the sum.
    return (dictionary_weight * listed + others).round(8) + 0.0


def similarity_only(evidence: Evidence, polarity: np.ndarray, nearest: int) -> np.ndarray:
    """S with every word scored by its nearest words, listed or not."""
    return (evidence.chances * _borrowed(evidence, polarity, nearest)).sum(axis=1, dtype=float).round(8)


def contribution(now: np.ndarray, before: np.ndarray) -> float:
    """c = 1 − sigmoid(12 · (|n_pos − n'_pos| + |n_neg − n'_neg|) / K), from the K topics' S in two windows."""
    change = abs(int((now >= 0).sum() - (before >= 0).sum())) + abs(int((now < 0).sum() - (before < 0).sum()))
    return float(1 / (1 + np.exp(12 * change / len(now))))


def _borrowed(evidence: Evidence, polarity: np.ndarray, nearest: int) -> np.ndarray:
    votes = evidence.cosines[:, :, :nearest] * polarity[evidence.nearest[:, :, :nearest]]
    return votes.sum(axis=2, dtype=float) / max(nearest, 1)
