"""Reading a run's topics."""

from __future__ import annotations

import numpy as np
import pandas as pd

from topiclab.language.message import Message
from topiclab.result import STABILITY
from topiclab.run import Run
from topiclab.scores.evaluator import coherence

_SCORES = {
    "npmi": (Message("NPMI"), Message("Coherence of each topic's top 10 words, from −1 to 1. Read it with diversity.")),
    "diversity": (Message("Diversity"), Message("The share of all topics' top 10 words that are distinct.")),
    "umass": (Message("UMass"), Message("Another measure of coherence. Nearer to 0 is better.")),
    "perplexity": (
        Message("Held-out perplexity"),
        Message("How surprising unseen posts are to the topics. Lower is better."),
    ),
    "nmi": (Message("NMI"), Message("Agreement with the known categories, from 0 to 1.")),
}


def described_scores(run: Run) -> list[tuple[str, str, str]]:
    """The title, the value and the meaning of each score that the fit has."""
    return [
        (title, f"{score:,.3f}" if abs(score) < 10 else f"{score:,.1f}", meaning)
        for name, (title, meaning) in _SCORES.items()
        if (score := run.info.scores.get(name)) is not None
    ]


def topic_table(run: Run) -> pd.DataFrame:
    """`topic_summary`, with the NPMI of each topic's words, which takes a pass over the posts."""
    table = topic_summary(run)
    npmi = coherence(run.result.word_lists(), run.fitted.corpus.distinct)["npmi"]
    table.insert(table.columns.get_loc("stability"), "npmi", npmi)
    return table


def topic_summary(run: Run) -> pd.DataFrame:
    """A row per topic: its posts, their share of all posts with a topic, its first words, and its stability where the
    fit measured that."""
    result = run.result
    return pd.DataFrame(
        {
            "topic": run.numbers,
            "name": run.names,
            "theme": run.themes,
            "posts": result.sizes,
            "share": result.sizes / max(result.sizes.sum(), 1),
            "words": [", ".join(run.topic_words(topic)) for topic in range(result.n_topics)],
            "stability": _stability(run),
        }
        | ({"description": run.descriptions} if any(run.descriptions) else {})
    )


def _stability(run: Run) -> np.ndarray:
    """NaN for a topic whose posts are no longer those of the fit."""
    if (table := run.fitted.result.tables.get(STABILITY)) is None:
        return np.full(len(run.numbers), np.nan)
    regrouped = list(run.topics.regrouped) if run.topics else []
    fitted = table[~table["topic"].isin(regrouped)].groupby("topic")["stability"].first()
    return fitted.reindex(run.numbers).to_numpy(float)


def typical_rows(run: Run, topic: int) -> np.ndarray:
    """The dataset positions of a topic's distinct posts, most typical first, and last any with the words of another.

    Typical is the post's share of the topic times the cosine between its set of words and the topic's ranked words.
    """
    corpus, result = run.corpus, run.result
    posts = np.flatnonzero((result.labels == topic) & corpus.is_original)
    holds = corpus.counts[posts] > 0
    weights = np.zeros(corpus.n_words)
    weights[result.top_words[topic]] = np.sqrt(result.top_weights[topic])
    typicality = result.post_topic[posts, topic] * (holds @ weights) / np.sqrt(np.diff(holds.indptr))
    order = np.argsort(-typicality, kind="stable")
    # Some copies of a flood count as distinct. Posts of the same words have the same sum of any weights.
    is_repeat = pd.Index((holds @ np.random.default_rng(0).random(corpus.n_words))[order]).duplicated()
    return corpus.rows[posts[order[np.argsort(is_repeat, kind="stable")]]]
