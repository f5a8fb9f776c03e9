"""Finding copies among more posts than fit in memory: each part is searched alone, and leaves a few numbers.

Exact copies are found anywhere. Near copies are found within a part, and across parts if each has several of them.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from topiclab.corpus import Corpus
from topiclab.text.copies import pieces_of
from topiclab.text.duplicates import fingerprints, near_originals
from topiclab.text.preparation import DEFAULTS, Preparation
from topiclab.text.tokens import Tokens, ranges, starts_of

_SEVERAL = 5


class Copies(NamedTuple):
    """Of one part."""

    marks: np.ndarray
    """(rows,): the same for exact copies; 0 for a post that is too short to be a copy."""
    originals: np.ndarray
    """(rows,): the first row of the part that each is a copy or near copy of."""
    similarity: float | None
    """None if near copies are not looked for."""
    leaders: np.ndarray
    """The originals of several copies."""
    ids: np.ndarray
    lengths: np.ndarray
    """With `ids`, the leaders' words."""

    @classmethod
    def in_texts(cls, texts: pa.Array) -> Copies:
        """As `originals_of` tells them."""
        tokens = pieces_of(texts)
        return cls._of(tokens, fingerprints(tokens), DEFAULTS.duplicate_similarity)

    @classmethod
    def in_corpus(cls, corpus: Corpus, rows: int, preparation: Preparation) -> Copies:
        """By the words that the topics know. The corpus was made of so many rows."""
        lengths, marks = np.zeros(rows, np.int64), np.zeros(rows, np.int64)
        lengths[corpus.rows], marks[corpus.rows] = corpus.lengths, corpus.word_sums * corpus.may_be_copies
        similarity = preparation.duplicate_similarity if preparation.duplicates == "near" else None
        return cls._of(_tokens(corpus.words, lengths), marks, similarity)

    @classmethod
    def _of(cls, tokens: Tokens, marks: np.ndarray, similarity: float | None) -> Copies:
        originals = near_originals(tokens, _firsts(marks), similarity) if similarity else _firsts(marks)
        leaders = np.flatnonzero(np.bincount(originals) >= _SEVERAL)
        lengths = tokens.lengths[leaders]
        ids = tokens.ids[ranges(tokens.starts[leaders], lengths)]
        return cls(marks, originals.astype(np.int32), similarity, leaders, ids, lengths)


def originals_across(parts: Sequence[Copies]) -> np.ndarray:
    """For each row of all the parts, the first that it is a copy of, or itself."""
    starts = np.cumsum([0, *(len(part.marks) for part in parts[:-1])])
    originals = np.concatenate([part.originals + start for part, start in zip(parts, starts, strict=True)])
    if similarity := parts[0].similarity:
        leaders = np.concatenate([part.leaders + start for part, start in zip(parts, starts, strict=True)])
        words = _tokens(np.concatenate([part.ids for part in parts]), np.concatenate([part.lengths for part in parts]))
        originals[leaders] = leaders[near_originals(words, np.arange(len(leaders)), similarity)]
    originals = originals[_firsts(np.concatenate([part.marks for part in parts]))]
    while not np.array_equal(earlier := originals[originals], originals):
        originals = earlier
    return originals


def _firsts(marks: np.ndarray) -> np.ndarray:
    _, firsts, sets = np.unique(marks, return_index=True, return_inverse=True)
    return np.where(marks == 0, np.arange(len(marks)), firsts[sets])


def _tokens(ids: np.ndarray, lengths: np.ndarray) -> Tokens:
    return Tokens(pa.array([], pa.string()), ids, starts_of(lengths), np.empty(0))
