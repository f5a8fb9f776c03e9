"""The positive pointwise mutual information of words that share a post."""

from __future__ import annotations

import numpy as np
from numba import njit
from scipy import sparse

from topiclab.kernels.threads import in_blocks

_TASKS = 8


def positive_pmi(
    rows: sparse.csr_array, columns: sparse.csr_array, row_logs: np.ndarray, column_logs: np.ndarray
) -> sparse.csr_array:
    """float32: log(rows.T @ columns) less the logs of the row and the column, where that is above 0.

    Both matrices are (posts, words) and count only as to which words a post holds.
    """
    by_word, n_words = rows.T.tocsr(), rows.shape[1]
    logs = np.log(np.arange(1, np.diff(by_word.indptr).max() + 1, dtype=np.float32))
    posts, held = (
        by_word.indices.astype(np.uint32),
        (columns.indptr.astype(np.uint64), columns.indices.astype(np.uint32)),
    )
    most_pairs = np.minimum(by_word @ np.diff(columns.indptr), columns.shape[1]).astype(int)

    def pairs(words: slice) -> sparse.csr_array:
        starts, room = by_word.indptr[words.start : words.stop + 1].astype(np.uint64), most_pairs[words].sum() + 1
        found = _pairs(starts, posts, *held, logs, row_logs[words], column_logs, room)
        return sparse.csr_array(found, (len(starts) - 1, columns.shape[1]))

    return sparse.vstack(in_blocks(pairs, n_words, n_words // _TASKS + 1), "csr")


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
