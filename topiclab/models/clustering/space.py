"""The stages that come before clustering, done once however many clusterings follow."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from topiclab.corpus import Corpus
from topiclab.models.clustering.base import ClusterModel
from topiclab.models.clustering.neighbours import Neighbours, nearest, originals_by_cosine
from topiclab.models.clustering.umap_layout import Layouts
from topiclab.progress import Progress
from topiclab.vectors.encoder import encode


@dataclass(frozen=True, eq=False)
class Space:
    """The posts that are clustered, which are those of `whole` less near duplicates, with their vectors."""

    model: ClusterModel
    whole: Corpus
    corpus: Corpus
    vectors: np.ndarray
    places: np.ndarray
    """For each post of `whole`, the clustered post that stands for it."""

    @classmethod
    def of(cls, model: ClusterModel, corpus: Corpus, progress: Progress) -> Space:
        vectors = encode(corpus.texts, model.encoder, corpus.cache, progress.part(0, 0.98))
        progress(0.98, "Finding near duplicates")
        kept, places = np.unique(originals_by_cosine(vectors, model.duplicate_cosine), return_inverse=True)
        model.check_size(len(kept))
        return cls(model, corpus, corpus.select(kept), vectors[kept], places)

    def __len__(self) -> int:
        return len(self.vectors)

    @property
    def min_size(self) -> int:
        return self.model.cluster_size(len(self))

    @cached_property
    def neighbours(self) -> Neighbours:
        return nearest(self.vectors, self.model.neighbour_count(len(self)))

    @cached_property
    def layouts(self) -> Layouts:
        return Layouts(self.neighbours)

    def word_vectors(self, words: np.ndarray) -> np.ndarray:
        texts = pa.array([self.corpus.vocabulary[word] for word in words], pa.large_string())
        return encode(texts, self.model.encoder, self.corpus.cache)
