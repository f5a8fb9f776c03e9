"""The ablation of a saved run. It can be worked out again, so it is kept in the cache."""

from __future__ import annotations

from pathlib import Path

import pandas as pd

from topiclab.store.damage import read_or_discard
from topiclab.store.files import written_aside
from topiclab.store.runs import read_table
from topiclab.store.workspace import Workspace


def save_ablation(workspace: Workspace, run: str, table: pd.DataFrame) -> None:
    with written_aside(_file(workspace, run)) as aside:
        table.to_parquet(aside)


def saved_ablation(workspace: Workspace, run: str) -> pd.DataFrame | None:
    return read_or_discard(_file(workspace, run), read_table)


def _file(workspace: Workspace, run: str) -> Path:
    return workspace.cache / "ablations" / f"{workspace.folder('runs', run).name}.parquet"
