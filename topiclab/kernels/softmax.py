"""The softmax of many short rows, which numpy reduces slowly."""

import numpy as np
from numba import njit

_LEAST_LOG = np.float32(-60)
"""Keeps the shares, and sums that they weigh, clear of subnormal numbers, which are slow."""


def softmax(scores: np.ndarray, temperature: float = 1) -> np.ndarray:
    """float32: each row of exp(scores / temperature), as shares."""
    shares = np.array(scores, np.float32, order="C")
    _from_greatest(shares, np.float32(1 / temperature))
    _as_shares(np.exp(shares, out=shares))
    return shares


@njit(cache=True, nogil=True, fastmath=True)
def _from_greatest(rows: np.ndarray, scale: np.float32) -> None:
    for row in range(len(rows)):
        greatest = rows[row, 0]
        for column in range(rows.shape[1]):
            greatest = max(greatest, rows[row, column])
        for column in range(rows.shape[1]):
            rows[row, column] = max((rows[row, column] - greatest) * scale, _LEAST_LOG)


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _as_shares(rows: np.ndarray) -> None:
    for row in range(len(rows)):
        total = np.float32(0)
        for column in range(rows.shape[1]):
            total += rows[row, column]
        for column in range(rows.shape[1]):
            rows[row, column] /= total
