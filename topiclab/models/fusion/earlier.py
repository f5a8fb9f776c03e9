"""Placing new posts in a run that was saved with word counts and centres, and so has no `Scorer`."""

from __future__ import annotations

import numpy as np

from topiclab.corpus import Corpus
from topiclab.kernels.mixture import posterior
from topiclab.models.fusion.features import check_features, with_characters, word_parts
from topiclab.models.fusion.scorer import SEED_PULL
from topiclab.models.saved_arrays import SavedArrays
from topiclab.models.seeds import seeded_posts
from topiclab.result import TopicResult
from topiclab.vectors.sphere import unit

MARK = "feature_counts"
"""Only such a run has an array of this name."""


def assign(
    result: TopicResult, corpus: Corpus, embeddings: np.ndarray | None, alpha: float, kappa: float
) -> np.ndarray:
    arrays, topics = result.arrays, result.by_topic
    features = word_parts(corpus, arrays)
    vectors = unit(unit(with_characters(features, corpus, arrays) @ arrays["piece_vectors"]) - arrays["mean"])
    if embeddings is not None:
        vectors = np.hstack([vectors, unit(embeddings - arrays["embedding_mean"])]) * 0.5**0.5
    seeded = seeded_posts(corpus, topics["seed_words"]) if "seed_words" in topics else None

    def pull(posts: slice) -> np.ndarray:
        pulls = kappa * np.einsum("dj,kj->dk", vectors[posts], topics["centres"])
        return pulls if seeded is None else pulls + np.float32(SEED_PULL) * seeded[posts]

    return posterior(features, topics[MARK], topics["sizes"], alpha=alpha, beta=arrays["prior"], pull=pull)


def check_arrays(saved: SavedArrays, encoder_width: int) -> None:
    features, pieces = check_features(saved)
    width = saved.numbers("piece_vectors", pieces, None).shape[1]
    saved.numbers("mean", width)
    saved.numbers("centres", saved.topics, width + encoder_width)
    saved.weights("prior", features)
    saved.weights(MARK, saved.topics, features)
    saved.weights("sizes", saved.topics)
