"""The course of a BERTopic_Teen fit. Several variants can be fitted at once, sharing every stage that they can."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence

import numpy as np
import pandas as pd

from topiclab.corpus import Corpus
from topiclab.models.clustering import keywords
from topiclab.models.clustering.base import USUAL_DIMENSIONS
from topiclab.models.clustering.bertopic_teen import BertopicTeen
from topiclab.models.clustering.centroids import sums_by_label
from topiclab.models.clustering.ddeo import cluster_in, search_dimensions
from topiclab.models.clustering.outcome import Outcome, topics_from
from topiclab.models.clustering.space import Clusters, Space
from topiclab.progress import Progress
from topiclab.result import TopicResult, class_tf_idf, rank_words
from topiclab.vectors.sphere import unit


def fit_variants(models: Sequence[BertopicTeen], corpus: Corpus, progress: Progress) -> list[TopicResult]:
    """A result for each model. They may differ in their modules and their dimensions, and in nothing else."""
    slowest = max(models, key=lambda model: model.searches_dimensions)
    split = 1 - slowest.clustering_seconds(len(corpus)) / slowest.rough_seconds(len(corpus), len(corpus.words))
    space = Space.of(slowest, corpus, progress.part(0, split))
    progress = progress.part(split, 1)
    progress(0, "Finding each post's neighbours")
    space.layouts  # noqa: B018 (made here, before threads ask for it)

    clusterings: dict[int, Clusters] = {}
    curve = pd.DataFrame()
    if slowest.searches_dimensions:
        clusterings, curve = search_dimensions(space, progress.part(0.25, 0.88))
    outcomes: dict[tuple[int, bool], Outcome] = {}
    results = []
    for model in models:
        progress(0.88 if clusterings else 0.5, "Clustering")
        dimensions, tables = model.dimensions or USUAL_DIMENSIONS, {}
        if model.searches_dimensions:
            dimensions, tables = int(curve.loc[curve["chosen"], "dimensions"].item()), {"ddeo": curve}
        if dimensions not in clusterings:
            clusterings[dimensions] = cluster_in(space, dimensions)
        if (dimensions, model.prm) not in outcomes:
            threshold = model.prm_threshold if model.prm else None
            outcomes[dimensions, model.prm] = topics_from(space, clusterings[dimensions], threshold)
        outcome = outcomes[dimensions, model.prm]
        progress(0.9, "Choosing keywords")
        if model.prm:
            tables["prm"] = _prm_table(outcome)
        weights, pdr_tables, notes = _weigh_words(model, outcome)
        results.append(outcome.result(weights, tables | pdr_tables, notes))
    if len(models) > 1:
        return results
    progress(0.94, "Mapping the posts")
    return [dataclasses.replace(results[0], tables={**results[0].tables, "post_map": outcome.post_map()})]


def _weigh_words(model: BertopicTeen, outcome: Outcome) -> tuple[np.ndarray, dict[str, pd.DataFrame], list[str]]:
    space, corpus = outcome.space, outcome.space.corpus
    counts = outcome.counts if outcome.counts[0].any() else outcome.counts[1:]
    plain = class_tf_idf(counts)[-outcome.n_topics :]

    def finish(weights: np.ndarray) -> np.ndarray:
        return keywords.varied(weights, model.mmr_relevance, space.word_vectors)

    if model.rank_words_by == "centroid":
        centroids = unit(sums_by_label(space.vectors, outcome.labels_before))
        plain = keywords.nearness_to_centroids(plain, centroids, space.word_vectors)
    if not model.pdr:
        unused = ["'Domain vocabulary' has no effect, because PDR is off."] if model.domain_words else []
        return finish(plain), {}, unused

    frequent, found = keywords.frequent_words(corpus), keywords.find_words(corpus, model.domain_words)
    domain = np.unique(np.array(list(found.values()), int))
    weights = plain.copy()
    factors = keywords.pdr_factors(counts, frequent, model.pdr_formula, model.pdr_decay)[-outcome.n_topics :]
    weights[:, frequent] *= np.maximum(factors, 1e-20)  # a word of the topic must keep some weight to be listed
    weights[:, domain] *= model.domain_boost
    effect = {
        f"{name}_weight": float(weights[:, words].sum() / before) if (before := plain[:, words].sum()) else np.nan
        for name, words in (("frequent", frequent), ("domain", domain))
    }
    weights = finish(weights)
    lists = {"before": _keyword_lists(finish(plain), corpus), "after": _keyword_lists(weights, corpus)}
    tables = {
        "pdr": pd.DataFrame({"topic": np.arange(1, len(weights) + 1), **lists}),
        "pdr_effect": pd.DataFrame([effect]),
    }
    return weights, tables, _missing_words_note([word for word in model.domain_words if word not in found])


def _keyword_lists(weights: np.ndarray, corpus: Corpus) -> list[str]:
    tops = zip(weights, rank_words(weights, keywords.KEYWORDS), strict=True)
    return [", ".join(corpus.vocabulary[word] for word in words if row[word] > 0) for row, words in tops]


def _missing_words_note(missing: Sequence[str]) -> list[str]:
    if not missing:
        return []
    return [
        f"{len(missing):,} of the domain words are not among the posts' words: {', '.join(missing[:8])}"
        f"{', …' if len(missing) > 8 else ''}. If such a term is being cut apart, add it to 'Your dictionary'."
    ]


def _prm_table(outcome: Outcome) -> pd.DataFrame:
    """The distinct posts of each topic, with topic 0 for the outliers."""
    rows = outcome.n_topics + 1
    stages = {"before": outcome.labels_before, "after": outcome.labels}
    sizes = {name: np.bincount(labels[outcome.space.places] + 1, minlength=rows) for name, labels in stages.items()}
    return pd.DataFrame({"topic": np.arange(rows), **sizes})
