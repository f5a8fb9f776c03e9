"""Finding known sequences in a long one: dictionary terms among characters, and phrases among words."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numba import njit

FREE, INSIDE, BARRIER = range(3)
"""What lies before an item: a match may start, end or go on there; may only go on; may only start or end."""


def longest_matches(
    items: np.ndarray, joints: np.ndarray, patterns: Sequence[Sequence[int]]
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Start, end and pattern number of each match, from left to right, the longest first, none overlapping.

    `items` is int32 and `joints` uint8, of the same length.
    """
    # A trie: an edge is (node << 32 | item), and nodes are numbered as they are made, from the root 0.
    edges: dict[int, int] = {}
    ending = [-1]
    for number, pattern in enumerate(patterns):
        node = 0
        for item in pattern:
            node = edges.setdefault(node << 32 | item, len(ending))
            if node == len(ending):
                ending.append(-1)
        ending[node] = number
    keys = np.array(sorted(edges), np.int64)
    targets = np.array([edges[key] for key in keys.tolist()], np.int64)
    opens = np.zeros(int(items.max(initial=0)) + 1, bool)
    opens[keys[keys < len(opens)]] = True
    found = _match(items, joints, opens, keys, targets, np.array(ending, np.int64)).reshape(-1, 3)
    return found[:, 0], found[:, 1], found[:, 2]


@njit(cache=True, nogil=True)
def _match(
    items: np.ndarray, joints: np.ndarray, opens: np.ndarray, keys: np.ndarray, targets: np.ndarray, ending: np.ndarray
) -> np.ndarray:
    found = []
    start = 0
    while start < len(items):
        end, pattern = start + 1, -1
        if opens[items[start]] and joints[start] != INSIDE:
            node = 0
            for at in range(start, len(items)):
                key = node << 32 | items[at]
                edge = np.searchsorted(keys, key)
                if edge == len(keys) or keys[edge] != key or (at > start and joints[at] == BARRIER):
                    break
                node = targets[edge]
                if ending[node] >= 0 and (at + 1 == len(items) or joints[at + 1] != INSIDE):
                    end, pattern = at + 1, ending[node]
        if pattern >= 0:
            found.append(start)
            found.append(end)
            found.append(pattern)
        start = end
    return np.array(found, np.int64)
