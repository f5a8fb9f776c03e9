"""Chances for every post, learned from the checked ones.

Ridge regression on a post's vector, its words and the scorer's chances has a closed form, also for each example as
if it had been left out. A few weights then turn those scores, and the scorer's chances, into calibrated chances.
"""

from __future__ import annotations

import numpy as np

from topiclab.features.coding.post_features import PostFeatures

MOST_EXAMPLES = 3000
"""The time grows with their cube."""
_WORDS_WEIGHT, _SCORER_WEIGHT, _RIDGE = 0.5, 2.0, 3.5
_LEAST_CHANCE = 0.02
_FREEDOM = 2
_MOST_CALIBRATING = 5000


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


def calibrated(scores: np.ndarray, start: np.ndarray | None, rows: np.ndarray, answers: np.ndarray) -> np.ndarray:
    """softmax(a · log start + b · scores + c_k), fitted to the `answers` for `rows`, each of which is then left out.

    The weights' priors (Student's t) are narrow, so that a few answers change little, but give way to plain evidence.
    """
    from scipy.optimize import minimize

    rows, answers, size = rows[:_MOST_CALIBRATING], answers[:_MOST_CALIBRATING], scores.shape[1]
    logs = np.zeros_like(scores) if start is None else np.log(start + _LEAST_CHANCE)
    usual = np.array([1, 10 if start is None else 3, *np.zeros(size)])
    leeway = np.array([0.25, 6 if start is None else 1.5, *np.full(size, 0.3)])
    inputs = np.stack([logs[rows], scores[rows]], axis=2).astype(float)

    def firmness(weights: np.ndarray) -> np.ndarray:
        return (_FREEDOM + 1) / (_FREEDOM * leeway**2 + (weights - usual) ** 2)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        chances, pull = softmax(inputs @ weights[:2] + weights[2:]), firmness(weights)
        surprise = -np.log((chances * answers).sum(axis=1) + 1e-300).sum() - (_FREEDOM + 1) / 2 * np.log(pull).sum()
        return surprise, _slopes(inputs, chances - answers).sum(axis=0) + pull * (weights - usual)

    bounds = [(0.05, None), (1 if start is None else 0, None), *[(None, None)] * size]
    weights = minimize(loss, usual, jac=True, method="L-BFGS-B", bounds=bounds, tol=1e-7).x
    chances = softmax(float(weights[0]) * logs + float(weights[1]) * scores + weights[2:].astype(np.float32))

    # One step of Newton's method takes an answer out of the weights again.
    own = chances[rows].astype(float)
    means, weighted = _slopes(inputs, own), inputs * own[:, :, None]
    across = weighted.sum(axis=0)
    squares = np.block(
        [[np.tensordot(weighted, inputs, ([0, 1], [0, 1])), across.T], [across, np.diag(own.sum(axis=0))]]
    )
    curvature = squares - means.T @ means + np.diag(firmness(weights))
    without = weights + np.linalg.solve(curvature, _slopes(inputs, own - answers).T).T
    chances[rows] = softmax(np.einsum("ikj,ij->ik", inputs, without[:, :2]) + without[:, 2:])
    return chances


def _slopes(inputs: np.ndarray, by_logit: np.ndarray) -> np.ndarray:
    """(examples, 2 + K): from slopes by each logit to slopes by a, b and c."""
    return np.hstack([np.einsum("ik,ikj->ij", by_logit, inputs), by_logit])


def at_levels_of(labels: np.ndarray, chances: np.ndarray, posts: np.ndarray) -> np.ndarray:
    """The chances, scaled until each category wins about as many posts of a mask as it has among `labels`."""
    rows, size = np.flatnonzero(posts), chances.shape[1]
    rows = rows[:: len(rows) // _MOST_CALIBRATING + 1]
    wanted, some, scale = np.bincount(labels[rows], minlength=size), chances[rows], np.ones(size)
    for step in np.geomspace(3, 0.03, 100):
        found = np.bincount((some * scale).argmax(axis=1), minlength=size)
        scale *= np.clip((wanted + 1) / (found + 1), 0.5, 2) ** step
    return chances * scale / (chances @ scale)[:, None]


def softmax(logits: np.ndarray) -> np.ndarray:
    powers = np.exp(logits - logits.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)
