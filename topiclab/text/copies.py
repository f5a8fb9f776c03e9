"""Finding copies in texts that are not prepared, as those of emotions are not. Intervals allow for them."""

from __future__ import annotations

import numpy as np
import pyarrow as pa
from numba import njit

from topiclab.text.duplicates import exact_originals, near_originals
from topiclab.text.preparation import DEFAULTS
from topiclab.text.tokens import Tokens
from topiclab.utf8 import utf8_of

_FEWEST_BYTES = 30
"""Many people write the same few words unprompted."""
_MOST_PIECES = 96


def originals_of(texts: pa.Array) -> np.ndarray:
    """For each cleaned text, the first that it is a copy or near copy of."""
    tokens = pieces_of(texts)
    originals = np.where(tokens.lengths > 0, exact_originals(tokens), np.arange(len(tokens)))
    return near_originals(tokens, originals, DEFAULTS.duplicate_similarity)


def pieces_of(texts: pa.Array) -> Tokens:
    ends, data = utf8_of(texts)
    ids, starts = _pieces(data, ends)
    return Tokens(pa.array([], pa.string()), ids, starts, np.empty(0))  # Copies are told by the ids alone.


@njit(cache=True, nogil=True)
def _pieces(data: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A hash for each word of ASCII letters and each other character, from UTF-8; and where each post's start."""
    ids, starts, count = np.empty(ends[-1] - ends[0], np.int32), np.zeros(len(ends), np.int64), 0
    for post in range(len(ends) - 1):
        is_in_word = False
        for byte in data[ends[post] : ends[post + 1] * (ends[post + 1] - ends[post] >= _FEWEST_BYTES)]:
            is_letter = 97 <= byte | 32 <= 122
            if byte >= 0xC0 or (is_letter and not is_in_word):
                if count - starts[post] == _MOST_PIECES:
                    break
                ids[count], count = 0, count + 1
            if is_letter or byte >= 0x80:
                ids[count - 1] = (ids[count - 1] * 257 + (byte | 32 * is_letter)) & 0x3FFFFFFF
            is_in_word = is_letter
        starts[post + 1] = count
    return ids[:count], starts
