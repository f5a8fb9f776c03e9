"""What the models that cluster sentence vectors share."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from topiclab.corpus import Corpus
from topiclab.errors import InputError
from topiclab.language.message import Message
from topiclab.language.prose import paragraph
from topiclab.language.translate import t
from topiclab.models.base import MAX_TOPICS, Model, require_posts, topics_param
from topiclab.models.clustering.labelling import check_kept, label_new_posts
from topiclab.models.clustering.selection import GIANT_SHARE
from topiclab.models.clustering.umap_layout import MAX_DIMENSIONS
from topiclab.models.diagnostics import Part
from topiclab.models.methods import encoder_methods
from topiclab.models.saved_arrays import SavedArrays
from topiclab.result import TopicResult
from topiclab.run import Run
from topiclab.settings import param
from topiclab.vectors.encoder import DEFAULT_ENCODER, ENCODER_LIBRARIES, PREFIXED, encode
from topiclab.vectors.libraries import require

USUAL_DIMENSIONS = 5


def usual_cluster_size(posts: int) -> int:
    """The source's 100 at 64,000 posts; 27 at 10,000; 12 at 3,000."""
    return max(5, round(100 * (posts / 64_000) ** 0.7))


@dataclass(frozen=True, kw_only=True)
class ClusterModel(Model):
    has_likelihood = False

    topics: int | None = topics_param(
        None, "If not set, each cluster is a topic. If set, the most alike clusters are merged down to this number."
    )
    min_cluster_size: int | None = param(
        None,
        "Minimum posts per cluster",
        help="Larger gives fewer, broader topics. If not set: 12 at 3,000 posts, 27 at 10,000 and 100 at 64,000.",
        range=(2, 1000),
        basic=True,
    )
    avoid_giants: bool = param(
        True,
        "Avoid giant topics",
        help="A cluster with over a quarter of the posts gives way to the clusters inside it. Turn this off for "
        "HDBSCAN and BERTopic as published, which can put nearly all posts in one topic.",
    )
    encoder: str = param(
        DEFAULT_ENCODER,
        "Sentence encoder",
        help="A sentence-transformers model, by its name on huggingface.co or its folder. It is downloaded once.",
        source="model",
    )
    dimensions: int | None = param(
        None,
        "UMAP dimensions",
        help="The dimensions in which posts are clustered. If not set: DDEO's choice, or 5 without DDEO.",
        range=(2, MAX_DIMENSIONS),
    )
    umap_neighbours: int | None = param(
        None,
        "UMAP neighbours",
        help="More keeps the broad structure, fewer the fine. If not set: 30, and fewer under 300 posts.",
        range=(3, 200),
    )
    duplicate_cosine: float = param(
        0.98,
        "Cosine of near duplicates",
        help="A post this close in meaning to an earlier one is not clustered, and gets that post's topic. "
        "At 1, only posts with the same vector count.",
        range=(0.8, 1.0),
    )
    mmr_relevance: float = param(
        0.9,
        "Keyword relevance (MMR λ)",
        help="Lower prefers keywords that are unlike those already chosen. At 1, the heaviest words are the keywords.",
        range=(0.0, 1.0),
    )

    def cluster_size(self, posts: int) -> int:
        return self.min_cluster_size or usual_cluster_size(posts)

    @property
    def giant_share(self) -> float:
        """A cluster with more of the posts is divided. Where few topics are asked for, each may hold twice its part."""
        return min(max(GIANT_SHARE, 2 / (self.topics or MAX_TOPICS)), 1.0) if self.avoid_giants else 1.0

    def neighbour_count(self, posts: int) -> int:
        return min(self.umap_neighbours or min(30, max(5, posts // 10)), posts - 1)

    def check_size(self, posts: int) -> None:
        """Refuse posts that cannot form two clusters."""
        needed = max(2 * self.cluster_size(posts), 10)
        if posts < needed:
            lower = Message("Lower 'Minimum posts per cluster' (--min-cluster-size), load")
            raise InputError(
                "Clustering needs at least {needed:,} posts that are not copies or near duplicates of each other, "
                "and there are {posts:,}. {remedy} more posts, or use the model 'fusion'."
            ).format(needed=needed, posts=posts, remedy=lower if needed > 10 else Message("Load"))

    def check_corpus(self, corpus: Corpus) -> None:
        """All that can be refused before anything is downloaded, imported or encoded."""
        require(*self.libraries())
        require_posts(corpus, self.topics or 1)
        self.check_size(len(corpus))

    def assign(self, result: TopicResult, corpus: Corpus) -> np.ndarray:
        vectors = encode(corpus.texts, self.encoder, corpus.cache, prefixed=PREFIXED in result.arrays)
        return label_new_posts(result, corpus, vectors)

    def libraries(self) -> tuple[str, ...]:
        return (*ENCODER_LIBRARIES, "hdbscan")

    def _check_arrays(self, saved: SavedArrays) -> None:
        check_kept(saved)

    @property
    def post_encoder(self) -> str:
        return self.encoder

    @abstractmethod
    def clustering_seconds(self, posts: int) -> float: ...

    def rough_seconds(self, posts: int, tokens: int) -> float:
        """The encoder reads about 2.5 pieces for each word that is kept, and 128 at most."""
        return 2 + min(2.5 * tokens + 2 * posts, 128 * posts) * 6e-5 + self.clustering_seconds(posts)

    def encoding_share(self, corpus: Corpus) -> float:
        return 1 - self.clustering_seconds(len(corpus)) / self.rough_seconds(len(corpus), len(corpus.words))

    def scores(self, result: TopicResult) -> dict[str, float | None]:
        """Silhouette, cosine to centroid and PDR's effect."""
        wanted = {"clusters": ("silhouette", "cosine_to_centroid"), "pdr_effect": ("frequent_weight", "domain_weight")}
        tables = result.tables
        found = {name: tables[table][name].item() for table in wanted if table in tables for name in wanted[table]}
        return {name: None if pd.isna(value) else float(value) for name, value in found.items()}

    def diagnostics(self, run: Run) -> Iterator[Part]:
        from topiclab.models.clustering.diagnostics import clusters

        yield clusters(run, self.giant_share, has_ablation=self.ablation() is not None)

    def grounds(self, run: Run) -> Iterator[Part]:
        from topiclab.models.clustering.diagnostics import ddeo_parts

        yield from ddeo_parts(run) if "ddeo" in run.result.tables else ()

    def methods_behind(self, result: TopicResult) -> str:
        used = t(
            "In this fit, {posts:,} posts were clustered in {dimensions} dimensions, with {neighbours} neighbours in "
            "UMAP and a minimum cluster size of {min_size}.",
            **(facts := result.tables["clusters"].to_dict("records")[0]),
            neighbours=self.neighbour_count(facts["posts"]),
        )
        return paragraph([self.methods(), used])

    def count_methods(self, result: TopicResult) -> str:
        return t("It is the number of clusters that HDBSCAN found, and so depends on the minimum cluster size.")

    def _cluster_methods(self, dimensions: int | None) -> str:
        clustered = t(
            "Posts were embedded with {encoder}, {reduced} with UMAP (McInnes et al., 2018) and clustered with HDBSCAN "
            "(Campello et al., 2013). A post with a cosine of {cosine:g} or more to an earlier one got its topic.",
            encoder=encoder_methods(self.encoder),
            reduced=t("reduced to {count} dimensions", count=dimensions) if dimensions else t("reduced"),
            cosine=self.duplicate_cosine,
        )
        divided = t(
            "Departing from HDBSCAN's selection by excess of mass, a cluster with over {share:.0%} of the posts was "
            "replaced by its subclusters, unless their mass was at most (1 − its share) / 5 of its own.",
            share=self.giant_share,
        )
        return paragraph([clustered, divided * (self.giant_share < 1)])
