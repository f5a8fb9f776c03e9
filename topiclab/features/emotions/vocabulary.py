"""The words that the learned scorer knows, and counting them in posts."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from topiclab.features.emotions import cutting, kernels
from topiclab.features.emotions.terms import grammar
from topiclab.kernels.trie import trie_of

_CLAUSE_ENDS = "but", "但", "但是", "可是"
_USUAL_LENGTH, _LENGTH_OFFSET, _LENGTH_POWER = 10, 4, 0.75
_UNICODE = 0x110000


class Words(NamedTuple):
    """The words of some posts, in order. The arrays are (words,)."""

    n_posts: int
    posts: np.ndarray
    numbers: np.ndarray
    negated: np.ndarray

    @property
    def scales(self) -> np.ndarray:
        """(D,): what a word counts for in each post. In a long one, a single word says little."""
        lengths = np.bincount(self.posts, minlength=self.n_posts)
        return (((_USUAL_LENGTH + _LENGTH_OFFSET) / (lengths + _LENGTH_OFFSET)) ** _LENGTH_POWER).astype(np.float32)

    def senses(self, n_words: int) -> sparse.csr_array:
        """(D, 2 · n_words): which words each post holds, each beside its negated self."""
        known = self.numbers != cutting.UNKNOWN
        return self._held(self.posts[known], (2 * self.numbers + self.negated)[known], 2 * n_words)

    def neighbours(self) -> tuple[np.ndarray, np.ndarray]:
        """Each two known words in a row: their post, and both numbers as one."""
        known = self.numbers != cutting.UNKNOWN
        firsts = np.flatnonzero((self.posts[:-1] == self.posts[1:]) & known[:-1] & known[1:])
        return self.posts[firsts], self.numbers[firsts].astype(np.int64) << 32 | self.numbers[firsts + 1]

    def pairs(self, listed: np.ndarray) -> sparse.csr_array:
        """(D, listed): which of these sorted `neighbours` each post holds."""
        posts, found = self.neighbours()
        places = np.searchsorted(listed[:-1], found)
        is_listed = listed[places] == found
        return self._held(posts[is_listed], places[is_listed], len(listed))

    def _held(self, posts: np.ndarray, columns: np.ndarray, width: int) -> sparse.csr_array:
        held = sparse.csr_array((np.ones(len(posts), np.float32), (posts, columns)), (self.n_posts, width))
        held.data = np.repeat(self.scales, np.diff(held.indptr))  # Once each, however often it is repeated.
        return held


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
        word, roles = np.zeros(len(spellings.starts) - 1, np.int32), np.zeros(len(nodes), np.int8)
        word[nodes] = np.arange(len(nodes))
        negations = [word for word, (role, _) in grammar().items() if role & (kernels.NEGATION | kernels.CANCELLING)]
        for role, words in ((cutting.NEGATES, negations), (cutting.ENDS_CLAUSE, _CLAUSE_ENDS)):
            roles[[self.numbers[word] for word in words if word in self.numbers]] = role
        return cutting.WordTrie(spellings, word, self.costs.astype(np.float32), roles)
