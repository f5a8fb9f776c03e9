"""Sequences of numbers, such as the characters of words or the words of phrases, as a trie in flat arrays."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numba import njit


class Trie(NamedTuple):
    """Node 0 is the root. The edges of node n are `starts[n]:starts[n + 1]`, in order of their item."""

    first: np.ndarray
    """The root's child for each item, or 0."""
    starts: np.ndarray
    items: np.ndarray
    children: np.ndarray


def trie_of(sequences: Iterable[Iterable[int]], n_items: int) -> tuple[Trie, list[int]]:
    """A trie that can be asked about the items below `n_items`, and the node at which each sequence ends."""
    edges: dict[int, int] = {}  # parent << 32 | item → child, with nodes numbered as they are made
    ends = []
    for sequence in sequences:
        node = 0
        for item in sequence:
            node = edges.setdefault(node << 32 | item, len(edges) + 1)
        ends.append(node)
    keys = np.fromiter(edges, np.int64, len(edges))
    order = np.argsort(keys)
    parents, items = np.divmod(keys[order], 1 << 32)
    children = (order + 1).astype(np.int32)
    first, is_first = np.zeros(n_items, np.int32), keys[order] < n_items
    first[items[is_first]] = children[is_first]
    starts = np.searchsorted(parents, np.arange(len(edges) + 2)).astype(np.int32)
    return Trie(first, starts, items.astype(np.uint32), children), ends


@njit(inline="always")
def child(trie: Trie, node: int, item: int) -> int:
    """The node that `item` leads to, or 0."""
    if node == 0:
        return trie.first[item]
    low, high = trie.starts[node], trie.starts[node + 1]
    while low < high:
        middle = (low + high) >> 1
        if trie.items[middle] == item:
            return trie.children[middle]
        if trie.items[middle] < item:
            low = middle + 1
        else:
            high = middle
    return 0
