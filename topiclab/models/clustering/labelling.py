"""Labelling new posts from the arrays that a clustering run keeps."""

from __future__ import annotations

from typing import Any

import numpy as np
import pyarrow as pa

from topiclab.corpus import Corpus
from topiclab.errors import InputError
from topiclab.models.clustering.prm import Matcher
from topiclab.models.saved_arrays import SavedArrays
from topiclab.result import NO_TOPIC, TopicResult
from topiclab.vectors.encoder import PREFIXED
from topiclab.vectors.encoder.cache import digests_of


def relabelled(labels: np.ndarray, topic_of_cluster: np.ndarray) -> np.ndarray:
    return np.append(topic_of_cluster, NO_TOPIC)[labels].astype(np.int32)


def one_hot(labels: np.ndarray, n_topics: int) -> np.ndarray:
    return (labels[:, None] == np.arange(n_topics)).astype(np.float32)


def kept_for_labelling(
    texts: pa.Array, labels: np.ndarray, matcher: Matcher, topic_of_cluster: np.ndarray, threshold: float
) -> dict[str, Any]:
    """A result's `by_topic` and `arrays`. The latter number topics as the fit did; `fitted_as` follows renumbering."""
    digests, first = np.unique(digests_of(texts.to_pylist()), return_index=True)
    arrays = {
        **matcher.as_arrays(),
        PREFIXED: np.array(True),
        "threshold": np.array(threshold),
        "topic_of_cluster": topic_of_cluster,
        "digests": digests,
        "fitted_labels": labels[first],
    }
    return {"by_topic": {"fitted_as": np.arange(topic_of_cluster.max() + 1)}, "arrays": arrays}


def check_kept(saved: SavedArrays) -> None:
    clusters = len(saved.numbers("centroids", None, None))
    saved.require(saved.numbers("limits", 2)[0] > 0, "limits")
    entries = len(saved.weights("words_data", None))
    saved.positions("words_indices", entries, below=clusters)
    saved.starts("words_indptr", saved.words, entries)
    saved.weights("threshold")
    saved.optional(PREFIXED, "b")
    saved.positions("topic_of_cluster", clusters, below=saved.topics)
    saved.positions("fitted_as", saved.topics, below=saved.topics)
    texts = len(saved.array("digests", "S", None))
    saved.require(texts, "digests")
    saved.positions("fitted_labels", texts, least=NO_TOPIC, below=saved.topics)
    saved.numbers("layout", saved.tables["clusters"]["posts"].item(), saved.tables["clusters"]["dimensions"].item())


def label_new_posts(result: TopicResult, corpus: Corpus, vectors: np.ndarray) -> np.ndarray:
    """(D, K): a text of the fit keeps its topic, and any other is matched as PRM matches an outlier."""
    kept = result.arrays
    if vectors.shape[1] != kept["centroids"].shape[1]:
        raise InputError("The sentence encoder has changed since this run was fitted. Restore it, or fit again.")
    clusters = Matcher.from_arrays(kept).match(corpus.counts, vectors, float(kept["threshold"]))
    digests = digests_of(corpus.texts.to_pylist())
    places = np.minimum(np.searchsorted(kept["digests"], digests), len(kept["digests"]) - 1)
    known = kept["digests"][places] == digests
    labels = np.where(known, kept["fitted_labels"][places], relabelled(clusters, kept["topic_of_cluster"]))
    return one_hot(relabelled(labels, np.argsort(result.by_topic["fitted_as"])), result.n_topics)
