"""Comparing models, and what can be done with the fits."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from topiclab.executor import on_cluster
from topiclab.features.experiments.comparison import plan_comparison, run_comparison
from topiclab.features.experiments.grid import Trial
from topiclab.features.experiments.results import other_seeds_of
from topiclab.features.experiments.run_findings import keep_finding
from topiclab.features.experiments.store import Comparison
from topiclab.features.judging.design import StudyDesign
from topiclab.progress import Progress
from topiclab.scores.scoring import Scoring
from topiclab.store.workspace import Workspace
from topiclab.text import Preparation
from topiclab.workflow.judging import create_study


def compare_task(
    workspace: Workspace,
    progress: Progress,
    *,
    dataset: str,
    trials: Sequence[Mapping[str, Any]],
    preparation: Mapping[str, Any],
    scoring: Mapping[str, Any],
    period: str | None = None,
    preset: str | None = None,
    scheduler: str | None = None,
) -> str:
    """The job behind the Compare button."""
    with on_cluster(scheduler):
        progress(0, "Preparing the text")
        comparison = plan_comparison(
            workspace,
            workspace.dataset(dataset),
            [Trial(**trial) for trial in trials],
            Preparation().changed(preparation),
            Scoring().changed(scoring),
            period,
            preset,
        )
        return resume_task(workspace, progress, comparison=comparison.item)


def resume_task(workspace: Workspace, progress: Progress, *, comparison: str, scheduler: str | None = None) -> str:
    workspace.remember(comparison=comparison)
    with on_cluster(scheduler):
        run_comparison(Comparison(workspace, comparison), progress)
    return comparison


def open_as_run(comparison: Comparison, number: int) -> str:
    """Add a fit to the saved runs, with what its other seeds found, and make it the current one."""
    item = comparison.workspace.add_run(comparison.as_run(number))
    keep_finding(comparison.workspace, item, "other_seeds", other_seeds_of(comparison, number))
    comparison.workspace.remember(run=item)
    return item


def hand_to_judges(comparison: Comparison, fits: Mapping[int, str], design: Mapping[str, Any]) -> str:
    """Make a judging study of these fits, under these names, and return its id."""
    runs, names = [comparison.as_run(number) for number in fits], list(fits.values())
    return create_study(comparison.workspace, runs, StudyDesign().changed(design), names=names, posts=comparison.subset)
