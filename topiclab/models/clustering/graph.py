"""UMAP's fuzzy neighbour graph and its spectral start. Neither depends on the dimension, so all layouts share them."""

from __future__ import annotations

import numpy as np
from scipy import sparse

from topiclab.models.clustering.base import MAX_DIMENSIONS
from topiclab.models.clustering.neighbours import Neighbours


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
