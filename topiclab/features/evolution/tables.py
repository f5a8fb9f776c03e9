"""Reading the result of an online model, window by window."""

from __future__ import annotations

import numpy as np
import pandas as pd
from scipy import sparse

from topiclab.clusters import Clusters, design_effects
from topiclab.labels import wilson_interval
from topiclab.models.online.gathering import window_counts
from topiclab.models.online.sentiment import Evidence
from topiclab.models.online.sliding import posts_between
from topiclab.result import TopicResult, leading_words
from topiclab.run import Run


def saved_evidence(result: TopicResult) -> Evidence:
    """What each row of the table `window_topics` had its sentiment from."""
    return Evidence(*(result.arrays[f"evidence_{name}"] for name in Evidence._fields))


def topic_through_windows(run: Run, topic: int) -> pd.DataFrame:
    """A row per window: the topic's posts, their share with its 95% interval, and its first words there.

    The numbers are NaN in windows that do not have the topic.
    """
    result = run.result
    windows, topics = result.tables["windows"], result.tables["window_topics"]
    own = topics[topics["topic"] == topic + 1]
    count = own.groupby("window")["posts"].sum().reindex(windows["window"]).to_numpy(float)
    total = windows["posts"].to_numpy()
    effects = _author_effects(run, topic, windows)
    low, high = wilson_interval(count / effects, total / effects)
    counts = _counts_by_window(result, topic)
    words = [", ".join(run.corpus.vocabulary[word] for word in ranked) for ranked in leading_words(counts, 10)]
    table = windows[["window", "start", "end"]].assign(
        count=count, total=total, share=count / total, low=low, high=high
    )
    return table.assign(words=pd.Series(words, own["window"].unique() - 1, "str").reindex(table.index, fill_value=""))


def _author_effects(run: Run, topic: int, windows: pd.DataFrame) -> np.ndarray:
    """Each window's design effect. Windows overlap, and count no copies."""
    posts, effects = np.flatnonzero(run.corpus.is_original), np.ones(len(windows))
    authors, times = run.dataset.authors[run.corpus.rows[posts]], run.corpus.times[posts]
    for place, window in enumerate(windows.itertuples() if run.dataset.author_column else ()):
        own = posts_between(times, window.start, window.end)
        is_topic, clusters = run.result.labels[posts[own]] == topic, Clusters(authors[own], np.arange(len(own)))
        shares = np.bincount(is_topic, minlength=2)[None] / max(len(own), 1)
        effects[place] = design_effects(clusters, is_topic, np.zeros(len(own), int), shares)[0, 1]
    return effects


def word_chances(run: Run, topic: int, limit: int = 20) -> pd.DataFrame:
    """Words by windows: each word's share of the topic's words there; NaN in windows that do not have the topic.

    The words are those that lead the topic in some window, in the order in which they peak.
    """
    result = run.result
    topics, counts = result.tables["window_topics"], _counts_by_window(result, topic)
    chances = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    # By the root of the count, so that neither a thin window nor a crowded one picks all the words.
    prominence = (chances * np.sqrt(counts)).max(axis=0, keepdims=True)
    words = leading_words(prominence, limit)[0]
    words = words[np.argsort(chances[:, words].argmax(axis=0), kind="stable")]
    present = topics.loc[topics["topic"] == topic + 1, "window"].unique()
    table = pd.DataFrame(chances[:, words].T, [run.corpus.vocabulary[word] for word in words], present)
    return table.reindex(columns=result.tables["windows"]["window"])


def _counts_by_window(result: TopicResult, topic: int) -> np.ndarray:
    """(windows that have the topic, V)."""
    topics = result.tables["window_topics"]
    rows = np.flatnonzero(topics["topic"] == topic + 1)
    _, place = np.unique(topics["window"].to_numpy()[rows], return_inverse=True)
    members = sparse.csr_array((np.ones(len(rows), np.int32), (place, rows)), (place.max() + 1, len(topics)))
    return (members @ window_counts(result)).toarray()
