"""Posts as numbered words."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from scipy import sparse

_FEWEST_COPIED = 3
"""Words. Many people write the same few unprompted."""


@dataclass(frozen=True, eq=False)
class Corpus:
    """The D posts of a dataset that have words, in the dataset's order, over V words.

    Post d is `words[starts[d]:starts[d + 1]]` and is never empty. A word of the vocabulary may be unused,
    as in a selection of posts.
    """

    vocabulary: tuple[str, ...]
    """The words as they are shown, commonest first."""
    words: np.ndarray
    """int32, (tokens,)."""
    starts: np.ndarray
    """int64, (D + 1,)."""
    opens_sentence: np.ndarray
    """bool, (tokens,): the token is the first of its sentence."""
    texts: pa.Array
    """large_string, (D,): the text without links, handles and platform leftovers."""
    times: np.ndarray
    """datetime64[s], (D,); NaT where not known."""
    rows: np.ndarray
    """int64, (D,): the post's position in the dataset."""
    originals: np.ndarray
    """int64, (D,): the post that stands for this one in a fit; itself, unless it is a copy or near copy."""
    left_out: Mapping[str, np.ndarray] = field(default_factory=dict)
    """Reason → positions in the dataset of the posts that are not here."""
    learned: Mapping[str, Any] = field(default_factory=dict)
    """What preparation learned from these posts (phrases, stems) and needs to prepare new ones alike. Plain JSON."""
    unknown: np.ndarray | None = None
    """int64, (D,): how many of the post's words are not in the vocabulary. None if they were not counted."""
    cache: Path | None = None
    """A folder where costly things derived from these posts, such as embeddings, may be kept."""

    def __len__(self) -> int:
        return len(self.starts) - 1

    @property
    def n_words(self) -> int:
        return len(self.vocabulary)

    @cached_property
    def lengths(self) -> np.ndarray:
        return np.diff(self.starts)

    @cached_property
    def word_counts(self) -> np.ndarray:
        return np.bincount(self.words, minlength=self.n_words)

    @cached_property
    def counts(self) -> sparse.csr_array:
        """int32, (D, V): occurrences of each word in each post. Shared, so do not change it."""
        ones = np.ones(len(self.words), np.int32)
        counts = sparse.csr_array((ones, self.words.copy(), self.starts.astype(np.int32)), (len(self), self.n_words))
        counts.sum_duplicates()
        return counts

    @property
    def is_original(self) -> np.ndarray:
        return self.originals == np.arange(len(self))

    @cached_property
    def distinct(self) -> Corpus:
        """The posts that models are fitted and scored on: one for each set of copies."""
        posts = np.flatnonzero(self.is_original)
        return self if len(posts) == len(self) else self.select(posts)

    @property
    def word_sums(self) -> np.ndarray:
        """(D,): a number that is the same for posts with the same words, in any order."""
        marks = np.random.default_rng(0).integers(0, 2**63, self.n_words)
        return np.add.reduceat(marks[self.words], self.starts[:-1])

    @property
    def may_be_copies(self) -> np.ndarray:
        return self.lengths >= _FEWEST_COPIED

    @cached_property
    def first_copies(self) -> np.ndarray:
        """(D,): the first post of each one's set of copies, whatever the preparation did about them."""
        _, firsts, sets = np.unique(self.word_sums[self.originals], return_index=True, return_inverse=True)
        return np.where(self.may_be_copies, firsts[sets], np.arange(len(self)))

    def tokens(self, post: int) -> list[str]:
        return [self.vocabulary[word] for word in self.words[self.starts[post] : self.starts[post + 1]]]

    def select(self, posts: np.ndarray) -> Corpus:
        """These posts (by number) over the same vocabulary, each standing for itself."""
        lengths = self.lengths[posts]
        starts = np.concatenate([[0], np.cumsum(lengths)])
        tokens = np.repeat(self.starts[posts] - starts[:-1], lengths) + np.arange(starts[-1])
        return dataclasses.replace(
            self,
            words=self.words[tokens],
            starts=starts,
            opens_sentence=self.opens_sentence[tokens],
            texts=self.texts.take(posts),
            times=self.times[posts],
            rows=self.rows[posts],
            originals=np.arange(len(posts)),
            unknown=None if self.unknown is None else self.unknown[posts],
            left_out={},
        )
