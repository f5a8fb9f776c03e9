"""The BERTopic library, on our sentence vectors and our words."""

from __future__ import annotations

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from topiclab.corpus import Corpus
from topiclab.errors import InputError
from topiclab.language.message import Message
from topiclab.language.prose import paragraph
from topiclab.language.translate import t
from topiclab.models.base import MAX_TOPICS, Entry
from topiclab.models.clustering import keywords
from topiclab.models.clustering.base import USUAL_DIMENSIONS, ClusterModel
from topiclab.models.clustering.density import Clusters, find_clusters
from topiclab.models.clustering.outcome import Outcome, merge_clusters, require_clusters
from topiclab.models.clustering.space import Space
from topiclab.progress import SILENT, Progress
from topiclab.result import NO_TOPIC, TopicResult
from topiclab.settings import param


@dataclass(frozen=True, kw_only=True)
class Bertopic(ClusterModel):
    """BERTopic (Grootendorst, 2022) with umap-learn and hdbscan."""

    dimensions: int = param(
        USUAL_DIMENSIONS, "UMAP dimensions", help="The dimensions in which posts are clustered.", range=(2, 40)
    )

    def fit(self, corpus: Corpus, progress: Progress = SILENT) -> TopicResult:
        self.check_corpus(corpus)
        split = self.encoding_share(corpus)
        space = Space.of(self, corpus, progress.part(0, split))
        if self.dimensions > len(space) - 2:
            raise InputError(
                "{posts:,} distinct posts cannot fill {dimensions} dimensions. Lower 'UMAP dimensions' (--dimensions), "
                "or load more posts."
            ).format(posts=len(space), dimensions=self.dimensions)
        progress = progress.part(split, 1)
        progress(0, "Finding each post's neighbours")
        space.neighbours  # noqa: B018 (made here, to be told apart from the library's time)
        progress(0.15, "Clustering with BERTopic")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of threads that a seed turns off, and of defaults that are to change
            library = _fitted_library(self, space)
        progress(0.9, "Choosing keywords")
        labels, clusters = np.array(library.topics_), library.hdbscan_model.labels_
        topic_of_cluster = np.empty(clusters.max() + 1, int)
        topic_of_cluster[clusters[clusters != NO_TOPIC]] = labels[clusters != NO_TOPIC]
        outcome = Outcome(space, Clusters(library.umap_model.embedding_, clusters), topic_of_cluster)
        weights = np.zeros((outcome.n_topics, corpus.n_words), np.float32)
        columns = library.vectorizer_model.get_feature_names_out().astype(int)
        weights[:, columns] = library.c_tf_idf_[-outcome.n_topics :].astype(np.float32).toarray()
        result = outcome.result(keywords.varied(weights, self.mmr_relevance, space.word_vectors), {}, ())
        progress(0.94, "Mapping the posts")
        return outcome.with_map(result)

    def libraries(self) -> tuple[str, ...]:
        return (*super().libraries(), "bertopic", "umap")

    def clustering_seconds(self, posts: int) -> float:
        return 8 + posts * 1.2e-3

    def methods(self) -> str:
        found = t("Topics were found with the BERTopic library (Grootendorst, 2022), given topiclab's words.")
        merged = t("Any clusters beyond the number of topics asked for were merged by Ward's rule, not the library's.")
        is_merged = bool(self.topics and self.avoid_giants)
        return paragraph([found, self._cluster_methods(self.dimensions), merged * is_merged])


class _Clusterer:
    """Our HDBSCAN stage, in the shape that the library asks for."""

    def __init__(self, space: Space) -> None:
        self.space = space

    def fit(self, points: np.ndarray, y: None = None) -> None:
        self.labels_ = find_clusters(points, self.space.min_size, self.space.model.giant_share)


def _fitted_library(model: Bertopic, space: Space) -> Any:
    from bertopic import BERTopic
    from sklearn.feature_extraction.text import CountVectorizer
    from umap import UMAP

    # Our neighbours spare pynndescent's compiling, which takes most of a minute in every new process.
    reducer = UMAP(
        n_neighbors=space.neighbours.posts.shape[1],
        n_components=model.dimensions,
        min_dist=0.0,
        metric="cosine",
        random_state=model.seed,
        precomputed_knn=tuple(array.copy() for array in space.neighbours),
        compatibility_layout=True,
    )
    library = BERTopic(
        language="multilingual",
        umap_model=reducer,
        hdbscan_model=_Clusterer(space),
        vectorizer_model=CountVectorizer(analyzer=str.split),
    )
    # Words go in as their numbers, so that nothing in the library can split or clean them again.
    documents = [
        " ".join(map(str, words.tolist())) for words in np.split(space.corpus.words, space.corpus.starts[1:-1])
    ]
    with threadpool_limits(1, "blas"):  # again, as these imports have loaded SciPy's own BLAS
        library.fit(documents, space.vectors)
    labels, wanted = np.array(library.topics_), model.topics or MAX_TOPICS
    require_clusters(space, labels)
    if labels.max() + 1 > wanted and model.avoid_giants:
        # The library's own merging ignores sizes, and so gathers most posts in one topic again.
        merged = merge_clusters(space.vectors, labels, wanted)
        library.merge_topics(documents, [np.flatnonzero(merged == topic).tolist() for topic in range(wanted)])
    elif labels.max() + 1 > wanted:
        library.reduce_topics(documents, wanted + int(labels.min() == NO_TOPIC))  # it counts the outliers as a topic
    return library


ENTRIES = [
    Entry(
        "bertopic",
        Message(
            "The well-known library. Clusters by meaning, and leaves many posts without a topic. Downloads an encoder."
        ),
        Bertopic(),
        150,
    )
]
