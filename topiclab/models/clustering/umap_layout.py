"""UMAP: the graph, forces, schedule and order of umap-learn's default optimiser, in a quicker kernel."""

from __future__ import annotations

from typing import Any

import numpy as np
from numba import njit
from scipy import sparse

from topiclab.kernels.lanes import NARROW, aligned_zeros, clipped, load_narrow, store, total
from topiclab.kernels.random_bits import next_bits
from topiclab.models.clustering.neighbours import Neighbours

MAX_DIMENSIONS = 40
# Similarity in the layout is 1 / (1 + A·d^2B). These are umap-learn's fit for min_dist = 0, which BERTopic uses.
A = np.float32(1.9328)
B = np.float32(0.7905)
_PUSHES = 5
_DROPPED_BITS = 17
_FAST = {"contract", "reassoc", "arcp", "nsz", "nnan", "ninf"}


def _force_tables() -> np.ndarray:
    """The pull and the push per unit of distance, looked up by the leading bits of d² as a float32: 64 an octave."""
    keys = np.arange(1 << (31 - _DROPPED_BITS), dtype=np.uint32)[: -(1 << (23 - _DROPPED_BITS))]
    square = ((keys << _DROPPED_BITS) + (1 << (_DROPPED_BITS - 1))).view(np.float32).astype(float).clip(1e-20, 1e20)
    crowding = 1 + A * square**B
    return np.array([2 * A * B * square ** (B - 1) / crowding, 2 * B / ((0.001 + square) * crowding)], np.float32)


_FORCES = _force_tables()


