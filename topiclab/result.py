"""What every model yields. Views, scores and exports are written once, against this."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from topiclab.corpus import Corpus

RANKED_WORDS = 60
TOP_WORDS = 10
STABILITY = "stability"
"""The table, with the columns `topic` and `stability`, of a model that measures this as it fits."""
NO_TOPIC = NO_WORD = -1
_FIRST_POST = 0.8
"""Taken off each count of posts: one post is little evidence that a word marks a topic."""
_LEAST_LIFT, _FLOOR = 1.25, 0.02


@dataclass(frozen=True, eq=False, kw_only=True)
class TopicResult:
    """K topics over a corpus of D posts and V words. Topics count from 0 in arrays, and from 1 in tables."""

    topic_word: np.ndarray
    """float32, (K, V): p(word | topic)."""
    post_topic: np.ndarray
    """float32, (D, K): each post's shares, which sum to 1; all 0 for a post without a topic."""
    top_words: np.ndarray
    """int32, (K, at most RANKED_WORDS): each topic's words, best first."""
    top_weights: np.ndarray
    """float32, the same shape: the weights that ranked them; 0 where the topic has no more words of its own."""
    by_topic: Mapping[str, np.ndarray] = field(default_factory=dict)
    """The model's own arrays whose first axis is the topic. They follow when topics are renumbered."""
    arrays: Mapping[str, np.ndarray] = field(default_factory=dict)
    """Its other arrays. With `by_topic`, all that `Model.assign` needs."""
    tables: Mapping[str, pd.DataFrame] = field(default_factory=dict)
    """Its diagnostics. A column `topic` follows when topics are renumbered (0 is no topic). A column `row` holds
    positions in the dataset."""
    notes: tuple[str, ...] = ()
    """What the user should know of this fit, as sentences."""
    name_words: np.ndarray | None = None
    """int32, (K, a few): the words of each topic's name, filled up with NO_WORD. `naming.with_names` adds them."""
    edited_labels: np.ndarray | None = None
    """Set by the user's edits alone, after which a post keeps its topic even if that is no longer its largest."""

    @classmethod
    def ranked_by(cls, word_weights: np.ndarray, **fields: Any) -> TopicResult:
        """A result whose words are ranked by these non-negative (K, V) weights."""
        top_words = rank_words(word_weights)
        return cls(
            top_words=top_words,
            top_weights=np.take_along_axis(word_weights, top_words, axis=1).astype(np.float32),
            topic_word=np.ascontiguousarray(fields.pop("topic_word"), np.float32),
            post_topic=np.ascontiguousarray(fields.pop("post_topic"), np.float32),
            **fields,
        )

    @property
    def n_topics(self) -> int:
        return len(self.topic_word)

    @cached_property
    def labels(self) -> np.ndarray:
        """int32, (D,): each post's largest topic, or NO_TOPIC."""
        return labels_of(self.post_topic) if self.edited_labels is None else self.edited_labels

    @cached_property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.labels + 1, minlength=self.n_topics + 1)[1:]

    def word_lists(self, limit: int = TOP_WORDS) -> list[np.ndarray]:
        """Each topic's own words by number, best first. Those that only fill up its row are left out."""
        return [
            words[:limit][weights[:limit] > 0] for words, weights in zip(self.top_words, self.top_weights, strict=True)
        ]

    def words_of(self, topic: int, vocabulary: tuple[str, ...], limit: int = RANKED_WORDS) -> dict[str, float]:
        """The topic's own words, best first, with their weights."""
        pairs = zip(self.top_words[topic, :limit], self.top_weights[topic, :limit], strict=True)
        return {vocabulary[word]: float(weight) for word, weight in pairs if weight > 0}

    @property
    def has_windows(self) -> bool:
        return "window_topics" in self.tables

    def by_size(self) -> TopicResult:
        """The same result with the largest topic first."""
        order = np.argsort(-self.sizes, kind="stable")
        numbers = np.concatenate([[0], np.argsort(order) + 1])
        tables = {
            name: table.assign(topic=numbers[table["topic"].to_numpy(int)]) if "topic" in table else table
            for name, table in self.tables.items()
        }
        return dataclasses.replace(
            self,
            topic_word=self.topic_word[order],
            post_topic=np.take(self.post_topic, order, axis=1),
            top_words=self.top_words[order],
            top_weights=self.top_weights[order],
            name_words=None if self.name_words is None else self.name_words[order],
            by_topic={name: array[order] for name, array in self.by_topic.items()},
            tables=tables,
        )


def labels_of(post_topic: np.ndarray) -> np.ndarray:
    return np.where(post_topic.any(axis=1), post_topic.argmax(axis=1), NO_TOPIC).astype(np.int32)


