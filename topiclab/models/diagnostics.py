"""The parts from which a model builds its diagnostics. They say what to show, and the app draws them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import pandas as pd

from topiclab.run import Run

if TYPE_CHECKING:
    import plotly.graph_objects as go


class Section(NamedTuple):
    title: str
    parts: Iterable[Part]


class Tabs(NamedTuple):
    key: str
    parts: Mapping[str, Iterable[Part]]
    """By title. Only the open tab's are read, so a generator puts off the work of the others."""


class Chart(NamedTuple):
    name: str
    """Names its downloads."""
    figure: go.Figure
    how_to_read: str
    data: pd.DataFrame | None = None


class Columns(NamedTuple):
    charts: Sequence[Chart]


class Table(NamedTuple):
    shown: pd.DataFrame
    titles: Mapping[str, str]
    how_to_read: str = ""
    download: tuple[pd.DataFrame, str] | None = None
    """Its data, and the file's name."""


class Number(NamedTuple):
    title: str
    value: str
    help: str | None = None


class Numbers(NamedTuple):
    row: Sequence[Number]


class Caption(NamedTuple):
    text: str


class Slow(NamedTuple):
    """Parts made from a table that is worked out once for a run, while `waiting` is shown."""

    name: str
    waiting: str
    table: Callable[[], pd.DataFrame]
    parts: Callable[[pd.DataFrame], Iterable[Part]]


class PerPost(NamedTuple):
    """The charts, one to a page, of a post that the user picks."""

    key: str
    charts: Callable[[int], Sequence[Callable[[], Chart]]]


@dataclass(frozen=True)
class Refit:
    """An offer to fit again with another whole number for a setting."""

    setting: str
    value: int
    also: Mapping[str, Any] = field(default_factory=dict)
    keeps: tuple[str, ...] = ()
    """The run's tables that the new fit would not make, and that hold for it too."""


class ExtensionView:
    """The words that text extension added to a post or a word that the user picks."""


class AblationView:
    """The table of `Model.ablation`, or the button that makes it."""


Part = (
    Section | Tabs | Chart | Columns | Table | Numbers | Caption | Slow | PerPost | Refit | ExtensionView | AblationView
)


def charts_in(parts: Iterable[Part]) -> Iterator[Chart]:
    for part in parts:
        match part:
            case Chart():
                yield part
            case Section(_, inner) | Columns(inner):
                yield from charts_in(inner)


def displayed(words: pd.Series, run: Run) -> pd.Series:
    """A column of words, or of words with commas between, as the run's glossary shows them."""
    shown = dict(zip(run.fitted.corpus.vocabulary, run.corpus.vocabulary, strict=True))
    return words.map(lambda cell: ", ".join(shown.get(word, word) for word in cell.split(", ")))
