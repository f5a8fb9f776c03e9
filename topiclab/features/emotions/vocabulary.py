"""The words that the learned scorer knows, and counting them in posts."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numba import njit
from scipy import sparse

from topiclab.features.emotions import cutting, kernels
from topiclab.features.emotions.terms import grammar
from topiclab.kernels.trie import pair_table, place_of, trie_of

_CLAUSE_ENDS = "but", "但", "但是", "可是"
_USUAL_LENGTH, _LENGTH_OFFSET, _LENGTH_POWER = 10, 4, 0.75
_UNICODE = 0x110000


class Pairs(NamedTuple):
    table: np.ndarray
    size: int

    @classmethod
    def of(cls, neighbours: np.ndarray) -> Pairs:
        return cls(pair_table(*np.divmod(neighbours, 1 << 32)), len(neighbours))


@dataclass(frozen=True, eq=False)
class Words:
    """The words of some posts, in order. The arrays are (words,)."""

    n_posts: int
    posts: np.ndarray
    numbers: np.ndarray
    negated: np.ndarray

    @cached_property
    def scales(self) -> np.ndarray:
        """(D,): what a word counts for in each post. In a long one, a single word says little."""
        lengths = np.bincount(self.posts, minlength=self.n_posts)
        return (((_USUAL_LENGTH + _LENGTH_OFFSET) / (lengths + _LENGTH_OFFSET)) ** _LENGTH_POWER).astype(np.float32)

    def senses(self, n_words: int) -> sparse.csr_array:
        """(D, 2 · n_words): which words each post holds, each beside its negated self."""
        return self._held(np.where(self.numbers == cutting.UNKNOWN, -1, 2 * self.numbers + self.negated), 2 * n_words)

    def neighbours(self) -> tuple[np.ndarray, np.ndarray]:
        """Each two known words in a row: their post, and both numbers as one."""
        known = self.numbers != cutting.UNKNOWN
        firsts = np.flatnonzero((self.posts[:-1] == self.posts[1:]) & known[:-1] & known[1:])
        return self.posts[firsts], self.numbers[firsts].astype(np.int64) << 32 | self.numbers[firsts + 1]

    def pairs(self, listed: Pairs) -> sparse.csr_array:
        """(D, listed): which of these `neighbours` each post holds."""
        return self._held(_places(self.posts, self.numbers, listed.table), listed.size)

    def _held(self, columns: np.ndarray, width: int) -> sparse.csr_array:
        """From a column, or -1, for each word. A column counts once, however often it is repeated."""
        columns, starts = _once_each(self.posts, columns, self.n_posts, width)
        return sparse.csr_array((np.repeat(self.scales, np.diff(starts)), columns, starts), (self.n_posts, width))


@njit(cache=True, nogil=True)
def _places(posts: np.ndarray, numbers: np.ndarray, table: np.ndarray) -> np.ndarray:
    places = np.full(len(numbers), -1, np.int32)
    for at in range(len(numbers) - 1):
        if posts[at] == posts[at + 1]:
            places[at] = place_of(table, numbers[at], numbers[at + 1]) - 1
    return places


@njit(cache=True, nogil=True)
def _once_each(posts: np.ndarray, columns: np.ndarray, n_posts: int, width: int) -> tuple[np.ndarray, np.ndarray]:
    kept, lengths = np.empty(len(columns), np.int32), np.zeros(n_posts + 1, np.int32)
    last_post, count = np.full(width + 1, -1, np.int32), 0
    for at, post in enumerate(posts):
        is_new = (columns[at] >= 0) & (last_post[columns[at]] != post)
        kept[count], last_post[columns[at]] = columns[at], post
        count += is_new
        lengths[post + 1] += is_new
    return kept[:count], np.cumsum(lengths).astype(np.int32)


@dataclass(frozen=True, eq=False)
class Vocabulary:
    spellings: Sequence[str]
    """Folded. The first is empty, and stands for every unknown word."""
    costs: np.ndarray
    """−log of how common each is."""

    def read(self, text: np.ndarray) -> Words:
        """`text` is from `as_codes`."""
        return Words(int(np.count_nonzero(text == 0)) - 1, *cutting.cut(text, self.trie))

    @cached_property
    def numbers(self) -> dict[str, int]:
        return dict(zip(self.spellings, range(len(self.spellings)), strict=True))

    @cached_property
    def trie(self) -> cutting.WordTrie:
        spellings, nodes = trie_of((map(ord, spelling) for spelling in self.spellings), _UNICODE)
        word, roles = np.zeros(spellings.n_nodes, np.int32), np.zeros(len(nodes), np.int8)
        word[nodes] = np.arange(len(nodes))
        negations = [word for word, (role, _) in grammar().items() if role & (kernels.NEGATION | kernels.CANCELLING)]
        for role, words in ((cutting.NEGATES, negations), (cutting.ENDS_CLAUSE, _CLAUSE_ENDS)):
            roles[[self.numbers[word] for word in words if word in self.numbers]] = role
        return cutting.WordTrie(spellings, word, self.costs.astype(np.float32), roles)
