"""Word vectors from the corpus alone: a truncated SVD of the positive PMI of words that share a post."""

from __future__ import annotations

import numpy as np
from scipy import sparse

from topiclab.kernels.products import times
from topiclab.kernels.threads import in_blocks

# These bound the work, whatever the size of the corpus and the length of its posts.
_MOST_PAIRS = 12_000_000
_MOST_CONTEXTS = 8000
_LONGEST_POST = 32
_POWER_STEPS = 2


def cooccurrence_vectors(holds: sparse.csr_array, dimensions: int, rng: np.random.Generator) -> np.ndarray:
    """float32, (V, at most `dimensions`), from (D, V) counts."""
    pmi = _positive_pmi(thinned(_some_posts(holds, rng), _LONGEST_POST, rng))
    basis = rng.standard_normal((pmi.shape[1], min(dimensions + 10, pmi.shape[1])), np.float32)
    by_context = pmi.T.tocsr()
    for _ in range(_POWER_STEPS):
        basis = times(by_context, times(pmi, basis))
        axes, lengths = _principal_axes(basis)
        basis = basis @ (axes / lengths)
    projected = times(pmi, basis)
    axes, singular = _principal_axes(projected)
    return projected @ (axes / np.sqrt(singular))[:, :dimensions]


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
    return (holds[posts] > 0).astype(np.float32)


def _positive_pmi(holds: sparse.csr_array) -> sparse.csr_array:
    by_word = holds.T.tocsr()
    contexts = np.sort(np.argsort(-np.diff(by_word.indptr), kind="stable")[:_MOST_CONTEXTS])
    in_context = holds[:, contexts]
    blocks = in_blocks(lambda words: by_word[words] @ in_context, holds.shape[1], max(holds.shape[1] // 16, 500))
    pairs = sparse.vstack(blocks, "csr")
    words = np.repeat(np.arange(pairs.shape[0]), np.diff(pairs.indptr))
    word_totals, context_totals = pairs.sum(axis=1), pairs.sum(axis=0) ** 0.75
    expected = word_totals[words] * (context_totals / context_totals.sum())[pairs.indices]
    pairs.data = np.maximum(np.log(pairs.data / expected), 0).astype(np.float32)
    pairs.eliminate_zeros()
    return pairs


def _principal_axes(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Right singular vectors and values, largest first, without those lost in rounding."""
    rows = rows.astype(np.float64)
    squares, axes = np.linalg.eigh(rows.T @ rows)
    kept = np.flatnonzero(squares >= squares[-1] * 1e-11)[::-1]
    return axes[:, kept].astype(np.float32), np.sqrt(np.maximum(squares[kept], 1e-12)).astype(np.float32)
