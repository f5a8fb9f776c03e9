"""The one evaluator. Every model is scored here, on the words that people wrote."""

from __future__ import annotations

import dataclasses

import numpy as np
import pandas as pd
from scipy import sparse

from topiclab.corpus import Corpus
from topiclab.errors import InputError
from topiclab.kernels.fold_in import fold_in
from topiclab.result import NO_TOPIC, TopicResult, sum_by_label

HELD_OUT_SHARE = 0.1
_COMMONEST = 100
_SMOOTHING = 0.01
_FOLD_IN_ALPHA = 0.1


def coherence(topics: list[np.ndarray], corpus: Corpus) -> pd.DataFrame:
    """Each topic's NPMI and UMass, from the posts that hold its words. NaN for a topic of fewer than two words."""
    used = np.unique(np.concatenate(topics))
    holds = (corpus.counts[:, used] > 0).astype(np.int32)
    together = (holds.T @ holds).tocsr()
    rows = []
    for words in topics:
        if len(words) < 2:
            rows.append((np.nan, np.nan))
            continue
        places = np.searchsorted(used, words)
        posts = together[places][:, places].toarray().astype(float)
        later, earlier = np.tril_indices(len(words), -1)
        both, alone = posts[later, earlier], np.maximum(np.diag(posts), 1)
        with np.errstate(divide="ignore", invalid="ignore"):
            npmi = np.log(both * len(corpus) / (alone[later] * alone[earlier])) / -np.log(both / len(corpus))
        npmi = np.select([both == 0, both == len(corpus)], [-1.0, 1.0], npmi)
        rows.append((npmi.mean(), np.log((both + 1) / alone[earlier]).sum()))
    return pd.DataFrame(rows, columns=["npmi", "umass"])


def diversity(topics: list[np.ndarray]) -> float:
    words = np.concatenate(topics)
    return len(np.unique(words)) / max(len(words), 1)


def holders_by_category(corpus: Corpus, labels: np.ndarray) -> tuple[sparse.csr_array, np.ndarray]:
    """For each label that has posts: how many of them hold each word, and how many they are."""
    sizes = np.bincount(labels[labels >= 0])
    return sum_by_label((corpus.counts > 0).astype(float), labels)[np.flatnonzero(sizes)], sizes[sizes > 0]


def category_utility(corpus: Corpus, labels: np.ndarray) -> float:
    """(1/K) Σ_k p(c_k) Σ_w [p(w|c_k)² − p(w)²] over the posts with a topic; p(w|…) is the share that hold w."""
    if not (posts := np.count_nonzero(labels >= 0)):
        return float("nan")
    holders, sizes = holders_by_category(corpus, labels)
    within = (holders.power(2).sum(axis=1) / sizes).sum() / posts
    return float(within - np.square(holders.sum(axis=0) / posts).sum()) / len(sizes)


def nmi(first: np.ndarray | pd.Series, second: np.ndarray | pd.Series) -> float:
    """Mutual information of two labellings over the mean of their entropies."""
    from sklearn.metrics import normalized_mutual_info_score

    codes = (pd.factorize(labels, use_na_sentinel=False)[0] for labels in (first, second))
    return float(normalized_mutual_info_score(*codes))


def lexical_diversity(result: TopicResult, corpus: Corpus) -> float:
    """The mean share of a topic's top 10 words that are neither among the 100 commonest nor vary a higher word.

    Words vary each other if one holds the other: 肺炎 and 新冠肺炎. In English that is by whole stems, as with
    vaccines and flu vaccine.
    """
    import snowballstemmer

    def form(text: str) -> str:
        return f" {' '.join(stemmer.stemWords(text.casefold().split()))} " if text.isascii() else text

    stemmer, shares = snowballstemmer.stemmer("english"), []
    commonest = np.argsort(-corpus.distinct.word_counts, kind="stable")[:_COMMONEST]
    for words in filter(len, result.word_lists()):
        forms = [form(corpus.vocabulary[word]) for word in words]
        varies = [any(mine in other or other in mine for other in forms[:rank]) for rank, mine in enumerate(forms)]
        shares.append(np.mean(~(np.isin(words, commonest) | varies)))
    return float(np.mean(shares))


def outlier_share(result: TopicResult) -> float:
    """The share of the posts with words, copies included, that got no topic."""
    return float(np.mean(result.labels == NO_TOPIC))


def score_topics(result: TopicResult, corpus: Corpus) -> dict[str, float | None]:
    """Mean NPMI and UMass over topics, and diversity. Copies of a post count once."""
    topics = result.word_lists()
    means = coherence(topics, corpus.distinct).mean()
    scores = {name: None if np.isnan(means[name]) else float(means[name]) for name in ("npmi", "umass")}
    return {**scores, "diversity": diversity(topics)}


def split_held_out(corpus: Corpus, seed: int = 0) -> tuple[Corpus, Corpus]:
    """Posts to fit on, and a random tenth to score, drawn from the posts that have two words or more."""
    long_enough = np.flatnonzero(corpus.lengths >= 2)
    if len(long_enough) < 1 / HELD_OUT_SHARE:
        raise InputError(
            "Held-out perplexity needs at least {least:.0f} distinct posts of two words or more, and there are "
            "{long_enough}. Load more posts."
        ).format(least=1 / HELD_OUT_SHARE, long_enough=len(long_enough))
    held = np.zeros(len(corpus), bool)
    held[np.random.default_rng(seed).permutation(long_enough)[: int(len(long_enough) * HELD_OUT_SHARE)]] = True
    return corpus.select(np.flatnonzero(~held)), corpus.select(np.flatnonzero(held))


def perplexity(topic_word: np.ndarray, fitted: Corpus, held_out: Corpus) -> float:
    """exp(−mean log p(w)) on half of each held-out post, with its shares inferred from the other half.

    All models get the same inference and smoothing: each topic is mixed with 1% of the fitted posts' word frequencies.
    """
    background = (fitted.word_counts + 1) / (len(fitted.words) + fitted.n_words)
    smoothed = ((1 - _SMOOTHING) * topic_word + _SMOOTHING * background).astype(np.float32)
    seen, scored = _halves(held_out)
    if scored.nnz == 0:
        return float("nan")
    shares = fold_in(seen, smoothed, _FOLD_IN_ALPHA)
    by_word, total = np.ascontiguousarray(smoothed.T), 0.0
    for start in range(0, scored.nnz, 50_000):
        part = slice(start, start + 50_000)
        chances = np.einsum("ik,ik->i", shares[scored.row[part]], by_word[scored.col[part]])
        total += float((scored.data[part] * np.log(chances, dtype=float)).sum())
    return float(np.exp(-total / scored.sum()))


def _halves(corpus: Corpus) -> tuple[sparse.csr_array, sparse.coo_array]:
    """The counts of each post's first, third, fifth … words, and of its second, fourth …"""
    odd = (np.arange(len(corpus.words)) - np.repeat(corpus.starts[:-1], corpus.lengths)) % 2 == 0
    starts = np.concatenate([[0], np.cumsum((corpus.lengths + 1) // 2)])
    seen = dataclasses.replace(corpus, words=corpus.words[odd], starts=starts).counts
    return seen, (corpus.counts - seen).tocoo()
