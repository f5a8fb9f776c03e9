"""Nearest neighbours of unit vectors by cosine, and near duplicates."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numba import njit

from topiclab.kernels.threads import in_threads
from topiclab.result import sum_by_label
from topiclab.vectors.sphere import nearest_centre

_CELL = 512
_SHARD = 4096


class Neighbours(NamedTuple):
    """Each (posts, k), nearest first. A post is its own first neighbour, as UMAP counts."""

    posts: np.ndarray
    distances: np.ndarray


def nearest(vectors: np.ndarray, k: int, probes: int = 32) -> Neighbours:
    """Search each post's `probes` nearest cells of about 512 posts: exact while that is all of them, linear beyond."""
    centres, cell_of = _cells(vectors, probes)
    members = [np.flatnonzero(cell_of == cell) for cell in range(len(centres))]
    contents = [vectors[posts] for posts in members]
    found = np.full((len(vectors), k), -1, np.int32)
    cosines = np.full((len(vectors), k), -np.inf, np.float32)

    def search(shard: np.ndarray) -> None:
        probed = np.zeros((len(shard), len(centres)), bool)
        order = np.argsort(-(vectors[shard] @ centres.T), axis=1, kind="stable")
        np.put_along_axis(probed, order[:, :probes], True, axis=1)
        probed[np.arange(len(shard)), cell_of[shard]] = True
        for cell in np.argsort(-probed.sum(axis=0), kind="stable"):
            search_cell(shard[probed[:, cell]], cell)
        short = found[shard, -1] < 0  # its cells held fewer than k posts
        for cell in range(len(centres)) if short.any() else ():
            search_cell(shard[short & ~probed[:, cell]], cell)

    def search_cell(asking: np.ndarray, cell: int) -> None:
        _offer(vectors[asking] @ contents[cell].T, asking, members[cell], found, cosines)

    in_threads(search, np.array_split(np.argsort(cell_of, kind="stable"), -(-len(vectors) // _SHARD)))
    return Neighbours(found, np.maximum(1 - cosines, 0))


def _cells(vectors: np.ndarray, probes: int) -> tuple[np.ndarray, np.ndarray]:
    """Centres from a few rounds of k-means on an even sample, and each post's cell.

    Unlike `sphere.kmeans` it draws nothing, and a centre that loses all its posts stays where it is.
    """
    n_cells = -(-len(vectors) // _CELL)
    centres = vectors[np.linspace(0, len(vectors) - 1, n_cells).astype(int)]
    if n_cells <= probes:
        return centres, np.arange(len(vectors)) // _CELL
    sample = vectors[::4]
    for _ in range(6):
        centres = centres + sum_by_label(sample, nearest_centre(sample, centres), n_cells)
        centres /= np.maximum(np.linalg.norm(centres, axis=1, keepdims=True), 1e-12)
    return centres, nearest_centre(vectors, centres)


@njit(cache=True, nogil=True)
def _offer(offered: np.ndarray, asking: np.ndarray, members: np.ndarray, found: np.ndarray, best: np.ndarray) -> None:
    """Merge the cosines `offered` (asking, members) into the sorted lists `found` and `best`."""
    last = found.shape[1] - 1
    for row in range(len(asking)):
        post = asking[row]
        least = best[post, last]
        for column in range(len(members)):
            cosine = np.float32(2) if members[column] == post else offered[row, column]
            if cosine > least:
                place = last
                while place > 0 and best[post, place - 1] < cosine:
                    best[post, place] = best[post, place - 1]
                    found[post, place] = found[post, place - 1]
                    place -= 1
                best[post, place] = cosine
                found[post, place] = members[column]
                least = best[post, last]


def originals_by_cosine(vectors: np.ndarray, threshold: float) -> np.ndarray:
    """For each post, an earlier post that is kept and whose cosine with it reaches `threshold`, or else itself.

    A post is compared with kept posts only, so a chain of small edits does not join posts that are unlike.
    """
    originals = np.arange(len(vectors))
    if len(vectors) < 2:
        return originals
    threshold = min(threshold, 1 - 1e-6)
    closest = nearest(vectors, 2, probes=4)
    near = 1 - closest.distances[:, 1] >= threshold
    suspects = np.union1d(np.flatnonzero(near), closest.posts[near, 1])
    kept = suspects[:0]
    for start in range(0, len(suspects), _CELL):
        block = suspects[start : start + _CELL]
        rivals = np.concatenate([kept, block])
        alike = vectors[block] @ vectors[rivals].T >= threshold
        is_kept = np.arange(len(rivals)) < len(kept)
        for row, post in enumerate(block):
            matches = alike[row] & is_kept
            if matches.any():
                originals[post] = rivals[matches.argmax()]
            else:
                is_kept[len(kept) + row] = True
        kept = rivals[is_kept]
    return originals
