"""Finding known sequences in a long one: dictionary terms among characters, and phrases among words."""

from __future__ import annotations

import sys
from collections.abc import Iterable

import numpy as np

from topiclab.kernels.trie import Trie, child, trie_of
from topiclab.kernels.uncounted import uncounted

FREE, INSIDE, BARRIER = range(3)
"""What lies before an item: a match may start, end or go on there; may only go on; may only start or end."""


class Patterns:
    """Sequences to look for, among items below `n_items`."""

    def __init__(self, patterns: Iterable[Iterable[int]], n_items: int) -> None:
        self._trie, ends = trie_of(patterns, n_items)
        self._ending = np.full(self._trie.n_nodes, -1)
        np.maximum.at(self._ending, np.array(ends, int), np.arange(len(ends)))  # of equal patterns, the last counts

    @classmethod
    def of_texts(cls, texts: Iterable[str]) -> Patterns:
        return cls((map(ord, text) for text in texts), sys.maxunicode + 1)

    def longest_matches(self, items: np.ndarray, joints: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Start, end and pattern number of each match, from left to right, the longest first, none overlapping.

        `items` is int32 and `joints` uint8, of the same length.
        """
        room = np.empty((len(items), 3), np.int32)  # Only the pages that are written take memory.
        found = room[: _match(items, joints, self._trie, self._ending, room)].astype(np.int64)
        return found[:, 0], found[:, 1], found[:, 2]


@uncounted
def _match(items: np.ndarray, joints: np.ndarray, trie: Trie, ending: np.ndarray, found: np.ndarray) -> int:
    start = count = 0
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
            found[count, 0], found[count, 1], found[count, 2] = start, end, pattern
            count += 1
        start = end
    return count
