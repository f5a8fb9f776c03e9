"""The events and outside series that a workspace lays over its time charts."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from topiclab import typed
from topiclab.errors import InputError
from topiclab.language.message import Message
from topiclab.store.damage import read_record
from topiclab.store.files import write_json, written_aside
from topiclab.store.runs import read_table
from topiclab.store.workspace import Workspace, new_id

MAX_EVENTS = 200
MAX_POINTS = 50_000

Event = list[str]
"""Its day, as 2020-01-23, and its label."""


class Series(NamedTuple):
    name: str
    points: pd.DataFrame
    """time and value, in order."""


def saved_events(workspace: Workspace) -> list[Event]:
    """In the order in which they were entered."""
    return workspace.recall("events") or []


def load_events(workspace: Workspace) -> pd.DataFrame:
    return events_table(saved_events(workspace))


def events_table(events: Iterable[Sequence[str]]) -> pd.DataFrame:
    """date and label, by date."""
    return pd.DataFrame(sorted(map(list, events)), columns=["date", "label"]).astype(
        {"date": "datetime64[s]", "label": "str"}
    )


def add_events(workspace: Workspace, events: Iterable[tuple[str, str]]) -> None:
    new = [(_day(day), label.strip()) for day, label in events]

    def add(saved: list[Event] | None) -> list[tuple[str, ...]]:
        rows = list(dict.fromkeys([*map(tuple, saved or ()), *new]))
        if len(rows) > MAX_EVENTS:
            raise InputError("There are {rows:,} events, and the limit is {max_events}. Keep the main ones.").format(
                rows=len(rows), max_events=MAX_EVENTS
            )
        return rows

    workspace.revise("events", add)


def change_event(workspace: Workspace, event: Event, part: int, text: str) -> None:
    """Change its day (part 0) or label (1), on disk and in `event`. If it has been removed meanwhile, it comes back."""
    changed = [_day(text), event[1]] if part == 0 else [event[0], text]
    workspace.revise(
        "events", lambda saved: [changed if row == event else row for row in saved] + [changed] * (event not in saved)
    )
    event[:] = changed


def remove_events(workspace: Workspace, events: Collection[Event]) -> None:
    workspace.revise("events", lambda saved: [event for event in saved if event not in events])


def _day(text: str) -> str:
    return str(typed.span(text, Message("An event's date")).astype("datetime64[D]"))


def add_series(workspace: Workspace, series: Series, *, show: bool = True) -> str:
    if len(series.points) > MAX_POINTS:
        raise InputError(
            "The series has {points:,} points, and the limit is {max_points:,}. Give one value a day."
        ).format(points=len(series.points), max_points=MAX_POINTS)
    item = new_id()
    with written_aside(workspace.folder("series", item)) as aside:
        write_json(aside / "series.json", {"name": series.name})
        series.points.to_parquet(aside / "points.parquet")
    if show:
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
