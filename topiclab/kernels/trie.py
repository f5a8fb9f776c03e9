"""Sequences of numbers, such as the characters of words or the words of phrases, as a trie in flat arrays."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from topiclab.kernels.uncounted import uncounted

_SCATTER = np.uint64(0x9E3779B97F4A7C15)


class Trie(NamedTuple):
    """Node 0 is the root."""

    first: np.ndarray
    """The root's child for each item, or 0."""
    edges: np.ndarray
    """The `pair_table` of parent and item, in which an edge's place is its child."""
    n_nodes: int


def trie_of(sequences: Iterable[Iterable[int]], n_items: int) -> tuple[Trie, list[int]]:
    """A trie that can be asked about the items below `n_items`, and the node at which each sequence ends."""
    edges: dict[int, int] = {}  # parent << 32 | item → child, with nodes numbered as they are made
    ends = []
    for sequence in sequences:
        node = 0
        for item in sequence:
            node = edges.setdefault(node << 32 | item, len(edges) + 1)
        ends.append(node)
    parents, items = np.divmod(np.fromiter(edges, np.int64, len(edges)), 1 << 32)
    first, are_first = np.zeros(n_items, np.int32), np.flatnonzero((parents == 0) & (items < n_items))
    first[items[are_first]] = are_first + 1
    return Trie(first, pair_table(parents, items), len(edges) + 1), ends


def pair_table(firsts: np.ndarray, seconds: np.ndarray) -> np.ndarray:
    """A hash table, at most half full. A row holds both numbers of a pair and its place counted from 1, or else 0s."""
    table = np.zeros((2 << len(firsts).bit_length(), 3), np.int32)
    _enter(table, firsts, seconds)
    return table


@uncounted
def _enter(table: np.ndarray, firsts: np.ndarray, seconds: np.ndarray) -> None:
    for place in range(len(firsts)):
        row = _row(table, firsts[place], seconds[place])
        table[row, 0], table[row, 1], table[row, 2] = firsts[place], seconds[place], place + 1


@uncounted
def place_of(table: np.ndarray, first: int, second: int) -> int:
    return table[_row(table, first, second), 2]


@uncounted
def child(trie: Trie, node: int, item: int) -> int:
    """The node that `item` leads to, or 0."""
    return place_of(trie.edges, node, item) if node else trie.first[item]


@uncounted
def _row(table: np.ndarray, first: int, second: int) -> np.uint64:
    """Where the pair is, or would be."""
    last = np.uint64(len(table) - 1)
    row = (np.uint64(first) << np.uint64(24) ^ np.uint64(second)) * _SCATTER >> np.uint64(32) & last
    while table[row, 2] and not (table[row, 0] == first and table[row, 1] == second):
        row = row + np.uint64(1) & last
    return row
