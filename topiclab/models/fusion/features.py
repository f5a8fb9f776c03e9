"""What Fusion sees of a post: its words with phrases taken apart, and the characters of a short Chinese post."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
import pyarrow.compute as pc
from scipy import sparse

from topiclab.corpus import Corpus
from topiclab.models.saved_arrays import SavedArrays
from topiclab.text.word_forms import base_forms
from topiclab.vectors.posts import chinese_words

_HAN = 0x3400, 0x9FFF
_SHORT_POST = 12
_MOST_REPEATS = 4


def learn_features(corpus: Corpus) -> dict[str, np.ndarray]:
    """The arrays from which `word_parts` and `characters` read these posts, and later ones alike."""
    numbers: dict[str, int] = {}
    parts = [[numbers.setdefault(part, len(numbers)) for part in word.split(" ")] for word in base_forms(corpus)]
    codes = np.unique(_code_points("".join(corpus.vocabulary) if np.median(corpus.lengths) <= _SHORT_POST else ""))
    return {
        "parts": np.array([part for word in parts for part in word], np.int32),
        "part_starts": np.cumsum([0, *map(len, parts)]).astype(np.int32),
        "characters": codes[(codes >= _HAN[0]) & (codes <= _HAN[1])],
    }


def check_features(saved: SavedArrays) -> tuple[int, int]:
    """Returns the number of word parts, and that with the characters."""
    entries = len(saved.array("parts", "i", None))
    parts = int(saved.positions("parts", entries, below=entries).max()) + 1
    saved.starts("part_starts", saved.words, entries)
    return parts, parts + len(saved.positions("characters", None, least=_HAN[0], below=_HAN[1] + 1))


def word_parts(corpus: Corpus, learned: Mapping[str, np.ndarray]) -> sparse.csr_array:
    """(D, F) counts. A post on "visual studio" thus meets one on "studio", and no repeated word outweighs the rest."""
    parts = sparse.csr_array((np.ones(len(learned["parts"]), np.float32), learned["parts"], learned["part_starts"]))
    counts = corpus.counts.astype(np.float32) @ parts
    np.minimum(counts.data, _MOST_REPEATS, out=counts.data)
    return counts


def chinese_parts(corpus: Corpus, learned: Mapping[str, np.ndarray]) -> np.ndarray:
    """bool, (F,)."""
    return np.bincount(learned["parts"], np.repeat(chinese_words(corpus), np.diff(learned["part_starts"]))) > 0


def with_characters(parts: sparse.csr_array, corpus: Corpus, learned: Mapping[str, np.ndarray]) -> sparse.csr_array:
    """`parts` beside which Chinese characters each post holds. They relate 球队 to 球员, also where one is rare."""
    known = learned["characters"]
    if not len(known):
        return parts
    codes = _code_points("".join(corpus.texts.to_pylist()))
    posts = np.repeat(np.arange(len(corpus), dtype=np.int32), pc.utf8_length(corpus.texts).to_numpy())
    columns = np.full(_HAN[1] + 2, -1, np.int32)
    columns[known] = np.arange(len(known))
    found = columns[np.minimum(codes, _HAN[1] + 1)]
    held = found >= 0
    holds = sparse.csr_array((held[held], (posts[held], found[held])), (len(corpus), len(known)))
    return sparse.hstack([parts, holds.astype(np.float32)], "csr")


def _code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le"), np.uint32)
