"""BERTopic_Teen with each of the eight combinations of its modules."""

from __future__ import annotations

import dataclasses
import itertools
from collections.abc import Sequence

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from topiclab.corpus import Corpus
from topiclab.dataset import Dataset
from topiclab.features.experiments.ablations import save_ablation
from topiclab.models.clustering.bertopic_teen import BertopicTeen
from topiclab.progress import SILENT, Progress
from topiclab.result import NO_TOPIC, TopicResult
from topiclab.scores.evaluator import perplexity, score_topics, split_held_out
from topiclab.store.workspace import Workspace
from topiclab.workflow.fit import agreement, known_categories

MODULES = ("pdr", "ddeo", "prm")


def ablate(
    dataset: Dataset,
    corpus: Corpus,
    model: BertopicTeen,
    label_column: str | None = None,
    progress: Progress = SILENT,
) -> pd.DataFrame:
    """A row of scores for each combination. Encoding, the neighbour graph and the search are each done once.

    If `model` has its dimensions set, they are those of the rows without DDEO.
    """
    from topiclab.models.clustering.diagnostics import cluster_scores, lexical_diversity

    known_categories(dataset, label_column)
    model.check_corpus(corpus.distinct)
    fitted, held_out = split_held_out(corpus.distinct)
    switches = [dict(zip(MODULES, on, strict=True)) for on in itertools.product((False, True), repeat=3)]
    switches.sort(key=lambda on: (sum(on.values()), [not value for value in on.values()]))
    variants = [model.changed({**on, "dimensions": None if on["ddeo"] else model.dimensions}) for on in switches]
    results = _fit(variants, corpus.distinct, progress.part(0, 0.8))
    dimensions = [int(result.tables["clusters"]["dimensions"].item()) for result in results]

    # Perplexity needs topics that have not seen the held-out posts. They keep the dimensions found above.
    again = [variant.changed({"dimensions": found}) for variant, found in zip(variants, dimensions, strict=True)]
    unseen = _fit(again, fitted, Progress(lambda done, _: progress(0.8 + 0.15 * done, "Fitting again for perplexity")))
    progress(0.95, "Scoring the topics")
    rows, originals = [], np.searchsorted(corpus.distinct.rows, corpus.rows[corpus.originals])
    for on, found, result, partial in zip(switches, dimensions, results, unseen, strict=True):
        whole = dataclasses.replace(result, post_topic=result.post_topic[originals])
        rows.append(
            {
                "modules": " + ".join(name.upper() for name in MODULES if on[name]) or "none",
                "dimensions": found,
                "topics": result.n_topics,
                "outlier_rate": float(np.mean(whole.labels == NO_TOPIC)),
                **score_topics(result, corpus),
                "lexical_diversity": lexical_diversity(result, corpus),
                **cluster_scores(result),
                "perplexity": perplexity(partial.topic_word, fitted, held_out),
                "nmi": None if label_column is None else agreement(dataset, corpus, whole, label_column),
            }
        )
    table = pd.DataFrame(rows)
    return table.astype(dict.fromkeys(table.columns[3:], float)).dropna(axis=1, how="all")


def _fit(variants: Sequence[BertopicTeen], corpus: Corpus, progress: Progress) -> list[TopicResult]:
    from topiclab.models.clustering.teen import fit_variants

    with threadpool_limits(1, "blas"):
        return fit_variants(variants, corpus, progress)


def ablation_task(workspace: Workspace, progress: Progress, *, run: str) -> str:
    """The job behind the button: the ablation of a saved run, under its settings, kept beside it."""
    saved = workspace.run(run)
    table = ablate(saved.dataset, saved.corpus, BertopicTeen().changed(saved.info.settings), None, progress)
    save_ablation(workspace, run, table)
    return run
