"""What one window of an online model hands to the next."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from topiclab.result import row_shares


@dataclass(frozen=True, eq=False)
class WindowFit:
    """K topics over one window's D posts and V words."""

    posts: np.ndarray
    """(D,): numbers in the corpus, ascending."""
    words: np.ndarray
    """(V,): the window's vocabulary, as numbers in the corpus's, ascending."""
    word_counts: np.ndarray
    """n_kw, (K, V)."""
    post_counts: np.ndarray
    """n_dk, (D, K)."""
    beta: np.ndarray | float
    alpha: np.ndarray | float

    def topic_word(self) -> np.ndarray:
        """φ_kw, (K, V)."""
        return row_shares(self.word_counts + self.beta)


def over_words(values: np.ndarray, known: np.ndarray, wanted: np.ndarray, missing: float = 0.0) -> np.ndarray:
    """(K, len(known)) values, moved to the vocabulary `wanted`."""
    _, here, there = np.intersect1d(known, wanted, assume_unique=True, return_indices=True)
    moved = np.full((len(values), len(wanted)), missing, values.dtype)
    moved[:, there] = values[:, here]
    return moved


def carried_beta(last: WindowFit, words: np.ndarray, beta: float, contribution: float) -> np.ndarray:
    """β'_kw = (1 − c)·β0 + c·K·V·β0·ñ_kw / Σñ, with ñ the last window's counts plus prior; new words at β0."""
    counts = over_words(last.word_counts + last.beta, last.words, words, beta)
    return (1 - contribution) * beta + contribution * counts.size * beta * counts / counts.sum()


def carried_alpha(last: WindowFit, posts: np.ndarray, alpha: float) -> np.ndarray:
    """α'_dk = D_old·K·α0·ñ_dk / Σñ for the posts that stay, and α0 for new posts."""
    _, here, there = np.intersect1d(last.posts, posts, assume_unique=True, return_indices=True)
    prior = np.full((len(posts), last.post_counts.shape[1]), alpha)
    if len(here):
        counts = (last.post_counts + last.alpha)[here]
        prior[there] = counts.size * alpha * counts / counts.sum()
    return prior


def history_beta(history: Sequence[WindowFit], words: np.ndarray, beta: float, contribution: float) -> np.ndarray:
    """OLDA's β_kw = (1 − c)·β0 + c·V·β0·Σ_j ω_j·φ_kw(j), with ω rising as 1, 2, 3, … to the latest window."""
    mixed = sum(age * over_words(fit.topic_word(), fit.words, words) for age, fit in enumerate(history, 1))
    mixed = np.asarray(mixed) + 1e-12  # even, where no word is left of the earlier vocabularies
    return (1 - contribution) * beta + contribution * len(words) * beta * mixed / mixed.sum(axis=1, keepdims=True)
