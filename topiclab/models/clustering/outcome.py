"""From clusters to a result, with the diagnostics that all clustering models report."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from topiclab.errors import InputError
from topiclab.language.message import Message
from topiclab.models.base import MAX_TOPICS
from topiclab.models.clustering.density import Clusters, describe, finest_clusters
from topiclab.models.clustering.labelling import kept_for_labelling, one_hot, relabelled
from topiclab.models.clustering.prm import Matcher
from topiclab.models.clustering.space import Space
from topiclab.result import NO_TOPIC, TopicResult, counts_by_label, sum_by_label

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
        space, before = self.space, self.clusters.labels
        after = self.matcher.reassign(space.corpus, space.vectors, before, self.threshold)
        after = self.matcher.without_giants(space.vectors, before, after, space.model.giant_share)
        return relabelled(after, self.topic_of_cluster)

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

    def with_map(self, result: TopicResult) -> TopicResult:
        """The map is always our own layout: it is only drawn."""
        x, y = self.space.layouts(2, self.space.model.seed).T
        posts = {"row": self.space.corpus.rows, "x": x, "y": y, "reassigned": self.labels != self.labels_before}
        return dataclasses.replace(result, tables={**result.tables, "post_map": pd.DataFrame(posts)})

    def _summary(self) -> pd.DataFrame:
        facts = {"posts": len(self.space), "dimensions": self.clusters.points.shape[1], "min_size": self.space.min_size}
        cosine = mean_cosine_to_centroid(self.space.vectors, self.labels)
        return pd.DataFrame([facts | describe(self.clusters.points, self.labels) | {"cosine_to_centroid": cosine}])

    def _notes(self) -> Iterator[str]:
        space, asked = self.space, self.space.model.topics
        if repeats := len(space.whole) - len(space):
            note = Message("{repeats:,} posts are near duplicates in meaning of earlier ones, and share their topics.")
            yield note.format(repeats=repeats)
        if (n_clusters := len(self.topic_of_cluster)) > self.n_topics:
            note = Message("The {n_clusters:,} clusters that were found were merged down to {n_topics:,}.")
            yield note.format(n_clusters=n_clusters, n_topics=self.n_topics)
        if asked is not None and self.n_topics < asked:
            yield Message(
                "The posts form only {n_topics:,} clusters, not the {asked:,} topics asked for. For more, lower "
                "'Minimum posts per cluster' (--min-cluster-size)."
            ).format(n_topics=self.n_topics, asked=asked)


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
        leaves = finest_clusters(clusters.points, space.min_size)
        if leaves.max() > clusters.labels.max():
            clusters = Clusters(clusters.points, leaves)
    require_clusters(space, clusters.labels)
    return Outcome(space, clusters, merge_clusters(space.vectors, clusters.labels, asked or MAX_TOPICS), threshold)


def mean_cosine_to_centroid(vectors: np.ndarray, labels: np.ndarray) -> float:
    """Unit vectors' cosines with their unit mean add up to the length of their sum."""
    return float(np.linalg.norm(sum_by_label(vectors, labels), axis=1).sum() / (labels != NO_TOPIC).sum())


def merge_clusters(vectors: np.ndarray, labels: np.ndarray, count: int) -> np.ndarray:
    """Each cluster's topic, of `count`. Ward's rule: join the two whose union adds least to the spread of its posts."""
    sizes = np.bincount(labels + 1)[1:].astype(float)
    means = sum_by_label(vectors, labels) / sizes[:, None]
    squares = np.square(means).sum(axis=1)
    costs = (squares[:, None] + squares - 2 * means @ means.T) / (1 / sizes[:, None] + 1 / sizes)
    np.fill_diagonal(costs, np.inf)
    topics, partners = np.arange(len(sizes)), costs.argmin(axis=1)
    clusters = topics.copy()
    for _ in range(len(sizes) - count):
        a = costs[clusters, partners].argmin()
        b = partners[a]
        joined = (sizes[a] + sizes) * costs[a] + (sizes[b] + sizes) * costs[b] - sizes * costs[a, b]
        costs[a] = costs[:, a] = joined / (sizes[a] + sizes[b] + sizes)
        costs[b] = costs[:, b] = np.inf
        sizes[a] += sizes[b]
        topics[topics == b] = a
        stale = ((partners == a) | (partners == b) | (clusters == a)) & (topics == clusters)
        partners[stale] = costs[stale].argmin(axis=1)
    return np.unique(topics, return_inverse=True)[1]
