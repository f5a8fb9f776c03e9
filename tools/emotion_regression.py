"""The logistic regression behind make_emotion_weights.py.

scikit-learn's cannot take a label that is one of several, nor weights that are sums of shared parts.
"""

from __future__ import annotations

import numpy as np
import torch
from scipy import sparse
from scipy.special import softmax

STEPS = 150
_CURVATURE = 0.06
"""A usual p(1 − p), by which the steps are scaled. It changes how soon the search ends, and not where."""


def fit(
    senses: sparse.csr_array,
    word_priors: tuple[float, np.ndarray, sparse.csr_array],
    others: list[tuple[sparse.csr_array, float]],
    is_right: np.ndarray,
    say: np.ndarray,
) -> tuple[np.ndarray, list[np.ndarray]]:
    """The likeliest weights of the senses and of each other block of columns, each against the last label.

    All that is learned has a standard normal prior. A sense's weights are its own, times the first of `word_priors`,
    plus linear maps of its word's rows in the other two. Another block is scaled by the number beside it.
    """
    own, vectors, pieces = word_priors
    labels, say = is_right.shape[1], say.astype(np.float32)[:, None]
    plain = senses[:, ::2]
    variances, axes = np.linalg.eigh((sums := plain @ vectors).T @ (sums * say))
    vectors = vectors @ axes
    direct = sparse.hstack([senses * own, *(block * scale for block, scale in others)], "csr", np.float32)
    used, used_words = np.unique(direct.indices), np.unique(senses.indices // 2)
    held = senses[:, (2 * used_words[:, None] + [0, 1]).ravel()]
    free, near, parts = direct[:, used], vectors[used_words], pieces[used_words]
    used_pieces = np.unique(parts.indices)
    parts = parts[:, used_pieces]
    squares = [
        free.power(2).T @ say,
        np.outer(variances, [1, senses[:, 1::2].sum() / plain.sum()]),
        np.hstack([(held[:, sense::2] @ parts).power(2).T @ say for sense in (0, 1)]),
    ]
    steps = (np.concatenate(squares, axis=None).repeat(labels) * _CURVATURE + 1).astype(np.float32) ** -0.5
    place = torch.zeros(len(steps), requires_grad=True)

    def unpacked() -> list[np.ndarray]:
        blocks = np.split(place.detach().numpy() * steps, np.cumsum([part.size * labels for part in squares])[:-1])
        return [block.reshape(len(part), -1) for block, part in zip(blocks, squares, strict=True)]

    def loss() -> float:
        of_free, of_axes, of_pieces = weights = unpacked()
        chances = softmax(free @ of_free + held @ (near @ of_axes + parts @ of_pieces).reshape(-1, labels), axis=1)
        right = chances * is_right + 1e-30
        errors = (say * (chances - right / right.sum(axis=1, keepdims=True))).astype(np.float32)
        by_word, flat = (held.T @ errors).reshape(len(near), -1), np.concatenate(weights, axis=None)
        slopes = np.concatenate([free.T @ errors, near.T @ by_word, parts.T @ by_word], axis=None) + flat
        place.grad = torch.from_numpy(slopes * steps)
        return float(flat @ flat / 2 - say[:, 0] @ np.log(right.sum(axis=1), dtype=float))

    torch.optim.LBFGS([place], max_iter=STEPS, history_size=6, line_search_fn="strong_wolfe").step(loss)
    of_free, of_axes, of_pieces = unpacked()
    weights = np.zeros((direct.shape[1], labels), np.float32)
    weights[used] = of_free
    widths, scales = [senses.shape[1], *(block.shape[1] for block, _ in others)], [own, *(s for _, s in others)]
    weights *= np.repeat(scales, widths)[:, None]
    weights[: widths[0]] += (vectors @ of_axes + pieces[:, used_pieces] @ of_pieces).reshape(-1, labels)
    of_senses, *of_others = np.split(weights[:, :-1] - weights[:, -1:], np.cumsum(widths)[:-1])
    return of_senses, of_others
