"""Fitting a saved run's posts again with a setting changed."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from topiclab.models.fitting import fit_prepared
from topiclab.progress import Progress
from topiclab.store.workspace import Workspace
from topiclab.text import Preparation


def refit_task(workspace: Workspace, progress: Progress, *, run: str, changes: Mapping[str, Any]) -> str:
    """Save the new run beside the old one, and make it the current one."""
    old = workspace.run(run)
    settings, preparation = {**old.info.settings, **changes}, Preparation().changed(old.info.preparation)
    item = workspace.add_run(
        fit_prepared(old.dataset, old.corpus, old.info.model, settings, preparation, progress=progress)
    )
    workspace.remember(run=item)
    return item
