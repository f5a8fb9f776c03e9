"""Scoring the variants that a model declares as its ablation."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import pandas as pd
from threadpoolctl import threadpool_limits

from topiclab.features.experiments.grid import Trial
from topiclab.features.experiments.runner import Experiment, Posts
from topiclab.features.experiments.summary import SCORES
from topiclab.language.translate import t
from topiclab.models import make_model
from topiclab.models.base import Model, Stages
from topiclab.models.fitting import with_copies
from topiclab.progress import SILENT, Progress
from topiclab.result import TopicResult
from topiclab.scores.evaluator import perplexity, score_topics
from topiclab.scores.scoring import further_scores, usual_scores


def ablate(model_name: str, settings: Mapping[str, Any], posts: Posts, progress: Progress = SILENT) -> pd.DataFrame:
    """A row of scores for each variant. A stage that variants share is done once."""
    ablation = make_model(model_name, settings).ablation()
    assert ablation
    # The last first: the fullest variant of a clustering model does most of the work of the others.
    trials = [Trial(model_name, variant.as_dict()) for variant in reversed(list(ablation.variants.values()))]
    with Experiment(posts.corpus.cache) as experiment:
        table = pd.DataFrame(experiment.run(_scores, trials, posts, progress, shared_work=ablation.shared_work)[::-1])
    table.insert(0, ablation.column, list(ablation.variants))
    return table.dropna(axis=1, how="all")


def ablation_titles() -> dict[str, str]:
    titles = {name: t(score.title) for name, score in SCORES.items()}
    return titles | {"dimensions": t("Dimensions"), "topics": t("Number of topics"), "outlier_rate": t("Outlier rate")}


def _scores(trial: Trial, posts: Posts, progress: Progress) -> dict[str, Any]:
    model, corpus = trial.make(), posts.corpus
    ablation, (nine_tenths, held_out) = model.ablation(), posts.held_out
    assert ablation
    if ablation.chosen is None:
        unseen = _fit(model, nine_tenths, progress)
        held = perplexity(unseen.topic_word, nine_tenths.corpus, held_out)
        return {"perplexity": held, **score_topics(unseen, nine_tenths.corpus)}

    assert posts.dataset is not None
    result = with_copies(_fit(model, posts.stages, progress.part(0, 0.8)), corpus)
    again = Progress(lambda done, _: progress(0.8 + 0.2 * done, "Fitting again for perplexity"))
    unseen = _fit(model.changed(chosen := ablation.chosen(result)), nine_tenths, again)
    usual, further = (
        usual_scores(posts.dataset, corpus, result, posts.scoring.label_column),
        further_scores(corpus, result),
    )
    agreement = usual.pop("nmi", None)
    return {
        **chosen,
        "topics": result.n_topics,
        "outlier_rate": further["outlier_share"],
        **usual,
        "lexical_diversity": further["lexical_diversity"],
        **model.scores(result),
        "perplexity": perplexity(unseen.topic_word, nine_tenths.corpus, held_out),
        "nmi": agreement,
    }


def _fit(model: Model, stages: Stages, progress: Progress) -> TopicResult:
    with threadpool_limits(1, "blas"):
        return model.fit_variant(stages, progress)
