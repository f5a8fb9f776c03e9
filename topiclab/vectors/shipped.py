"""The word vectors that come with topiclab, in which Chinese and English share one space."""

from __future__ import annotations

import functools
from collections.abc import Sequence

import numpy as np
from scipy import sparse

from topiclab.bundled import ASSETS
from topiclab.stopwatch import loading

WORDS, VECTORS = ASSETS / "vectors" / "words.txt", ASSETS / "vectors" / "vectors.npy"
"""Saved runs rely on these very vectors. Better ones must come beside them, under another name."""
SHIPPED_FROM = "sentence-transformers/paraphrase-multilingual-mpnet-base-v2"
WIDTH = 128
_SHORTEST_LATIN_PIECE = 3


def shipped_vectors(words: Sequence[str]) -> np.ndarray:
    """float32, (words, WIDTH). A word that is not listed gets the mean of its pieces that are, and a phrase the sum."""
    rows, table = _table()
    entries = [
        (number, rows[piece], len(piece) / len(word) * (word.count(" ") + 1))
        for number, word in enumerate(words)
        for piece in _pieces(word.lower(), rows)
    ]
    numbers, found, weights = np.array(entries).reshape(-1, 3).T
    used, columns = np.unique(found.astype(int), return_inverse=True)
    mixture = sparse.csr_array((weights, (numbers.astype(int), columns)), (len(words), len(used)), np.float32)
    return mixture @ table[used].astype(np.float32)


def _pieces(word: str, known: dict[str, int]) -> tuple[str, ...]:
    """The cut with the greatest sum of squared lengths: floodstorm is flood and storm, not floods and tor."""
    if word in known:
        return (word,)
    best: list[tuple[int, tuple[str, ...]]] = [(0, ())]
    for end in range(1, len(word) + 1):
        best.append(best[-1])
        for start in range(end - (_SHORTEST_LATIN_PIECE if word[end - 1].isascii() else 1), -1, -1):
            if (piece := word[start:end]) in known:
                best[end] = max(best[end], (best[start][0] + len(piece) ** 2, (*best[start][1], piece)))
    return best[-1][1]


@functools.cache
@loading
def _table() -> tuple[dict[str, int], np.ndarray]:
    words = WORDS.read_text("utf-8").split()
    return dict(zip(words, range(len(words)), strict=True)), np.load(VECTORS)
