"""Where the workspace is, and the small choices kept in it. The first page reads these before pandas is loaded."""

from __future__ import annotations

import os
import shutil
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Any

import platformdirs

from topiclab.store.damage import Damaged, read_optional
from topiclab.store.files import locked, write_json

_STATE = "state.json"
DAMAGED_COPY = "damaged_copy"
"""The choice that holds where a damaged file of choices was put, until the user has been told."""


def default_root() -> Path:
    return Path(os.environ.get("TOPICLAB_HOME") or platformdirs.user_data_dir("topiclab", False)).expanduser()


def read_choices(root: Path) -> dict[str, Any]:
    try:
        return read_optional(root / _STATE)
    except Damaged:
        return change_choices(root, dict)


def change_choices(root: Path, change: Callable[[dict[str, Any]], dict[str, Any]]) -> dict[str, Any]:
    """Apply `change` to the choices as they are on disk, while nobody else can."""
    with locked(root):
        try:
            choices = read_optional(root / _STATE)
        except Damaged:
            # Named by its own time, so that trying again on a full disk makes no further copy.
            changed = datetime.fromtimestamp((root / _STATE).stat().st_mtime)
            copy = shutil.copyfile(root / _STATE, root / f"state-damaged-{changed:%Y%m%d-%H%M%S}.json")
            choices = {DAMAGED_COPY: str(copy)}
        write_json(root / _STATE, choices := change(choices))
        return choices
