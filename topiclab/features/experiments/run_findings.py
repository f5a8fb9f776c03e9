"""What experiments have found about a saved run. The run's folder is their store, so that they go where it goes."""

from __future__ import annotations

from typing import Any, Literal

from topiclab.features.experiments.store import Store
from topiclab.store.damage import read_json, read_or_discard
from topiclab.store.runs import read_table
from topiclab.store.workspace import Workspace

Finding = Literal["other_seeds", "window_scores", "ablation"]
"""The top words of each other seed's fit, and two tables."""


def keep_finding(workspace: Workspace, run: str, name: Finding, outcome: Any) -> None:
    if len(outcome) and (folder := workspace.folder("runs", run)).exists():  # it may have been deleted meanwhile
        Store(folder).add(name, outcome)


def saved_finding(workspace: Workspace, run: str, name: Finding) -> Any:
    """None if that experiment has yet to be made."""
    folder = workspace.folder("runs", run)
    if (outcome := Store(folder).outcome(name)) is not None:
        return outcome
    # Where the first release kept them.
    if name == "other_seeds":
        return read_or_discard(folder / "other_seeds.json", lambda path: read_json(path, list))
    path = workspace.cache / "ablations" / f"{run}.parquet" if name == "ablation" else folder / "side_by_side.parquet"
    return read_or_discard(path, read_table)
