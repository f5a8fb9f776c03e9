"""The likelihood that collapsed samplers share."""

import math

import numpy as np
from numba import njit
from scipy import sparse


def log_polya(counts: np.ndarray, prior: float | np.ndarray) -> float:
    """The log chance of each row's sequence of draws under a Dirichlet prior, summed over the rows."""
    from scipy.special import gammaln

    prior = np.broadcast_to(np.asarray(prior, np.float64), counts.shape)
    seen, mass = np.nonzero(counts), prior.sum(axis=1)
    cells = gammaln(counts[seen] + prior[seen]) - gammaln(prior[seen])
    return float(cells.sum() + (gammaln(mass) - gammaln(counts.sum(axis=1, dtype=float) + mass)).sum())


def log_polya_by_label(by_word: sparse.csr_array, labels: np.ndarray, prior: np.ndarray) -> float:
    """`log_polya` of the sums of each label's posts, from (V, D) counts. It needs no (K, V) array."""
    totals = np.zeros(labels.max() + 1)
    cells = _log_rises(by_word.indptr, by_word.indices, by_word.data, labels, prior, totals)
    mass = float(prior.sum())
    return cells + sum(math.lgamma(mass) - math.lgamma(total + mass) for total in totals.tolist())


@njit(cache=True, nogil=True)
def _log_rises(
    starts: np.ndarray,
    posts: np.ndarray,
    amounts: np.ndarray,
    labels: np.ndarray,
    prior: np.ndarray,
    totals: np.ndarray,
) -> float:
    """Σ log rise(β_w, n_kw). It adds n_k to `totals`."""
    seen, logs, product = np.zeros(len(totals)), 0.0, 1.0
    for word in range(len(prior)):
        for entry in range(starts[word], starts[word + 1]):
            label = labels[posts[entry]]
            totals[label] += amounts[entry]
            for _ in range(int(amounts[entry])):
                product *= seen[label] + prior[word]
                seen[label] += 1
                if not 1e-200 < product < 1e200:
                    logs, product = logs + math.log(product), 1.0
        for entry in range(starts[word], starts[word + 1]):
            seen[labels[posts[entry]]] = 0
    return logs + math.log(product)
