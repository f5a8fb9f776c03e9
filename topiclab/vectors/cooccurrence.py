"""Word vectors from the corpus alone: a truncated SVD of the positive PMI of words that share a post."""

from __future__ import annotations

import numpy as np
from scipy import sparse

from topiclab.kernels.pmi import positive_pmi
from topiclab.kernels.products import squares_of, times, times_both, turned
from topiclab.kernels.threads import together

# These bound the work, whatever the size of the corpus and the length of its posts.
_MOST_PAIRS = 12_000_000
_MOST_CONTEXTS = 8000
_LONGEST_POST = 32
_POWER_STEPS = 2


def cooccurrence_vectors(holds: sparse.csr_array, dimensions: int, rng: np.random.Generator) -> np.ndarray:
    """float32, (V, at most `dimensions`), from (D, V) counts."""
    pmi, by_context = _positive_pmi(thinned(_some_posts(holds, rng), _LONGEST_POST, rng))
    basis = rng.standard_normal((pmi.shape[1], min(dimensions + 10, pmi.shape[1])), np.float32)
    for _ in range(_POWER_STEPS):
        basis = times_both(by_context, pmi, basis)
        axes, lengths = _principal_axes(basis)
        basis = basis @ (axes / lengths)
    projected = times(pmi, basis)
    axes, singular = _principal_axes(projected)
    return turned(projected, (axes / np.sqrt(singular))[:, :dimensions])


def thinned(counts: sparse.csr_array, longest: int, rng: np.random.Generator) -> sparse.csr_array:
    """A post of more different words than `longest` keeps about that many, at random."""
    counts, lengths = counts.copy(), np.diff(counts.indptr)
    counts.data *= rng.random(counts.nnz) * np.repeat(lengths, lengths) < longest
    counts.eliminate_zeros()
    return counts


def _some_posts(holds: sparse.csr_array, rng: np.random.Generator) -> sparse.csr_array:
    lengths = np.diff(holds.indptr)
    order = rng.permutation(len(lengths))
    posts = np.sort(order[np.cumsum(np.minimum(lengths, _LONGEST_POST)[order] ** 2) <= _MOST_PAIRS])
    some = holds[posts]
    return sparse.csr_array(((some.data > 0).astype(np.float32), some.indices, some.indptr), some.shape)


def _positive_pmi(holds: sparse.csr_array) -> tuple[sparse.csr_array, sparse.csr_array]:
    """(words, contexts), and its transpose, which is quicker to count anew."""
    in_context = holds[:, np.sort(np.argsort(-holds.sum(axis=0), kind="stable")[:_MOST_CONTEXTS])]
    word_totals = np.maximum(np.diff(in_context.indptr) @ holds, 1)
    context_totals = np.maximum(np.diff(holds.indptr) @ in_context, 1e-9) ** 0.75
    words, contexts = (
        np.log(word_totals, dtype=np.float32),
        np.log(context_totals / context_totals.sum(), dtype=np.float32),
    )
    return together(
        lambda: positive_pmi(holds, in_context, words, contexts),
        lambda: positive_pmi(in_context, holds, contexts, words),
    )


def _principal_axes(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Right singular vectors and values, largest first, without those lost in rounding."""
    squares, axes = np.linalg.eigh(squares_of(rows, np.float64))
    kept = np.flatnonzero(squares >= squares[-1] * 1e-11)[::-1]
    return axes[:, kept].astype(np.float32), np.sqrt(np.maximum(squares[kept], 1e-12)).astype(np.float32)
