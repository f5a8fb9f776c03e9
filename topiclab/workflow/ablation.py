"""Scoring a saved run with the parts of its model switched off."""

from __future__ import annotations

from topiclab.features.experiments.ablation import ablate
from topiclab.features.experiments.run_findings import keep_finding
from topiclab.features.experiments.runner import Posts
from topiclab.progress import Progress
from topiclab.store.workspace import Workspace


def ablation_task(workspace: Workspace, progress: Progress, *, run: str) -> str:
    """The job behind the button: the ablation of a saved run, under its settings, kept for it."""
    saved = workspace.run(run)
    table = ablate(saved.info.model, saved.info.settings, Posts(saved.corpus, saved.dataset), progress)
    keep_finding(workspace, run, "ablation", table)
    return run
