"""Finding a lexicon's words in posts."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from topiclab.features.emotions import kernels
from topiclab.features.emotions.terms import Terms
from topiclab.text.characters import fold
from topiclab.text.chinese import word_lengths
from topiclab.text.lexicon import EMOTIONS
from topiclab.utf8 import joined

_OPPOSITE = {"joy": "sadness", "love": "disgust"}
"""不开心 is somewhat sad, but "not afraid" is no joy."""
_OPPOSITE_CODES = np.array([EMOTIONS.index(_OPPOSITE[e]) if e in _OPPOSITE else -1 for e in EMOTIONS], np.int8)
OPPOSITE_WEIGHT = 0.5
_LOST_EMOJI = r"(^|[^\x00-\x7f] ?)\?+|(!) ?\?{2,}"
"""A file that was saved in GBK or Latin-1 has a plain ? or ?? for each emoji. Chinese asks with ？."""


class Mentions(NamedTuple):
    """Words that count for an emotion, in the order of the posts. Each array is (mentions,)."""

    posts: np.ndarray
    words: np.ndarray
    emotions: np.ndarray
    """Positions in EMOTIONS."""
    weights: np.ndarray
    negated: np.ndarray

    @classmethod
    def joined(cls, batches: Sequence[Mentions], sizes: Sequence[int]) -> Mentions:
        """Of batches with so many posts each."""
        firsts = np.cumsum(sizes) - sizes
        moved = (batch._replace(posts=batch.posts + first) for batch, first in zip(batches, firsts, strict=True))
        return cls(*map(np.concatenate, zip(*moved, strict=True)))

    def where(self, chosen: np.ndarray | slice) -> Mentions:
        return Mentions(*(column[chosen] for column in self))


def as_codes(texts: pa.Array) -> np.ndarray:
    """The posts as the kernels read them: folded code points, with a 0 after each post and one more at the end."""
    # The converter to simplified characters is C, where a 0 would end the text.
    texts = pc.replace_substring_regex(texts, r"[\x00\x01]", " ")
    texts = pc.replace_substring_regex(texts, _LOST_EMOJI, r"\1\2 ")
    text = fold(joined(texts, "\x01") + "\x01", simplified=True)
    text[text == 1] = 0
    return text


def mentions_in(text: np.ndarray, terms: Terms) -> Mentions:
    """A weight is intensity times degree. A negated word counts for the opposite emotion, if there is one."""
    posts, words, degrees, senses = kernels.read(text, _word_openings(text, terms), terms.trie)
    found, emotions = np.nonzero(terms.intensities[words] * (senses != kernels.CANCELLED)[:, None])
    negated = senses[found] == kernels.NEGATED
    weights = terms.intensities[words[found], emotions] * degrees[found] * np.where(negated, OPPOSITE_WEIGHT, 1)
    emotions = np.where(negated, _OPPOSITE_CODES[emotions], emotions).astype(np.int8)
    return Mentions(posts[found], words[found], emotions, weights, negated).where(emotions >= 0)


def _word_openings(text: np.ndarray, terms: Terms) -> np.ndarray:
    """False inside a Chinese word. Only the surroundings of short entries are segmented: it is the slow step."""
    opens = np.ones(len(text), bool)
    wanted = kernels.contexts(text, terms.trie)
    places = np.flatnonzero(wanted)
    if len(places):
        pieces = text[places]
        pieces[~wanted[places + 1] | (pieces < kernels.FIRST_CHINESE) | (pieces > kernels.LAST_CHINESE)] = ord("，")
        lengths = word_lengths(pieces.tobytes().decode("utf-32-le"), guesses=False)
        opens[places] = False
        opens[places[np.cumsum(lengths) - lengths]] = True
    return opens
