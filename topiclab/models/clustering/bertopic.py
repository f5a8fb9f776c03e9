"""The BERTopic library, on our sentence vectors and our words."""

from __future__ import annotations

from dataclasses import dataclass

from topiclab.corpus import Corpus
from topiclab.models.base import Entry
from topiclab.models.clustering.base import USUAL_DIMENSIONS, ClusterModel
from topiclab.progress import Progress
from topiclab.result import TopicResult
from topiclab.settings import param


@dataclass(frozen=True, kw_only=True)
class Bertopic(ClusterModel):
    """BERTopic (Grootendorst, 2022) with umap-learn and hdbscan."""

    dimensions: int = param(
        USUAL_DIMENSIONS, "UMAP dimensions", help="The dimensions in which posts are clustered.", range=(2, 40)
    )

    def fit(self, corpus: Corpus, progress: Progress) -> TopicResult:
        self.check_corpus(corpus)
        from topiclab.models.clustering.library import fit_with_library

        return fit_with_library(self, corpus, progress)

    def libraries(self) -> tuple[str, ...]:
        return (*super().libraries(), "bertopic", "umap")

    def clustering_seconds(self, posts: int) -> float:
        return 8 + posts * 1.2e-3

    def rough_seconds(self, posts: int, tokens: int) -> float:
        return self.encoding_seconds(posts, tokens) + self.clustering_seconds(posts)


ENTRIES = [
    Entry(
        "bertopic",
        "The well-known library. Clusters by meaning, and leaves many posts without a topic. Downloads an encoder.",
        Bertopic(),
        150,
    )
]
