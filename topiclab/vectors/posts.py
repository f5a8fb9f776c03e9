"""A vector for each post, from its words alone, whatever model found its topic."""

from __future__ import annotations

import numpy as np

from topiclab.corpus import Corpus
from topiclab.vectors.cooccurrence import cooccurrence_vectors
from topiclab.vectors.sphere import unit

_DIMENSIONS = 128


def post_vectors(corpus: Corpus) -> np.ndarray:
    """float32, (D, width): centred unit vectors. The same posts always give the same ones."""
    counts = corpus.counts.astype(np.float32)
    vectors = unit(counts @ cooccurrence_vectors(counts, _DIMENSIONS, np.random.default_rng(0)))
    return unit(vectors - vectors.mean(axis=0))
