"""Fitting a run again with other seeds, to see which of its topics come back."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence

from topiclab.corpus import Corpus
from topiclab.executor import cache_here, map_tasks
from topiclab.features.experiments.stability import Topics, first_words
from topiclab.models import make_model
from topiclab.models.base import Model
from topiclab.progress import SILENT, Progress
from topiclab.run import Run
from topiclab.store.damage import read_optional
from topiclab.store.files import write_json
from topiclab.store.workspace import Workspace
from topiclab.workflow.compare import where
from topiclab.workflow.fit import fit_corpus

OTHER_SEEDS = 4


def refit_with_other_seeds(run: Run, count: int = OTHER_SEEDS, progress: Progress = SILENT) -> list[Topics]:
    """The top words of `count` fits that differ from the run in their seed alone."""
    model, corpus = make_model(run.info.model, run.info.settings), dataclasses.replace(run.fitted.corpus.distinct)
    models = [model.changed({"seed": (model.seed + step) % 2**32}) for step in range(1, count + 1)]
    locally = where(count * model.rough_seconds(len(corpus), len(corpus.words)))
    return map_tasks(_top_words, corpus, models, progress, "Fitting with other seeds", locally=locally)


def stability_task(workspace: Workspace, progress: Progress, *, run: str) -> str:
    keep_other_seeds(workspace, run, refit_with_other_seeds(workspace.run(run), progress=progress))
    return run


def keep_other_seeds(workspace: Workspace, run: str, others: Sequence[Topics]) -> None:
    if others and workspace.folder("runs", run).exists():
        write_json(workspace.folder("runs", run) / "other_seeds.json", others)


def other_seeds(workspace: Workspace, run: str) -> list[Topics]:
    return read_optional(workspace.folder("runs", run) / "other_seeds.json", list)


def _top_words(corpus: Corpus, model: Model, progress: Progress) -> Topics:
    corpus = dataclasses.replace(corpus, cache=cache_here(corpus.cache))
    return first_words(fit_corpus(model, corpus, progress), corpus.vocabulary)
