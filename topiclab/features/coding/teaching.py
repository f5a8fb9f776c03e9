"""Chances for every post, learned from the checked ones.

Ridge regression on a post's vector, its words and the scorer's chances has a closed form, also for each example as
if it had been left out. A few weights then turn those scores, and the scorer's chances, into calibrated chances.
"""

from __future__ import annotations

import numpy as np
from scipy import linalg

from topiclab.features.coding.post_features import PostFeatures

MOST_EXAMPLES = 2500
"""The time grows with their cube."""
_WORDS_WEIGHT, _SCORER_WEIGHT, _RIDGE = 0.5, 1.0, 3.0
_LEAST_CHANCE = 1e-4
_MOST_CALIBRATING = 5000


def ridge_scores(features: PostFeatures, start: np.ndarray | None, rows: np.ndarray, answers: np.ndarray) -> np.ndarray:
    """(all rows, K): how far people's `answers`, (examples, K), would lie from the scorer's chances `start`.

    α = (G + ridge · I)⁻¹ · target;    left out, example i scores target_i − α_i / (G + ridge · I)⁻¹_ii
    """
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


def calibrated(scores: np.ndarray, start: np.ndarray | None, rows: np.ndarray, answers: np.ndarray) -> np.ndarray:
    """softmax(a · log start + b · scores + c_k), with a, b and c held near what leaves the scorer as it is."""
    from scipy.optimize import minimize

    rows, answers, size = rows[:_MOST_CALIBRATING], answers[:_MOST_CALIBRATING], scores.shape[1]
    logs = np.zeros_like(scores) if start is None else np.log(start + _LEAST_CHANCE)
    usual = np.array([1, 10 if start is None else 3, *np.zeros(size)])
    firmness = 1 / np.array([0.4, 6 if start is None else 2, *np.full(size, 1.0)]) ** 2
    inputs = np.stack([logs[rows], scores[rows]], axis=2).astype(float)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        chances = softmax(inputs @ weights[:2] + weights[2:])
        misses, pull = chances - answers, firmness * (weights - usual)
        slopes = np.concatenate([np.tensordot(misses, inputs), misses.sum(axis=0)])
        return pull @ (weights - usual) / 2 - np.log((chances * answers).sum(axis=1) + 1e-300).sum(), slopes + pull

    bounds = [(0.05, None), (0 if start is not None else 1, None), *[(None, None)] * size]
    weights = minimize(loss, usual, jac=True, method="L-BFGS-B", bounds=bounds, tol=1e-6).x.astype(np.float32)
    return softmax(weights[0] * logs + weights[1] * scores + weights[2:])


def at_levels_of(start: np.ndarray, chances: np.ndarray, posts: np.ndarray) -> np.ndarray:
    """The chances, scaled until their means over a mask are the scorer's: picked posts say nothing about levels."""
    wanted, some, scale = start[posts].mean(axis=0), chances[posts], np.ones(start.shape[1], np.float32)
    for _ in range(30):
        scale = wanted / (some.T @ (1 / (some @ scale)) / len(some) + 1e-12)
    return chances * scale / (chances @ scale)[:, None]


def softmax(logits: np.ndarray) -> np.ndarray:
    powers = np.exp(logits - logits.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)
