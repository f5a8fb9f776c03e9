"""Finding known sequences in a long one: dictionary terms among characters, and phrases among words."""

from __future__ import annotations

import sys
from collections.abc import Iterable

import numpy as np
from numba import njit

from topiclab.kernels.trie import Trie, child, trie_of

FREE, INSIDE, BARRIER = range(3)
"""What lies before an item: a match may start, end or go on there; may only go on; may only start or end."""


class Patterns:
    """Sequences to look for, among items below `n_items`."""

    def __init__(self, patterns: Iterable[Iterable[int]], n_items: int) -> None:
        self._trie, ends = trie_of(patterns, n_items)
        self._ending = np.full(len(self._trie.starts), -1)
        np.maximum.at(self._ending, np.array(ends, int), np.arange(len(ends)))  # of equal patterns, the last counts

    @classmethod
    def of_texts(cls, texts: Iterable[str]) -> Patterns:
        return cls((map(ord, text) for text in texts), sys.maxunicode + 1)

    def longest_matches(self, items: np.ndarray, joints: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Start, end and pattern number of each match, from left to right, the longest first, none overlapping.

        `items` is int32 and `joints` uint8, of the same length.
        """
        found = _match(items, joints, self._trie, self._ending).reshape(-1, 3)
        return found[:, 0], found[:, 1], found[:, 2]


@njit(cache=True, nogil=True)
def _match(items: np.ndarray, joints: np.ndarray, trie: Trie, ending: np.ndarray) -> np.ndarray:
    found = []
    start = 0
    while start < len(items):
        end, pattern = start + 1, -1
        if trie.first[items[start]] and joints[start] != INSIDE:
            node = 0
            for at in range(start, len(items)):
                node = child(trie, node, items[at])
                if node == 0 or (at > start and joints[at] == BARRIER):
                    break
                if ending[node] >= 0 and (at + 1 == len(items) or joints[at + 1] != INSIDE):
                    end, pattern = at + 1, ending[node]
        if pattern >= 0:
            found.append(start)
            found.append(end)
            found.append(pattern)
        start = end
    return np.array(found, np.int64)
