"""The learned scorer's weights, and the file that holds them. tools/make_emotion_weights.py learns them."""

from __future__ import annotations

import functools
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from topiclab.features.emotions.vocabulary import Vocabulary
from topiclab.stopwatch import loading
from topiclab.text.lexicon import FOLDER

FILE = FOLDER / "learned.npz"
_STEP = np.float32(1 / 16)
"""The weights of words and pairs are stored in 8 bits, as multiples of this."""


@dataclass(frozen=True, eq=False)
class Weights:
    """Each has a last axis of the seven emotions: what it adds to the log-odds of that emotion against none."""

    vocabulary: Vocabulary
    pairs: np.ndarray
    """Sorted, as `Words.neighbours` gives them."""
    of_senses: np.ndarray
    of_pairs: np.ndarray
    of_mentions: np.ndarray
    """(7, 2, 7): for each point that the lexicon gives an emotion, through a plain or a negated word."""
    start: np.ndarray
    """Of a post without words."""

    def save(self, path: Path = FILE) -> None:
        np.savez_compressed(
            path,
            spellings=np.frombuffer("\0".join(self.vocabulary.spellings).encode(), np.uint8),
            costs=self.vocabulary.costs.astype(np.float16),
            gaps=np.diff(self.pairs, prepend=0),
            of_senses=_in_steps(self.of_senses),
            of_pairs=_in_steps(self.of_pairs),
            of_mentions=self.of_mentions,
            start=self.start,
        )


def _in_steps(weights: np.ndarray) -> np.ndarray:
    return (weights / _STEP).round().clip(-127, 127).astype(np.int8)


@functools.cache
@loading
def shipped_weights() -> Weights:
    with np.load(FILE) as saved:
        vocabulary = Vocabulary(saved["spellings"].tobytes().decode().split("\0"), saved["costs"])
        of_senses, of_pairs = saved["of_senses"] * _STEP, saved["of_pairs"] * _STEP
        return Weights(vocabulary, saved["gaps"].cumsum(), of_senses, of_pairs, saved["of_mentions"], saved["start"])
