"""The likelihood that collapsed samplers share."""

import numpy as np


def log_polya(counts: np.ndarray, prior: float | np.ndarray) -> float:
    """The log chance of each row's sequence of draws under a Dirichlet prior, summed over the rows."""
    from scipy.special import gammaln

    prior = np.broadcast_to(np.asarray(prior, np.float64), counts.shape)
    seen, mass = np.nonzero(counts), prior.sum(axis=1)
    cells = gammaln(counts[seen] + prior[seen]) - gammaln(prior[seen])
    return float(cells.sum() + (gammaln(mass) - gammaln(counts.sum(axis=1, dtype=float) + mass)).sum())
