"""Two scores for every post and category, learned from the checked posts.

Both have a closed form, also for each example as if it had been left out, so no fold is ever fitted.
"""

from __future__ import annotations

import numpy as np
from scipy import sparse

from topiclab.features.coding.post_features import PostFeatures

MOST_EXAMPLES = 3000
"""The time grows with their cube."""
_WORDS_WEIGHT, _SCORER_WEIGHT, _RIDGE = 0.5, 2.0, 3.5
_DOUBT = 4
"""A word counts as if so many more examples held it, and were like all the others."""


def ridge_scores(features: PostFeatures, start: np.ndarray | None, rows: np.ndarray, answers: np.ndarray) -> np.ndarray:
    """(all rows, K): how far people's `answers`, (examples, K), would lie from the scorer's chances `start`.

    α = (G + ridge · I)⁻¹ · target;    left out, example i scores target_i − α_i / (G + ridge · I)⁻¹_ii
    """
    from scipy import linalg

    target = answers if start is None else answers - start[rows]
    target = target - target.mean(axis=0)
    vectors, words = features.vectors[rows], features.words[rows]
    gram = vectors @ vectors.T + _WORDS_WEIGHT * (words @ words.T).toarray().astype(float)
    if start is not None:
        gram += _SCORER_WEIGHT * start[rows] @ start[rows].T
    gram[np.diag_indices(len(rows))] += _RIDGE
    root = linalg.lapack.dtrtri(linalg.cholesky(gram, lower=True, overwrite_a=True), lower=True)[0]
    alpha = root.T @ (root @ target)
    weights = alpha.astype(np.float32)
    scores = features.vectors @ (vectors.T @ weights) + features.words @ (words.T @ weights * _WORDS_WEIGHT)
    if start is not None:
        scores += start @ (start[rows].T @ weights * _SCORER_WEIGHT)
    scores[rows] = target - alpha / np.einsum("ij,ij->j", root, root)[:, None]
    return scores


def keyword_scores(features: PostFeatures, rows: np.ndarray, answers: np.ndarray) -> np.ndarray:
    """(all rows, K): how much likelier each category is given the post's most telling word, less its own answer.

    Ridge regression spreads its weight over all words, and so is slow to learn that one word settles a category.
    """
    words, usual = features.words, answers.mean(axis=0)
    held = words[rows] > 0
    holders, scores = held.sum(axis=0), np.zeros((words.shape[0], len(usual)), np.float32)
    own = np.repeat(np.arange(len(rows)), np.diff(held.indptr))
    for category, said in enumerate(answers.T):
        excess = held.T @ (said - usual[category])
        scores[:, category] = _row_maxima(words, (excess / (holders + _DOUBT))[words.indices])
        left_out = (excess[held.indices] - (said - usual[category])[own]) / (holders[held.indices] - 1 + _DOUBT)
        scores[rows, category] = _row_maxima(held, left_out)
    return scores**2


def _row_maxima(matrix: sparse.csr_array, values: np.ndarray) -> np.ndarray:
    """Of a value for each entry, and 0."""
    maxima = np.maximum.reduceat(np.append(values, 0), matrix.indptr[:-1])
    return np.where(np.diff(matrix.indptr) > 0, maxima.clip(0), 0)