class Layouts:
    """Layouts of one neighbour graph in any dimension. The graph and its spectral start serve them all."""

    def __init__(self, neighbours: Neighbours, epochs: int | None = None) -> None:
        graph = fuzzy_graph(neighbours)
        self.start = spectral_start(graph)
        self.epochs = epochs or (500 if len(self.start) <= 10_000 else 200)
        edges = graph.tocoo()
        often = edges.data / edges.data.max()
        ever = often >= 1 / self.epochs
        self.ends = np.column_stack([edges.row, edges.col])[ever].astype(np.uint32)
        self.often = np.minimum(often[ever] * 2**16, 2**16 - 1).astype(np.uint16)

    def __call__(self, dimensions: int, seed: int, repeat: int = 0) -> np.ndarray:
        """float32, (posts, dimensions)."""
        rng = np.random.default_rng([seed, dimensions, repeat])
        width = -(-dimensions // NARROW) * NARROW
        points = aligned_zeros(len(self.start) * width).reshape(-1, width)
        points[:, :dimensions] = self.start[:, :dimensions] + rng.normal(0, 1e-4, (len(points), dimensions))
        due = np.empty(len(self.ends) + 1, np.uint32)
        for epoch in range(1, self.epochs):
            rate = np.float32(1 - (epoch - 1) / self.epochs)
            n_due = _find_due(self.often, np.uint16(epoch), due)
            stream = rng.integers(2**64, dtype="u8")
            _run_epoch(points.ravel(), (0,) * (width // NARROW), self.ends, due[:n_due], _FORCES, rate, stream)
        return points[:, :dimensions].copy()


def fuzzy_graph(neighbours: Neighbours) -> sparse.csr_array:
    """w_ij = exp(−(d_ij − ρ_i) / σ_i), joined with w_ji as w + w' − w·w'.

    ρ_i is the distance to the nearest distinct post, and σ_i makes the post's weights sum to log2(k).
    """
    n_posts, k = neighbours.posts.shape
    distances = neighbours.distances[:, 1:]
    rho = np.where(distances > 0, distances, np.inf).min(axis=1, keepdims=True)
    beyond = np.maximum(distances - rho, 0)
    low, high = np.full((2, n_posts, 1), [[[-12]], [[3]]], np.float32)  # of log σ
    for _ in range(18):
        middle = (low + high) / 2
        too_wide = np.exp(-beyond * np.exp(-middle)).sum(axis=1, keepdims=True) > np.log2(k)
        low, high = np.where(too_wide, low, middle), np.where(too_wide, middle, high)
    sigma = np.maximum(np.exp(high), 1e-3 * neighbours.distances.mean(axis=1, keepdims=True))
    starts = np.arange(0, distances.size + 1, k - 1, dtype=np.int32)
    weights = np.exp(-beyond / sigma).ravel()
    directed = sparse.csr_array((weights, neighbours.posts[:, 1:].ravel(), starts), (n_posts, n_posts))
    return sparse.csr_array(directed + directed.T - directed.multiply(directed.T))


def spectral_start(graph: sparse.csr_array) -> np.ndarray:
    """(posts, MAX_DIMENSIONS), each column from 0 to 10: the normalised Laplacian's smoothest eigenvectors.

    Found by subspace iteration with a Chebyshev filter, in a fixed time. ARPACK stalls on a graph in pieces.
    """
    rng = np.random.default_rng(0)
    n_posts = graph.shape[0]
    root = np.sqrt(graph.sum(axis=1)).astype(np.float32)
    walk = sparse.csr_array(graph.multiply(1 / root[:, None]).multiply(1 / root[None, :]))
    constant = root / np.linalg.norm(root)
    basis = rng.standard_normal((n_posts, min(MAX_DIMENSIONS + 8, n_posts - 1)), np.float32)
    damped_below = 0.5
    for _ in range(4):
        centre, radius = np.float32((damped_below - 1) / 2), np.float32((damped_below + 1) / 2)
        previous, basis = basis, (walk @ basis - centre * basis) / radius
        for _ in range(9 if damped_below > 0.4 else 2):  # a steeper filter would leave float32 one direction only
            previous, basis = basis, (walk @ basis - centre * basis) * (2 / radius) - previous
        basis = np.linalg.qr(np.column_stack([constant, basis]))[0][:, 1:]
        values, rotation = np.linalg.eigh(basis.T @ (walk @ basis))
        basis = basis @ rotation[:, ::-1]
        damped_below = max(float(values[0]), 0.0)
    start = rng.random((n_posts, MAX_DIMENSIONS), np.float32)  # a tiny graph has too few eigenvectors
    start[:, : basis.shape[1]] = basis[:, :MAX_DIMENSIONS]
    return 10 * (start - start.min(axis=0)) / np.maximum(np.ptp(start, axis=0), np.float32(1e-12))


@njit(cache=True, nogil=True)
def _find_due(often: np.ndarray, epoch: np.uint16, due: np.ndarray) -> np.uint64:
    """An edge of weight w is due whenever epoch · w passes a whole number. `often` is w in 65,536ths."""
    count = np.uint64(0)
    for edge in range(len(often)):
        due[count] = edge
        count += np.uint64(np.uint16(epoch * often[edge]) < often[edge])
    return count


@njit(inline="always")
def _load(points: np.ndarray, row: np.uint64, chunk: int) -> Any:
    return load_narrow(points, np.intp(row) + chunk * NARROW)


@njit(inline="always")
def _square(points: np.ndarray, first: np.uint64, second: np.uint64, chunks: int) -> np.uint32:
    """The squared distance between two rows, as a key of the force tables."""
    gap = _load(points, first, 0) - _load(points, second, 0)
    square = gap * gap
    for chunk in range(1, chunks):
        gap = _load(points, first, chunk) - _load(points, second, chunk)
        square = square + gap * gap
    return np.uint32(np.float32(total(square)).view(np.uint32) >> np.uint32(_DROPPED_BITS))


@njit(cache=True, nogil=True, fastmath=_FAST)
def _run_epoch(
    points: np.ndarray,
    chunks: tuple[int, ...],
    ends: np.ndarray,
    due: np.ndarray,
    forces: np.ndarray,
    rate: np.float32,
    stream: np.uint64,
) -> None:
    """Pull the ends of each due edge together, and push its head away from five random posts.

        pull  2AB·d^(2B−2) / (1 + A·d^2B)          push  2B / ((0.001 + d²)(1 + A·d^2B)), at most ±4 on an axis

    The six forces are all taken before the head moves, so the processor works on them at once. `points` is flat. Only
    the length of `chunks` matters: as part of its type, it lets the compiler unroll the loops over a row.
    """
    width = np.uint64(len(chunks) * NARROW)
    n_posts = np.uint64(len(points)) // width
    others = np.empty(_PUSHES, np.uint64)
    pushes = np.empty(_PUSHES, np.float32)
    for edge in due:
        head, tail = ends[edge, 0] * width, ends[edge, 1] * width
        pull = rate * forces[0, _square(points, head, tail, len(chunks))]
        for n in range(_PUSHES):
            stream, bits = next_bits(stream, 32)
            others[n] = (bits * n_posts >> np.uint64(32)) * width
            pushes[n] = forces[1, _square(points, head, others[n], len(chunks))]
        for chunk in range(len(chunks)):
            here, there = _load(points, head, chunk), _load(points, tail, chunk)
            push = clipped((here - _load(points, others[0], chunk)) * pushes[0], np.float32(4))
            for n in range(1, _PUSHES):
                push = push + clipped((here - _load(points, others[n], chunk)) * pushes[n], np.float32(4))
            step = (there - here) * pull
            store(points, np.intp(head) + chunk * NARROW, here + step + push * rate)
            store(points, np.intp(tail) + chunk * NARROW, there - step)
