"""The seven emotions of each post, and the words behind them."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from topiclab.dataset import Dataset
from topiclab.features.emotions import kernels
from topiclab.features.emotions.terms import Terms, terms_of
from topiclab.language.message import Message
from topiclab.progress import SILENT, Progress
from topiclab.text import clean, own_comment
from topiclab.text.characters import fold
from topiclab.text.lexicon import EMOTIONS, NO_EMOTION, POLARITIES, POLARITY_OF, Lexicon
from topiclab.text.tokenising import in_batches

LABELS = (*EMOTIONS, NO_EMOTION)
POLARITY_LABELS = tuple(POLARITIES)
_POLARITY_CODES = np.array([POLARITY_LABELS.index(POLARITY_OF[label]) for label in LABELS], np.int8)

_OPPOSITE = {"joy": "sadness", "love": "disgust"}
"""不开心 is somewhat sad, but "not afraid" is no joy."""
_OPPOSITE_CODES = np.array([EMOTIONS.index(_OPPOSITE[e]) if e in _OPPOSITE else -1 for e in EMOTIONS], np.int8)
OPPOSITE_WEIGHT = 0.5


@dataclass(frozen=True, eq=False)
class EmotionScores:
    """Every mention of an emotion word in D posts, in the order of the text. The five arrays are (mentions,)."""

    n_posts: int
    vocabulary: tuple[str, ...]
    posts: np.ndarray
    words: np.ndarray
    emotions: np.ndarray
    """Positions in EMOTIONS."""
    weights: np.ndarray
    """Intensity times degree."""
    negated: np.ndarray
    """The word was negated, and counts for the opposite emotion."""

    @cached_property
    def scores(self) -> np.ndarray:
        """(D, 7): the sum of the weights."""
        sums = np.bincount(self._cells, self.weights, self.n_posts * len(EMOTIONS))
        return sums.reshape(self.n_posts, len(EMOTIONS)).round(2)

    @cached_property
    def labels(self) -> np.ndarray:
        """(D,): positions in LABELS. Of equal scores, the emotion mentioned last wins."""
        latest = np.zeros(self.scores.size, np.int64)
        np.maximum.at(latest, self._cells, np.arange(1, len(self.posts) + 1))
        highest = self.scores.max(axis=1, keepdims=True)
        winners = np.where(self.scores == highest, latest.reshape(self.scores.shape), 0).argmax(axis=1)
        return np.where(highest[:, 0] > 0, winners, LABELS.index(NO_EMOTION)).astype(np.int8)

    @cached_property
    def chances(self) -> np.ndarray:
        """(D, 8): each row sums to 1. A lexicon knows no chances, so these only lean as its scores do."""
        leanings = np.column_stack([self.scores, np.full(self.n_posts, 2.0)]) + 0.25
        return leanings / leanings.sum(axis=1, keepdims=True)

    @cached_property
    def polarities(self) -> np.ndarray:
        """(D,): the polarity of each post's emotion, as positions in POLARITY_LABELS."""
        return _POLARITY_CODES[self.labels]

    @property
    def _cells(self) -> np.ndarray:
        return self.posts.astype(np.int64) * len(EMOTIONS) + self.emotions


def texts_to_read(dataset: Dataset, reposted_text: bool = False, progress: Progress = SILENT) -> pa.Array:
    """The cleaned texts. What a user passes on is someone else's feeling, so it is left out unless asked for."""
    read = clean if reposted_text else lambda batch: clean(own_comment(batch))
    return pa.concat_arrays(in_batches(read, dataset.text_array, progress, Message("Cleaning text")))


def score_texts(texts: pa.Array, lexicon: Lexicon, progress: Progress = SILENT) -> EmotionScores:
    """A post's scores depend on its own text alone."""
    terms = terms_of(lexicon)
    batches = in_batches(lambda batch: (len(batch), _find(batch, terms)), texts, progress, Message("Reading emotions"))
    first_post = 0
    for size, (posts, *_) in batches:
        posts += first_post
        first_post += size
    posts, words, degrees, senses = (np.concatenate(arrays) for arrays in zip(*(b[1] for b in batches), strict=True))

    found, emotions = np.nonzero(terms.intensities[words] * (senses != kernels.CANCELLED)[:, None])
    negated = senses[found] == kernels.NEGATED
    weights = terms.intensities[words[found], emotions] * degrees[found] * np.where(negated, OPPOSITE_WEIGHT, 1)
    emotions = np.where(negated, _OPPOSITE_CODES[emotions], emotions).astype(np.int8)
    kept = emotions >= 0
    found = found[kept]
    return EmotionScores(
        len(texts), terms.words, posts[found], words[found], emotions[kept], weights[kept], negated[kept]
    )


def _find(texts: pa.Array, terms: Terms) -> tuple[np.ndarray, ...]:
    # The converter to simplified characters is C, where a 0 would end the text.
    posts = pc.replace_substring_regex(texts, r"[\x00\x01]", " ").to_pylist()
    text = fold("\x01".join(posts) + "\x01\x01", simplified=True)
    text[text == 1] = 0
    return kernels.read(text, _word_openings(text, terms), terms.trie)


def _word_openings(text: np.ndarray, terms: Terms) -> np.ndarray:
    """False inside a Chinese word. Only the surroundings of short entries are segmented: it is the slow step."""
    opens = np.ones(len(text), bool)
    wanted = kernels.contexts(text, terms.trie)
    places = np.flatnonzero(wanted)
    if len(places):
        import rjieba

        pieces = text[places]
        pieces[~wanted[places + 1] | (pieces < kernels.FIRST_CHINESE) | (pieces > kernels.LAST_CHINESE)] = ord("，")
        words = rjieba.cut(pieces.tobytes().decode("utf-32-le"), hmm=False)
        lengths = np.fromiter(map(len, words), np.int64, len(words))
        opens[places] = False
        opens[places[np.cumsum(lengths) - lengths]] = True
    return opens
