"""Turning what was taught, and what the scorer said, into chances that are as sure as they are right."""

from __future__ import annotations

import numpy as np

_LEAST_CHANCE = 0.02
_FREEDOM = 2
_MOST_CALIBRATING = 5000


def calibrated(
    scores: np.ndarray, keywords: np.ndarray, start: np.ndarray | None, rows: np.ndarray, answers: np.ndarray
) -> np.ndarray:
    """softmax(a · log start + b · scores + c · keywords + d_k), fitted to the `answers` of `rows`, each then left out.

    The weights' priors (Student's t) are narrow, so that a few answers change little, but give way to plain evidence.
    """
    from scipy.optimize import minimize

    rows, answers, size = rows[:_MOST_CALIBRATING], answers[:_MOST_CALIBRATING], scores.shape[1]
    logs = np.zeros_like(scores) if start is None else np.log(start + _LEAST_CHANCE)
    usual = np.array([1, 10 if start is None else 3, 0, *np.zeros(size)])
    leeway = np.array([0.25, 6 if start is None else 1.5, 2, *np.full(size, 0.3)])
    inputs = np.stack([logs[rows], scores[rows], keywords[rows]], axis=2).astype(float)

    def firmness(weights: np.ndarray) -> np.ndarray:
        return (_FREEDOM + 1) / (_FREEDOM * leeway**2 + (weights - usual) ** 2)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        chances, pull = _softmax(inputs @ weights[:3] + weights[3:]), firmness(weights)
        surprise = -np.log((chances * answers).sum(axis=1) + 1e-300).sum() - (_FREEDOM + 1) / 2 * np.log(pull).sum()
        return surprise, _slopes(inputs, chances - answers).sum(axis=0) + pull * (weights - usual)

    bounds = [(0.05, None), (1 if start is None else 0, None), (0, None), *[(None, None)] * size]
    weights = minimize(loss, usual, jac=True, method="L-BFGS-B", bounds=bounds, tol=1e-7).x
    chances = _softmax(
        float(weights[0]) * logs
        + float(weights[1]) * scores
        + float(weights[2]) * keywords
        + weights[3:].astype(np.float32)
    )

    # One step of Newton's method takes an answer out of the weights again.
    own = chances[rows].astype(float)
    means, weighted = _slopes(inputs, own), inputs * own[:, :, None]
    across = weighted.sum(axis=0)
    squares = np.block(
        [[np.tensordot(weighted, inputs, ([0, 1], [0, 1])), across.T], [across, np.diag(own.sum(axis=0))]]
    )
    curvature = squares - means.T @ means + np.diag(firmness(weights))
    without = weights + np.linalg.solve(curvature, _slopes(inputs, own - answers).T).T
    chances[rows] = _softmax(np.einsum("ikj,ij->ik", inputs, without[:, :3]) + without[:, 3:])
    return chances


def _slopes(inputs: np.ndarray, by_logit: np.ndarray) -> np.ndarray:
    """(examples, 3 + K): from slopes by each logit to slopes by the weights."""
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


def _softmax(logits: np.ndarray) -> np.ndarray:
    powers = np.exp(logits - logits.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)