def rank_words(weights: np.ndarray, limit: int = RANKED_WORDS) -> np.ndarray:
    """The columns of each row's largest weights, largest first. Of equal weights the commoner word comes first."""
    limit = min(limit, weights.shape[1])
    ranked = np.empty((len(weights), limit), np.int32)
    for row, out in zip(weights, ranked, strict=True):
        held = row[row > 0]  # partitioning is slow among many zeros
        candidates = np.flatnonzero(row >= np.partition(held if len(held) >= limit else row, -limit)[-limit])
        out[:] = candidates[np.argsort(-row[candidates], kind="stable")[:limit]]
    return ranked


def leading_words(weights: np.ndarray, limit: int) -> list[np.ndarray]:
    """`rank_words`, without the words of weight 0."""
    return [words[row[words] > 0] for row, words in zip(weights, rank_words(weights, limit), strict=True)]


def sum_by_label(rows: Any, labels: np.ndarray, n_labels: int | None = None) -> Any:
    """The sum of each label's rows, dense or sparse as they are. Negative labels are passed over."""
    if (counted := labels >= 0).all():
        entries = np.ones(len(labels), rows.dtype), labels, np.arange(len(labels) + 1)
    else:
        entries = np.ones(np.count_nonzero(counted), rows.dtype), labels[counted], np.append(0, np.cumsum(counted))
    members = sparse.csc_array(entries, (labels.max() + 1 if n_labels is None else n_labels, len(labels)))
    members.check_format()  # the product checks no bounds
    return (members.tocsr() if sparse.issparse(rows) else members) @ rows


def cross_counts(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    """How often each pair of a row and a column occurs."""
    return np.bincount((rows * np.int64(shape[1]) + columns).ravel(), minlength=shape[0] * shape[1]).reshape(shape)


def posts_by_label(labels: np.ndarray, n_labels: int) -> list[np.ndarray]:
    """The positions of each label, in order. Negative labels are passed over."""
    order = np.argsort(labels, kind="stable")
    return np.split(order, np.searchsorted(labels[order], np.arange(n_labels)))[1:]


def counts_by_label(corpus: Corpus, labels: np.ndarray, n_labels: int) -> np.ndarray:
    """(n_labels, V): occurrences of each word in the posts of each label."""
    counts = np.empty((n_labels, corpus.n_words), np.int32)
    for row, posts in zip(counts, posts_by_label(labels, n_labels), strict=True):
        row[:] = corpus.counts[posts].sum(axis=0)
    return counts


def row_shares(values: np.ndarray) -> np.ndarray:
    return values / values.sum(axis=1, keepdims=True)


def class_tf_idf(counts: np.ndarray) -> np.ndarray:
    """(n_kw / n_k) · log(1 + A / f_w) from (K, V) counts, with f_w the word's total and A the mean n_k."""
    sizes = counts.sum(axis=1, keepdims=True)
    rarity = np.log1p(sizes.mean() / np.maximum(counts.sum(axis=0), 1))
    return counts.astype(np.float32) * rarity.astype(np.float32) / np.maximum(sizes, 1).astype(np.float32)


def holdings(corpus: Corpus) -> sparse.csr_array:
    """float32, (D, V): 1 where the post holds the word."""
    counts = corpus.counts
    return sparse.csr_array((np.ones(counts.nnz, np.float32), counts.indices, counts.indptr), counts.shape)


def overall_shares(corpus: Corpus) -> np.ndarray:
    """(V,): the share of the distinct posts that hold each word."""
    return corpus.is_original.astype(np.float32) @ holdings(corpus) / np.count_nonzero(corpus.is_original)


def log_lift(shares: np.ndarray, overall: np.ndarray) -> np.ndarray:
    return np.log(np.maximum(shares / np.maximum(_LEAST_LIFT * overall, 1e-9), 1)) + _FLOOR


def marking_weights(corpus: Corpus, labels: np.ndarray, n_labels: int) -> np.ndarray:
    """(n_labels, V): how much each word marks the posts of each label. Negative labels and copies are passed over.

        p · (max(log(p / 1.25q), 0) + floor)

    p is the share of the label's posts that hold the word, and q that of all posts, so no label's weights depend on
    how the other posts are labelled. A word that is hardly commoner here than elsewhere is left with the floor.
    """
    weights, overall = np.zeros((n_labels, corpus.n_words), np.float32), overall_shares(corpus)
    members = posts_by_label(np.where(corpus.is_original, labels, NO_TOPIC), n_labels)
    for row, posts in zip(weights, members, strict=True):
        holders = np.bincount(corpus.counts[posts].indices).astype(np.float32)
        words = np.flatnonzero(holders > 0)
        shares = (holders[words] - _FIRST_POST).astype(float) / len(posts)
        row[words] = shares * log_lift(shares, overall[words])
    return weights
