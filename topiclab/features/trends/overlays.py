"""The events and outside series that a workspace lays over its time charts."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

import pandas as pd

from topiclab.errors import InputError
from topiclab.store.damage import read_record
from topiclab.store.files import write_json, written_aside
from topiclab.store.runs import read_table
from topiclab.store.workspace import Workspace, new_id

MAX_EVENTS = 200
MAX_POINTS = 50_000


class Series(NamedTuple):
    name: str
    points: pd.DataFrame
    """time and value, in order."""


def load_events(workspace: Workspace) -> pd.DataFrame:
    """date and label, in order."""
    events = pd.DataFrame(workspace.recall("events", []), columns=["date", "label"])
    return events.astype({"date": "datetime64[s]", "label": "str"})


def save_events(workspace: Workspace, events: pd.DataFrame) -> None:
    labels = events["label"].fillna("").astype("str").str.strip()
    undated = labels[events["date"].isna() & (labels != "")]
    if len(undated):
        raise InputError("The event '{event}' has no date. Give it one, or delete it.").format(
            event=undated.iloc[0][:60]
        )
    days = pd.to_datetime(events["date"]).dt.strftime("%Y-%m-%d")
    rows = sorted({(day, label) for day, label in zip(days, labels, strict=True) if isinstance(day, str)})
    if len(rows) > MAX_EVENTS:
        raise InputError("There are {rows:,} events, and the limit is {max_events}. Keep the main ones.").format(
            rows=len(rows), max_events=MAX_EVENTS
        )
    workspace.remember(events=rows)


def add_series(workspace: Workspace, series: Series) -> str:
    """Save a series, and make it the one that is shown."""
    if len(series.points) > MAX_POINTS:
        raise InputError(
            "The series has {points:,} points, and the limit is {max_points:,}. Give one value a day."
        ).format(points=len(series.points), max_points=MAX_POINTS)
    item = new_id()
    with written_aside(workspace.folder("series", item)) as aside:
        write_json(aside / "series.json", {"name": series.name})
        series.points.to_parquet(aside / "points.parquet")
    workspace.remember(series=item)
    return item


def series_names(workspace: Workspace) -> dict[str, str]:
    return {item: _series_name(workspace.folder("series", item)) for item in workspace.items("series")}


def shown_series(workspace: Workspace) -> Series | None:
    item = workspace.recall("series")
    if not item or not (folder := workspace.folder("series", item)).exists():
        return None
    return Series(_series_name(folder), read_table(folder / "points.parquet"))


def _series_name(folder: Path) -> str:
    return read_record(folder / "series.json", "name")["name"]
