"""Posts as Fusion sees them, and the arrays by which later ones are read alike."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from topiclab.corpus import Corpus
from topiclab.models.fusion.features import check_features, chinese_parts, learn_features, with_characters, word_parts
from topiclab.models.saved_arrays import SavedArrays, from_arrays
from topiclab.vectors.posts import PostSpace
from topiclab.vectors.shipped import WIDTH
from topiclab.vectors.sphere import unit


@dataclass(frozen=True, eq=False)
class Posts:
    features: sparse.csr_array
    """(D, F) counts."""
    vectors: np.ndarray
    """(D, width): e_d, of length 1."""
    languages: np.ndarray
    """(D,): 0, or 1 for Chinese if the fitted posts were in both languages."""
    word_languages: np.ndarray
    """(F,), likewise."""
    unknown: np.ndarray
    """(D,): the number of further words, which are not among the features."""
    seeded: np.ndarray | None = None
    """bool, (D, at most K): the post holds a seed word of that topic."""


def learn_posts(corpus: Corpus, embeddings: np.ndarray | None, dimensions: int) -> tuple[dict[str, np.ndarray], Posts]:
    arrays = learn_features(corpus)
    features = word_parts(corpus, arrays)
    space, vectors = PostSpace.learn(corpus, with_characters(features, corpus, arrays), dimensions)
    arrays |= vars(space)
    if embeddings is not None:
        arrays["embedding_mean"] = embeddings.mean(axis=0, dtype=float).astype(np.float32)
    return arrays, _posts(corpus, features, vectors, embeddings, arrays)


def read_posts(corpus: Corpus, embeddings: np.ndarray | None, arrays: Mapping[str, np.ndarray]) -> Posts:
    features = word_parts(corpus, arrays)
    vectors = from_arrays(PostSpace, arrays).vectors(corpus, with_characters(features, corpus, arrays))
    return _posts(corpus, features, vectors, embeddings, arrays)


def check_posts(saved: SavedArrays) -> tuple[int, int, int]:
    """Returns the numbers of features and of languages, and the width of a post's vector without the encoder's."""
    features, pieces = check_features(saved)
    learned = saved.numbers("piece_vectors", pieces, None).shape[1]
    saved.weights("rarity", saved.words)
    languages = len(saved.numbers("means", None, learned + WIDTH))
    saved.require(languages in (1, 2), "means")
    saved.numbers("turns", 2 * (languages - 1), learned, WIDTH)
    return features, languages, WIDTH + (learned if languages == 1 else WIDTH)


def _posts(
    corpus: Corpus,
    features: sparse.csr_array,
    vectors: np.ndarray,
    embeddings: np.ndarray | None,
    arrays: Mapping[str, np.ndarray],
) -> Posts:
    space = from_arrays(PostSpace, arrays)
    if embeddings is not None:
        vectors = np.hstack([vectors, unit(embeddings - arrays["embedding_mean"])]) * 0.5**0.5
    word_languages = chinese_parts(corpus, arrays) * (len(space.means) - 1)
    unknown = np.zeros(len(corpus), int) if corpus.unknown is None else corpus.unknown
    return Posts(features, vectors, space.languages(corpus), word_languages, unknown)
