"""From clusters to a result, with the diagnostics that all clustering models report."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from topiclab.errors import InputError
from topiclab.language.message import Message
from topiclab.models.base import MAX_TOPICS
from topiclab.models.clustering.centroids import mean_cosine_to_centroid, merge_clusters, relabelled
from topiclab.models.clustering.density import describe, find_clusters
from topiclab.models.clustering.labelling import kept_for_labelling, one_hot
from topiclab.models.clustering.prm import Matcher
from topiclab.models.clustering.space import Clusters, Space
from topiclab.result import NO_TOPIC, TopicResult, counts_by_label

_MOST_CLUSTERS = 3000


@dataclass(frozen=True, eq=False)
class Outcome:
    """A space's clusters as topics, before and after outliers are reassigned."""

    space: Space
    clusters: Clusters
    topic_of_cluster: np.ndarray
    threshold: float | None = None
    """PRM's; None leaves the outliers alone."""

    @cached_property
    def matcher(self) -> Matcher:
        """By cluster, not by topic: the centroid of a merged topic may be near none of its posts."""
        return Matcher.of(self.space.corpus, self.space.vectors, self.clusters.labels)

    @cached_property
    def labels_before(self) -> np.ndarray:
        return relabelled(self.clusters.labels, self.topic_of_cluster)

    @cached_property
    def labels(self) -> np.ndarray:
        if self.threshold is None:
            return self.labels_before
        reassigned = self.matcher.reassign(self.space.corpus, self.space.vectors, self.clusters.labels, self.threshold)
        return relabelled(reassigned, self.topic_of_cluster)

    @property
    def n_topics(self) -> int:
        return int(self.topic_of_cluster.max() + 1)

    @cached_property
    def counts(self) -> np.ndarray:
        """(1 + K, V), the outliers first: BERTopic's c-TF-IDF counts them as one more class."""
        return counts_by_label(self.space.corpus, self.labels + 1, self.n_topics + 1)

    def result(self, weights: np.ndarray, tables: Mapping[str, pd.DataFrame], notes: Sequence[str]) -> TopicResult:
        space, counts = self.space, self.counts[1:]
        labels = self.labels[space.places]
        kept = kept_for_labelling(space.whole.texts, labels, self.matcher, self.topic_of_cluster, self.threshold or 0.0)
        kept["arrays"]["layout"] = self.clusters.points
        return TopicResult.ranked_by(
            weights,
            topic_word=counts.astype(np.float32) / counts.sum(axis=1, keepdims=True).astype(np.float32),
            post_topic=one_hot(labels, self.n_topics),
            tables={"clusters": self._summary(), **tables},
            notes=(*notes, *self._notes()),
            **kept,
        )

    def post_map(self) -> pd.DataFrame:
        """Always our own layout: it is only drawn."""
        x, y = self.space.layouts(2, self.space.model.seed).T
        reassigned = self.labels != self.labels_before
        return pd.DataFrame({"row": self.space.corpus.rows, "x": x, "y": y, "reassigned": reassigned})

    def _summary(self) -> pd.DataFrame:
        facts = {"posts": len(self.space), "dimensions": self.clusters.dimensions, "min_size": self.space.min_size}
        cosine = mean_cosine_to_centroid(self.space.vectors, self.labels)
        return pd.DataFrame([facts | describe(self.clusters.points, self.labels) | {"cosine_to_centroid": cosine}])

    def _notes(self) -> list[str]:
        space, asked, notes = self.space, self.space.model.topics, list[str]()
        if repeats := len(space.whole) - len(space):
            notes.append(
                Message(
                    "{repeats:,} posts are near duplicates in meaning of earlier ones, and share their topics."
                ).format(repeats=repeats)
            )
        n_clusters = len(self.topic_of_cluster)
        if n_clusters > self.n_topics:
            notes.append(
                Message("The {n_clusters:,} clusters that were found were merged down to {n_topics:,}.").format(
                    n_clusters=n_clusters, n_topics=self.n_topics
                )
            )
        largest = np.bincount(self.labels[self.labels != NO_TOPIC]).max() / len(space)
        if asked is not None and self.n_topics < asked:
            notes.append(
                Message(
                    "The posts form only {n_topics:,} clusters, not the {asked:,} topics asked for. For more, lower "
                    "'Minimum posts per cluster' (--min-cluster-size)."
                ).format(n_topics=self.n_topics, asked=asked)
            )
        elif asked is None and largest > 2 / 3:
            notes.append(
                Message(
                    "One topic holds {largest:.0%} of the posts. To divide it, set 'Number of topics' (--topics), "
                    "or lower 'Minimum posts per cluster' (--min-cluster-size)."
                ).format(largest=largest)
            )
        return notes


def require_clusters(space: Space, labels: np.ndarray) -> None:
    if labels.max() == NO_TOPIC:
        raise InputError(
            "All {posts:,} distinct posts are outliers: they do not fall into separate groups of {min_size:,} or "
            "more. They may share one subject, or none. Lower 'Minimum posts per cluster' (--min-cluster-size), "
            "load more posts, or use the model 'fusion'."
        ).format(posts=len(space), min_size=space.min_size)
    if labels.max() >= _MOST_CLUSTERS:
        raise InputError(
            "The posts fall into {labels:,} clusters, and the limit is {most_clusters:,}. Raise 'Minimum posts per "
            "cluster' (--min-cluster-size)."
        ).format(labels=labels.max() + 1, most_clusters=_MOST_CLUSTERS)


def topics_from(space: Space, clusters: Clusters, threshold: float | None) -> Outcome:
    """The clusters as they are, or as many topics as the settings ask for."""
    asked = space.model.topics
    if asked is not None and clusters.labels.max() + 1 < asked:
        leaves = find_clusters(clusters.points, space.min_size, "leaf")
        if leaves.max() > clusters.labels.max():
            clusters = Clusters(clusters.points, leaves)
    require_clusters(space, clusters.labels)
    return Outcome(space, clusters, merge_clusters(space.vectors, clusters.labels, asked or MAX_TOPICS), threshold)
