"""Posts as numbered words, on their way to being a corpus."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numba import njit

ADJACENT, PAUSE, SENTENCE = range(3)
"""What lies before a token: nothing but a space; punctuation or a dropped word; the start of a sentence or post."""
DROP, ABSORB = -1, -2
"""Numbers for a token that goes: it leaves a pause, or it has become part of the token before it."""


@dataclass(frozen=True, eq=False)
class Tokens:
    """Post d is `ids[starts[d]:starts[d + 1]]`, and may be empty."""

    words: pa.Array
    """string, (V,), all different."""
    ids: np.ndarray
    """int32, (tokens,)."""
    starts: np.ndarray
    """int64, (D + 1,)."""
    gaps: np.ndarray
    """uint8, (tokens,): ADJACENT, PAUSE or SENTENCE."""

    def __len__(self) -> int:
        return len(self.starts) - 1

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.starts)

    def words_of(self, post: int) -> list[str]:
        return self.words.take(self.ids[self.starts[post] : self.starts[post + 1]]).to_pylist()

    def numbers_of(self, words: Sequence[str]) -> np.ndarray:
        """Each word's number, or DROP."""
        return pc.index_in(pa.array(words, pa.string()), self.words).fill_null(DROP).to_numpy()

    def select(self, chosen: np.ndarray) -> Tokens:
        """The posts for which `chosen` is true."""
        if chosen.all():
            return self
        kept = np.repeat(chosen, self.lengths)
        return Tokens(self.words, self.ids[kept], starts_of(self.lengths[chosen]), self.gaps[kept])

    def emptied(self, chosen: np.ndarray) -> Tokens:
        """The same posts, with no tokens in those for which `chosen` is true."""
        if not self.lengths[chosen].any():
            return self
        others = self.select(~chosen)
        return Tokens(self.words, others.ids, starts_of(self.lengths * ~chosen), others.gaps)

    def keep(self, wanted: np.ndarray) -> Tokens:
        """Only the tokens of the words for which `wanted` is true. Words keep their numbers."""
        return self.renumber(np.where(wanted, np.arange(len(wanted)), DROP), self.words)

    def renumber(self, numbers: np.ndarray, words: pa.Array) -> Tokens:
        """Word w becomes number `numbers[w]` of `words`, or is dropped."""
        return self.replace(looked_up(numbers.astype(np.int32), self.ids), words)

    def replace(self, ids: np.ndarray, words: pa.Array) -> Tokens:
        """These numbers, or DROP or ABSORB, in place of the tokens. `ids` is used up."""
        starts, gaps = np.empty_like(self.starts), np.empty_like(self.gaps)
        kept = _close_up(ids, self.starts, self.gaps, starts, gaps)
        return Tokens(words, ids[:kept], starts, gaps[:kept])

    def posts_per_word(self) -> np.ndarray:
        return count_holders(self.ids, self.starts, np.zeros(len(self.words), np.int64))

    def posts_holding(self, words: Sequence[str]) -> list[int]:
        """For each of these words, the number of posts that hold it."""
        return np.append(self.posts_per_word(), 0)[self.numbers_of(words)].tolist()


def starts_of(lengths: np.ndarray) -> np.ndarray:
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def ranges(firsts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """first, first + 1, … for each range in turn."""
    starts = starts_of(lengths)
    return np.repeat(firsts - starts[:-1], lengths) + np.arange(starts[-1])


def flags(booleans: pa.Array) -> np.ndarray:
    return booleans.to_numpy(zero_copy_only=False, writable=True)


def numbered(words: pa.Array) -> tuple[pa.Array, np.ndarray]:
    """The different words, and each word's place among them."""
    encoded = words.dictionary_encode()
    return encoded.dictionary, encoded.indices.to_numpy()


@njit(cache=True, nogil=True)
def looked_up(table: np.ndarray, ids: np.ndarray) -> np.ndarray:
    """`table[ids]`, for which numpy would first copy the ids to 64 bits."""
    found = np.empty(len(ids), table.dtype)
    for at in range(len(ids)):
        found[at] = table[ids[at]]
    return found


@njit(cache=True, nogil=True)
def count_holders(ids: np.ndarray, starts: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Add to `counts` the number of stretches `ids[starts[s]:starts[s + 1]]` that hold each id."""
    last = np.full(len(counts), -1, np.int64)
    for stretch in range(len(starts) - 1):
        for at in range(starts[stretch], starts[stretch + 1]):
            counts[ids[at]] += last[ids[at]] != stretch
            last[ids[at]] = stretch
    return counts


@njit(cache=True, nogil=True)
def _close_up(
    ids: np.ndarray, starts: np.ndarray, gaps: np.ndarray, new_starts: np.ndarray, new_gaps: np.ndarray
) -> int:
    kept = 0
    for post in range(len(starts) - 1):
        new_starts[post] = kept
        gap = SENTENCE
        for at in range(starts[post], starts[post + 1]):
            # Without branches, since which words go is all but random.
            word, gap = ids[at], max(gap, gaps[at])
            ids[kept], new_gaps[kept] = word, gap
            kept += word >= 0
            gap = max(gap, PAUSE * (word == DROP)) * (word < 0)
    new_starts[-1] = kept
    return kept
