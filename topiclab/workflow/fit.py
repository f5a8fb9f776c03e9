"""From posts to a run."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from topiclab.dataset import Dataset
from topiclab.models import make_model
from topiclab.models.fitting import fit_prepared
from topiclab.progress import SILENT, Progress
from topiclab.run import Run
from topiclab.scores.scoring import Scoring, known_categories
from topiclab.stopwatch import timed
from topiclab.store.workspace import Workspace
from topiclab.text import Preparation, prepare
from topiclab.text.subset import Subset
from topiclab.text.word_rules import keeping
from topiclab.vectors.libraries import require
from topiclab.workflow.edits import carried_names, edited_run, open_run


def fit_dataset(
    dataset: Dataset,
    model_name: str,
    settings: Mapping[str, Any],
    preparation: Preparation,
    scoring: Scoring = Scoring(),
    progress: Progress = SILENT,
    cache: Path | None = None,
    seconds: Mapping[str, float] | None = None,
) -> Run:
    """Prepare, fit and score. `seconds` holds the stages that the caller has timed already."""
    model = make_model(model_name, settings)
    require(*model.libraries())
    known_categories(dataset, scoring.label_column)
    seconds = dict(seconds or {})
    posts, tokens = rough_size(Subset(dataset))
    preparing = 0.3 + tokens * 8e-7
    split = preparing / (preparing + model.rough_seconds(posts, tokens) * (1 + scoring.perplexity))
    with timed(seconds, "prepare"):
        preparation = keeping(preparation, model.wanted_words())
        corpus = prepare(dataset, preparation, progress.part(0, split), cache)
    return fit_prepared(dataset, corpus, model_name, settings, preparation, scoring, progress.part(split, 1), seconds)


def rough_size(subset: Subset) -> tuple[int, int]:
    """Posts and tokens, before preparation: about 12 bytes of UTF-8 yield one token, in Chinese and in English."""
    sizes = pc.binary_length(pa.array(subset.dataset.texts, pa.large_string())).to_numpy()
    return len(subset), int(sizes[subset.holds].sum()) // 12


def fit_task(
    workspace: Workspace,
    progress: Progress,
    *,
    dataset: str,
    model: str,
    settings: Mapping[str, Any],
    preparation: Mapping[str, Any],
    scoring: Mapping[str, Any] | None = None,
    follows: str | None = None,
) -> str:
    """The job behind the Fit button. `follows` is a run of the same rows, whose names and themes carry over."""
    preparing, scores = Preparation().changed(preparation), Scoring().changed(scoring or {})
    run = fit_dataset(workspace.dataset(dataset), model, settings, preparing, scores, progress, workspace.cache)
    return _made_current(run, workspace, follows)


def refit_task(
    workspace: Workspace, progress: Progress, *, run: str, changes: Mapping[str, Any], keeps: Sequence[str] = ()
) -> str:
    """Fit a saved run's posts again with a setting changed. The new run is saved beside the old one, and gets
    those of its tables that are named in `keeps`."""
    old = workspace.run(run)
    settings, preparation = {**old.info.settings, **changes}, Preparation().changed(old.info.preparation)
    new = fit_prepared(old.dataset, old.corpus, old.info.model, settings, preparation, progress=progress)
    tables = {**{name: old.result.tables[name] for name in keeps}, **new.result.tables}
    return _made_current(replace(new, result=replace(new.result, tables=tables)), workspace, run)


def _made_current(run: Run, workspace: Workspace, follows: str | None) -> str:
    if follows:
        run = edited_run(run, carried_names(open_run(workspace.folder("runs", follows), workspace.cache), run))
    workspace.remember(run=(item := workspace.add_run(run)))
    return item
