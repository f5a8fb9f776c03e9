"""Products of matrices in float32. With `Strips`, a row is the same to the last bit whatever rows are beside it.

BLAS does not promise that. scipy's sparse product does, but passes every partial sum through memory.
"""

from __future__ import annotations

import numpy as np
from numba import njit
from scipy import sparse

from topiclab.kernels.lanes import WIDE, aligned_zeros, everywhere, load_wide, store
from topiclab.kernels.threads import in_blocks

_STRIP = 2 * WIDE
_ENTRIES_PER_TASK = 1 << 18


class Strips:
    """A dense matrix, cut into strips of columns that fit in the processor's cache."""

    def __init__(self, dense: np.ndarray) -> None:
        self._height, self._width = dense.shape
        n_strips = -(-self._width // _STRIP)
        self._strips = aligned_zeros(n_strips * self._height * _STRIP).reshape(n_strips, self._height * _STRIP)
        for strip, first in zip(self._strips, range(0, self._width, _STRIP), strict=True):
            strip.reshape(-1, _STRIP)[:, : self._width - first] = dense[:, first : first + _STRIP]

    def weighted_by(self, rows: sparse.csr_array, block: slice = slice(None)) -> np.ndarray:
        """`rows[block] @ dense`."""
        first, end, _ = block.indices(rows.shape[0])
        entries = slice(rows.indptr[first], rows.indptr[end])
        starts = (rows.indptr[first : end + 1] - entries.start).astype(np.uint64)
        columns = rows.indices[entries].astype(np.int32, copy=False).view(np.uint32)
        weights = rows.data[entries].astype(np.float32, copy=False)
        product = self._room(end - first, rows.shape[1])
        _multiply(starts, columns, weights, self._strips, product.ravel())
        return product[:, : self._width]

    def weighted_by_dense(self, rows: np.ndarray) -> np.ndarray:
        product = self._room(*rows.shape)
        _multiply_dense(np.ascontiguousarray(rows, np.float32), self._strips, product.ravel())
        return product[:, : self._width]

    def _room(self, n_rows: int, length: int) -> np.ndarray:
        if length != self._height:  # the kernels check no bounds
            raise ValueError(f"Rows of length {length} do not fit a matrix of height {self._height}.")
        return np.empty((n_rows, len(self._strips) * _STRIP), np.float32)


def times(rows: sparse.csr_array, dense: np.ndarray) -> np.ndarray:
    """`rows @ dense`, on all threads."""
    strips, product = Strips(dense), np.empty((rows.shape[0], dense.shape[1]), np.float32)
    block = len(product) * _ENTRIES_PER_TASK // (rows.nnz + 1) + 1
    in_blocks(lambda some: np.copyto(product[some], strips.weighted_by(rows, some)), len(product), block)
    return product


def times_both(outer: sparse.csr_array, inner: sparse.csr_array, dense: np.ndarray) -> np.ndarray:
    """`outer @ inner @ dense`, on all threads and with only a strip of `inner @ dense` at a time."""

    def strip(columns: slice) -> np.ndarray:
        return Strips(Strips(dense[:, columns]).weighted_by(inner)).weighted_by(outer)

    return np.hstack(in_blocks(strip, dense.shape[1], _STRIP))


def turned(rows: np.ndarray, axes: np.ndarray) -> np.ndarray:
    """`rows @ axes` by BLAS, on all threads."""
    product = np.empty((len(rows), axes.shape[1]), np.float32)
    in_blocks(lambda block: np.matmul(rows[block], axes, out=product[block]), len(rows))
    return product


def squares_of(rows: np.ndarray, precision: type = np.float32) -> np.ndarray:
    """float64: `rows.T @ rows`, on all threads. `precision` is that of the sums within a block."""

    def squares(block: slice) -> np.ndarray:
        some: np.ndarray = rows[block].astype(precision, copy=False)
        return some.T @ some

    return np.sum(in_blocks(squares, len(rows), 4096), 0, dtype=float)


@njit(cache=True, nogil=True)
def _multiply(
    starts: np.ndarray, columns: np.ndarray, weights: np.ndarray, strips: np.ndarray, product: np.ndarray
) -> None:
    for number in range(len(strips)):
        strip = strips[number]
        for row in range(len(starts) - 1):
            left = right = everywhere(0)
            for entry in range(starts[row], starts[row + 1]):
                left = left + load_wide(strip, columns[entry] * _STRIP) * weights[entry]
                right = right + load_wide(strip, columns[entry] * _STRIP + WIDE) * weights[entry]
            place = (row * len(strips) + number) * _STRIP
            store(product, place, left)
            store(product, place + WIDE, right)


@njit(cache=True, nogil=True)
def _multiply_dense(rows: np.ndarray, strips: np.ndarray, product: np.ndarray) -> None:
    """Two rows at a time, so that no sum waits for the one before."""
    for number in range(len(strips)):
        strip = strips[number]
        for one in range(0, len(rows), 2):
            other = min(one + 1, len(rows) - 1)
            a = b = c = d = everywhere(0)
            for column in range(rows.shape[1]):
                left, right = load_wide(strip, column * _STRIP), load_wide(strip, column * _STRIP + WIDE)
                a, b = a + left * rows[one, column], b + right * rows[one, column]
                c, d = c + left * rows[other, column], d + right * rows[other, column]
            for row, left, right in (one, a, b), (other, c, d):
                store(product, (row * len(strips) + number) * _STRIP, left)
                store(product, (row * len(strips) + number) * _STRIP + WIDE, right)
