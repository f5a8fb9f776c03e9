"""Views of the tables that models report. A module here offers them as `VIEWS` and `PREVIEWS`, by table name."""

from __future__ import annotations

import importlib
import pkgutil
from typing import Any

import pandas as pd

from topiclab.run import Run
from topiclab.ui.shell.plain import show_errors


def _offered(kind: str) -> dict[str, Any]:
    modules = [importlib.import_module(f"{__name__}.{found.name}") for found in pkgutil.iter_modules(__path__)]
    return {table: view for module in modules for table, view in getattr(module, kind, {}).items()}


def show_diagnostics(run: Run) -> None:
    """Call `view(run)` for each table that the run has."""
    views = _offered("VIEWS")
    for name in run.result.tables:
        if name in views:
            with show_errors():
                views[name](run)


def show_preview(name: str, table: pd.DataFrame) -> None:
    """Call `preview(table)` for a table that is still growing."""
    if preview := _offered("PREVIEWS").get(name):
        preview(table)
