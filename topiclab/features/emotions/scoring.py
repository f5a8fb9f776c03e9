"""The seven emotions of each post, and the words behind them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from topiclab.dataset import Dataset
from topiclab.features.emotions.learned import learned_scorer
from topiclab.features.emotions.mentions import Mentions, as_codes, mentions_in
from topiclab.features.emotions.terms import terms_of
from topiclab.features.emotions.weights import shipped_weights
from topiclab.language.message import Message
from topiclab.progress import SILENT, Progress
from topiclab.store.cache import cached
from topiclab.text import cleaned_texts
from topiclab.text.characters import fold_terms
from topiclab.text.lexicon import EMOTIONS, LEARNED, NO_EMOTION, POLARITIES, POLARITY_OF, Lexicon
from topiclab.text.tokenising import in_batches

LABELS = (*EMOTIONS, NO_EMOTION)
POLARITY_LABELS = tuple(POLARITIES)
_POLARITY_CODES = np.array([POLARITY_LABELS.index(POLARITY_OF[label]) for label in LABELS], np.int8)

SHORT_POST, BYTES_A_POINT = 120, 50
"""With the lexicon alone, an emotion needs a point for every so many bytes by which its post is longer than short."""
_READING = Message("Reading emotions")


@dataclass(frozen=True, eq=False)
class EmotionScores:
    """Of D posts."""

    scores: np.ndarray
    """(D, 7): the learned scorer's chances, or the sums of the lexicon's weights."""
    chances: np.ndarray
    """(D, 8): each row sums to 1. A lexicon knows no chances, so its own only lean as its scores do."""
    labels: np.ndarray
    """(D,): positions in LABELS."""
    mentions: Mentions
    """The words that are the reasons for the learned scorer's labels, or all that the lexicon found."""
    vocabulary: tuple[str, ...]

    @classmethod
    def joined(cls, parts: Sequence[EmotionScores], vocabulary: tuple[str, ...]) -> EmotionScores:
        arrays = zip(*((part.scores, part.chances, part.labels) for part in parts), strict=True)
        scores, chances, labels = map(np.concatenate, arrays)
        mentions = Mentions.joined([part.mentions for part in parts], [len(part.labels) for part in parts])
        return cls(scores, chances, labels, mentions, vocabulary)

    def part(self, rows: slice) -> EmotionScores:
        found = self.mentions.where(slice(*np.searchsorted(self.mentions.posts, [rows.start, rows.stop])))
        found = found._replace(posts=found.posts - rows.start)
        return EmotionScores(self.scores[rows], self.chances[rows], self.labels[rows], found, self.vocabulary)

    @cached_property
    def polarities(self) -> np.ndarray:
        """(D,): the polarity of each post's emotion, as positions in POLARITY_LABELS."""
        return _POLARITY_CODES[self.labels]


def texts_to_read(dataset: Dataset, reposted_text: bool = False, progress: Progress = SILENT) -> pa.Array:
    """The cleaned texts. What a user passes on is someone else's feeling, so it is left out unless asked for."""
    return cleaned_texts(dataset, not reposted_text, progress, dataset.cache)


def score_texts(
    texts: pa.Array, lexicon: Lexicon, progress: Progress = SILENT, cache: Path | None = None
) -> EmotionScores:
    """A post's scores depend on its own text alone."""

    def work() -> dict[str, Any]:
        fields = vars((_learned if lexicon.scorer == LEARNED else _summed)(texts, lexicon, progress))
        mentions = fields.pop("mentions")
        return fields | mentions._asdict()

    found = dict(cached(cache, "emotions", texts, [lexicon.digest, lexicon.scorer], work))
    mentions = Mentions(*map(found.pop, Mentions._fields))
    vocabulary = tuple(found.pop("vocabulary"))
    return EmotionScores(**found, mentions=mentions, vocabulary=vocabulary)


def is_known(word: str, lexicon: Lexicon) -> bool:
    """Whether muting it would take anything out."""
    if lexicon.entries_of(word):
        return True
    return lexicon.scorer == LEARNED and fold_terms([word], simplified=True)[0] in shipped_weights().vocabulary.numbers


def _learned(texts: pa.Array, lexicon: Lexicon, progress: Progress) -> EmotionScores:
    scorer = learned_scorer(lexicon)
    batches = in_batches(lambda batch: scorer.score(as_codes(batch)), texts, progress, _READING)
    chances, labels, reasons = zip(*batches, strict=True)
    mentions, joined = Mentions.joined(reasons, list(map(len, labels))), np.concatenate(chances)
    return EmotionScores(joined[:, :-1].round(3), joined, np.concatenate(labels), mentions, scorer.words)


def _summed(texts: pa.Array, lexicon: Lexicon, progress: Progress) -> EmotionScores:
    """The highest sum wins, and of equal ones the emotion that was mentioned last."""
    terms = terms_of(lexicon)
    batches = in_batches(lambda batch: (mentions_in(as_codes(batch), terms), len(batch)), texts, progress, _READING)
    found = Mentions.joined(*zip(*batches, strict=True))
    cells = found.posts, found.emotions
    scores, latest = np.zeros((len(texts), len(EMOTIONS))), np.zeros((len(texts), len(EMOTIONS)), np.int64)
    np.add.at(scores, cells, found.weights)
    np.maximum.at(latest, cells, np.arange(1, len(found.posts) + 1))
    scores = scores.round(2)
    highest = scores.max(axis=1)
    needed = np.maximum(pc.binary_length(texts).to_numpy() - SHORT_POST, 0) / BYTES_A_POINT
    labels = np.where(highest > needed, np.where(scores == highest[:, None], latest, 0).argmax(axis=1), len(EMOTIONS))
    leanings = np.column_stack([scores, needed + 2]) + 0.25
    chances = leanings / leanings.sum(axis=1, keepdims=True)
    return EmotionScores(scores, chances, labels.astype(np.int8), found, terms.words)
