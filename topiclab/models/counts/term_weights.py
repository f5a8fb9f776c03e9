"""How much each word counts in term-weighted LDA."""

from __future__ import annotations

import numpy as np
import pandas as pd

from topiclab.corpus import Corpus
from topiclab.result import TopicResult
from topiclab.scores.evaluator import holders_by_category

NEEDS_PILOT = ("category-utility", "bdc", "tf-bdc")

_LEAST_WEIGHT = 0.01


def term_weights(weighting: str, corpus: Corpus, pilot: TopicResult | None) -> tuple[np.ndarray, np.ndarray]:
    """Each word's score by the published formula, and the weight made from it. Both (V,).

    Scores that span many powers of ten would leave most words counting for nothing beside the priors, so the square
    of the score's rank, in (0, 1], stands in for it. bdc lies between 0 and 1 already. All weights are then scaled so
    that the mean token weighs 1, and α and β mean what they do in plain LDA.
    """
    scores = _scores(weighting, corpus, pilot)
    ranks = pd.Series(scores).where(corpus.word_counts > 0).rank(pct=True).fillna(0).to_numpy()
    weights = np.maximum(scores if weighting == "bdc" else ranks**2, _LEAST_WEIGHT)
    return scores, (weights / weights[corpus.words].mean()).astype(np.float32)


def _scores(weighting: str, corpus: Corpus, pilot: TopicResult | None) -> np.ndarray:
    if weighting == "none":
        return np.ones(corpus.n_words)
    if weighting == "tf-idf":
        holders = np.bincount(corpus.counts.indices, minlength=corpus.n_words)
        return corpus.word_counts * np.log(len(corpus) / np.maximum(holders, 1))
    assert pilot is not None
    if weighting == "category-utility":
        return category_utility(corpus, pilot.labels)
    return bdc(pilot.topic_word) * (corpus.word_counts if weighting == "tf-bdc" else 1)


def category_utility(corpus: Corpus, labels: np.ndarray) -> np.ndarray:
    """max_k [p(w|c_k)² − p(w)²]², with p the share of a category's posts, or of all posts, that hold the word."""
    held, sizes = holders_by_category(corpus, labels)
    holders = held.toarray()
    # Only an excess counts: squared as printed, a word's absence from a category would score as its presence does.
    return ((holders / sizes[:, None]).max(axis=0) ** 2 - (holders.sum(axis=0) / len(corpus)) ** 2) ** 2


def bdc(topic_word: np.ndarray) -> np.ndarray:
    """Balanced distributional concentration, 1 + Σ_k q_k log q_k / log K, with q_k = p(w|k) normalised over k."""
    if len(topic_word) == 1:
        return np.ones(topic_word.shape[1])
    shares = topic_word / topic_word.sum(axis=0, dtype=np.float64)
    return np.maximum(1 + (shares * np.log(np.maximum(shares, 1e-300))).sum(axis=0) / np.log(len(shares)), 0)
