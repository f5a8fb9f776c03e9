"""What experiments have found about a saved run."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from topiclab.features.experiments.stability import Topics
from topiclab.store.damage import read_optional, read_or_discard
from topiclab.store.files import write_json, written_aside
from topiclab.store.runs import read_table
from topiclab.store.workspace import Workspace

_OTHER_SEEDS, _WINDOW_SCORES = "other_seeds.json", "side_by_side.parquet"


def keep_other_seeds(workspace: Workspace, run: str, others: Sequence[Topics]) -> None:
    if others and workspace.folder("runs", run).exists():
        write_json(workspace.folder("runs", run) / _OTHER_SEEDS, others)


def other_seeds(workspace: Workspace, run: str) -> list[Topics]:
    return read_optional(workspace.folder("runs", run) / _OTHER_SEEDS, list)


def keep_window_scores(workspace: Workspace, run: str, table: pd.DataFrame) -> None:
    _keep(workspace, run, table, workspace.folder("runs", run) / _WINDOW_SCORES)


def saved_window_scores(workspace: Workspace, run: str) -> pd.DataFrame | None:
    return read_or_discard(workspace.folder("runs", run) / _WINDOW_SCORES, read_table)


def keep_ablation(workspace: Workspace, run: str, table: pd.DataFrame) -> None:
    _keep(workspace, run, table, _ablation(workspace, run))


def saved_ablation(workspace: Workspace, run: str) -> pd.DataFrame | None:
    return read_or_discard(_ablation(workspace, run), read_table)


def _ablation(workspace: Workspace, run: str) -> Path:
    return workspace.cache / "ablations" / f"{workspace.folder('runs', run).name}.parquet"


def _keep(workspace: Workspace, run: str, table: pd.DataFrame, path: Path) -> None:
    if workspace.folder("runs", run).exists():  # it may have been deleted meanwhile
        with written_aside(path) as aside:
            table.to_parquet(aside)
