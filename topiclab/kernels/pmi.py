"""The positive pointwise mutual information of words that share a post."""

from __future__ import annotations

import numpy as np
from numba import njit
from scipy import sparse


def positive_pmi(
    rows: sparse.csr_array, columns: sparse.csr_array, row_logs: np.ndarray, column_logs: np.ndarray
) -> sparse.csr_array:
    """float32: log(rows.T @ columns) less the logs of the row and the column, where that is above 0.

    Both matrices are (posts, words) and count only as to which words a post holds.
    """
    by_word = rows.T.tocsr()
    logs = np.log(np.arange(1, np.diff(by_word.indptr).max() + 1, dtype=np.float32))
    room = int(np.minimum(by_word @ np.diff(columns.indptr), columns.shape[1]).sum(dtype=float)) + 1
    found = _pairs(*_unsigned(by_word), *_unsigned(columns), logs, row_logs, column_logs, room)
    return sparse.csr_array(found, (rows.shape[1], columns.shape[1]))


def _unsigned(matrix: sparse.csr_array) -> tuple[np.ndarray, np.ndarray]:
    return matrix.indptr.astype(np.uint64), matrix.indices.astype(np.uint32)


@njit(cache=True, nogil=True)
def _pairs(
    starts: np.ndarray,
    posts: np.ndarray,
    post_starts: np.ndarray,
    held: np.ndarray,
    logs: np.ndarray,
    row_logs: np.ndarray,
    column_logs: np.ndarray,
    room: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    values, columns, ends = np.empty(room, np.float32), np.empty(room, np.int32), np.zeros(len(starts), np.int32)
    counts, met = np.zeros(len(column_logs), np.uint32), np.empty(len(column_logs) + 1, np.uint32)
    kept = 0
    for row in range(len(row_logs)):
        n_met = 0
        for post in posts[starts[row] : starts[row + 1]]:
            for entry in range(post_starts[post], post_starts[post + 1]):
                met[n_met] = held[entry]
                n_met += counts[held[entry]] == 0
                counts[held[entry]] += 1
        for column in met[:n_met]:
            values[kept], columns[kept] = logs[counts[column] - 1] - row_logs[row] - column_logs[column], column
            kept += values[kept] > 0
            counts[column] = 0
        ends[row + 1] = kept
    return values[:kept], columns[:kept], ends
