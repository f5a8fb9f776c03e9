"""What decides the numbers of a run's pages, though it is kept outside the run. A bundle takes it along."""

from __future__ import annotations

import dataclasses
import io
import re
import types
import typing
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Any, Literal

import pandas as pd

from topiclab.dataset import Dataset
from topiclab.errors import InputError
from topiclab.features.coding.checks import EMOTION_SCHEME, Checks, Scheme
from topiclab.features.effects.question import Question
from topiclab.features.judging.section import Judged
from topiclab.features.trends.overlays import MAX_EVENTS, MAX_POINTS, Series
from topiclab.run import Run
from topiclab.text import Preparation
from topiclab.text.lexicon import BUILT_IN, POLARITIES, POLARITY_OF, SCORERS, Entry, Lexicon, built_in_lexicon

RUN, POSTS = "RUN", "POSTS"
"""They stand for the ids of the run and of its dataset in the keys of choices."""
PREPARATION, MARKS = f"preparation.{POSTS}", f"marks.of-{POSTS}"
REPORT_TITLE, REPORT_PERIOD = f"report.{RUN}.title", f"report.{RUN}.period"
PERIODS = REPORT_PERIOD, f"trend_period.{RUN}", f"theme_period.{RUN}", f"cloud_period.{RUN}", f"emotion_period.{POSTS}"
HOLDS = f"trend_hold.{RUN}", f"trend_hold.{POSTS}"
BY, OUTCOME = f"differences.{RUN}.by", f"differences.{RUN}.outcome"
"""Each holds the fields of a `Question`, and IN_REPORT."""
IN_REPORT = "in_report"
# Other choices stay at home: they hold searches, paths and addresses.
CHOICES: dict[str, Any] = {
    **{key + part: str for key in PERIODS for part in ("", ".custom")},
    REPORT_TITLE: str,
    PREPARATION: dict[str, Any],
    MARKS: dict[str, int],
    BY: dict[str, Any],
    OUTCOME: dict[str, Any],
    f"topic_labels.{RUN}": dict[str, int],
    f"tuned.{RUN}": dict[str, float],
    f"trend_topics.{RUN}": list[int],
    **dict.fromkeys(HOLDS, bool),
    f"group_topics.{RUN}": list[int],
}


@dataclass(frozen=True)
class UsedLexicon:
    name: str = BUILT_IN
    digest: str = ""
    """Of the entries that the edits leave alone, so that it is the same before and after them."""
    entries: list[Entry] | None = None
    """None for the built-in lexicon, and for one that is only named."""
    edits: dict[str, list[Entry]] = field(default_factory=dict)
    may_travel: bool = True
    scorer: str | None = None

    @classmethod
    def of(cls, unedited: Lexicon, edited: Lexicon) -> UsedLexicon:
        edits = unedited.edits_to(edited)
        travels = unedited.may_travel and unedited.entries != built_in_lexicon().entries
        entries = list(unedited.entries) if travels else None
        digest = unedited.replacing(edits, ()).digest
        return cls(unedited.name, digest, entries, edits, unedited.may_travel, edited.scorer)

    @property
    def is_only_named(self) -> bool:
        return self.entries is None and self.name != BUILT_IN

    def fits(self, lexicon: Lexicon) -> bool:
        return not self.digest or lexicon.replacing(self.edits, ()).digest == self.digest

    def found_among(self, own: Iterable[Lexicon] = ()) -> Lexicon | None:
        """The lexicon without its edits, unless it neither came along nor is here."""
        if self.entries is not None:
            return Lexicon(self.name, tuple(self.entries)).read_by(self.scorer)
        return next((found.read_by(self.scorer) for found in (built_in_lexicon(), *own) if self.fits(found)), None)

    def edited(self, own: Iterable[Lexicon] = ()) -> Lexicon:
        """The built-in lexicon stands in for one that is missing."""
        return (self.found_among(own) or built_in_lexicon()).with_edits(self.edits)


@dataclass(frozen=True)
class Coding:
    """What people, and the user's own classifier, said about the posts."""

    checks: list[Checks] = field(default_factory=list)
    from_column: str = ""

    def checks_in(self, scheme: Scheme) -> Checks:
        return next((checks for checks in self.checks if checks.scheme.id == scheme.id), Checks(scheme))

    def check(self, posts: Dataset) -> None:
        for checks in self.checks:
            checks.verify(len(posts), len(POLARITIES) if checks.scheme == EMOTION_SCHEME else 0)
            if not re.fullmatch(r"[\w-]{1,40}", checks.scheme.id) or self.checks_in(checks.scheme) is not checks:
                raise ValueError("a set of categories has a wrong id")
        if self.checks_in(EMOTION_SCHEME).scheme != EMOTION_SCHEME or self.from_column not in ("", *posts.table):
            raise ValueError("its emotions are wrong")


@dataclass(frozen=True, kw_only=True)
class Surroundings:
    lexicon: UsedLexicon = field(default_factory=UsedLexicon)
    reposted_text: bool = False
    coding: Coding = field(default_factory=Coding)
    events: list[tuple[str, str]] = field(default_factory=list)
    series: tuple[str, str] | None = None
    """Its name, and its points as `table_text`."""
    choices: dict[str, Any] = field(default_factory=dict)
    other_seeds: list[list[list[str]]] = field(default_factory=list)
    findings: dict[str, str] = field(default_factory=dict)
    """Those that are tables, as `table_text`."""
    judged: list[Judged] = field(default_factory=list)
    judged_as: str = ""
    """The run's identity when `judged` was worked out."""
    changed_emotions: int = 0
    """The posts whose emotion masking has changed."""

    @classmethod
    def of(cls, run: Run) -> Surroundings:
        """Those that came with the run, or else the defaults."""
        return read_as(cls, dict(run.fitted.surroundings))

    def around(self, run: Run) -> Run:
        fitted = dataclasses.replace(run.fitted, surroundings=dataclasses.asdict(self))
        return dataclasses.replace(run, unedited=fitted) if run.unedited else fitted

    def check(self, posts: Dataset) -> None:
        """Refuse, in someone else's, what our own pages would not have saved."""
        self.coding.check(posts)
        for key, value in self.choices.items():
            read_as(CHOICES[key], value)
        Preparation().changed(self.choices.get(PREPARATION, {}))
        for key in (BY, OUTCOME):
            question_in(self.choices.get(key, {}))
        if not all(re.fullmatch(r"\d+", row) for row in self.choices.get(f"topic_labels.{RUN}", {})):
            raise ValueError("a label is of no topic")
        for entry in (*(self.lexicon.entries or ()), *(e for entries in self.lexicon.edits.values() for e in entries)):
            if not (entry.emotion in POLARITY_OF and 0 <= entry.intensity <= 9 and entry.polarity in (-1, 0, 1)):
                raise ValueError("an entry of its lexicon is wrong")
        if self.lexicon.scorer not in (None, *SCORERS):
            raise ValueError("its scorer is of no known kind")
        for day, _ in self.events:
            date.fromisoformat(day)
        if len(self.events) > MAX_EVENTS or ((series := self.shown_series) and len(series.points) > MAX_POINTS):
            raise InputError("it has too many events or points")
        if not {"ablation", "window_scores"}.issuperset(name for name, _ in self.tables()):
            raise ValueError("a finding is of no known kind")

    @property
    def shown_series(self) -> Series | None:
        if self.series is None:
            return None
        points = _table(self.series[1])[["time", "value"]].astype({"time": "datetime64[s]", "value": float})
        return Series(self.series[0], points)

    @property
    def report_period(self) -> str | None:
        period = self.choices.get(REPORT_PERIOD)
        return self.choices.get(f"{REPORT_PERIOD}.custom", "10 days") if period == "custom" else period

    @property
    def holds_mix(self) -> list[bool]:
        """Whether the curves of the run, and those of its posts' other labels, hold the mix constant."""
        return [self.choices.get(key, True) for key in HOLDS]

    def report_questions(self, posts: Dataset) -> list[Question]:
        """One about an outside series goes when the series does."""
        wanted = [question_in(own) for key in (BY, OUTCOME) if (own := self.choices.get(key, {})).get(IN_REPORT)]
        return [asked for asked in wanted if asked.outcome in (None, *posts.table, self.series and self.series[0])]

    @property
    def words(self) -> list[str]:
        """Those of its lists, which the user may have taken from the posts."""
        entries = (entry.word for entry in self.lexicon.entries or ())
        return [
            *entries,
            *self.lexicon.edits,
            *self.choices.get(MARKS, ()),
            *listed_in(self.choices.get(PREPARATION, {})),
        ]

    def tables(self) -> Iterator[tuple[Any, pd.DataFrame]]:
        return ((name, _table(text)) for name, text in self.findings.items())


def question_in(choices: Mapping[str, Any]) -> Question:
    return Question().changed({name: value for name, value in choices.items() if name != IN_REPORT})


def listed_in(settings: Mapping[str, Any]) -> list[str]:
    """The words of the settings that are lists. Synonyms stand on one line."""
    lists = (value for value in settings.values() if isinstance(value, list | tuple))
    return [word for lines in lists for line in lines for word in line.split("=")]


def table_text(table: pd.DataFrame) -> str:
    return table.to_json(orient="table", index=False, double_precision=15, force_ascii=False)


def _table(text: str) -> pd.DataFrame:
    table = pd.read_json(io.StringIO(text), orient="table")
    return table.astype(dict.fromkeys(table.select_dtypes("datetime"), "datetime64[s]"))


def read_as(kind: Any, value: Any) -> Any:
    """Plain JSON as the type `kind`. Raises TypeError or ValueError if it is something else."""
    origin, parts = typing.get_origin(kind), typing.get_args(kind)
    if kind is Any or (origin is types.UnionType and value is None):
        return value
    if origin is types.UnionType:
        return read_as(parts[0], value)
    if dataclasses.is_dataclass(kind):
        hints = typing.get_type_hints(kind)
        return kind(**{name: read_as(hints[name], part) for name, part in value.items()})  # type: ignore[operator]
    if kind is Entry:
        return Entry(*read_as(tuple[str, str, float, int, bool], value))
    if origin is Literal:
        if value not in parts:
            raise TypeError(f"{value!r:.40} is not one of {', '.join(parts)}")
        return value
    if parts[1:] == (...,):
        return tuple(read_as(list[parts[0]], value))  # type: ignore[valid-type]
    accepted: Any = {list: list | tuple, tuple: list | tuple, float: int | float}.get(origin or kind, origin or kind)
    if not isinstance(value, accepted):
        raise TypeError(f"{value!r:.40} is not of the type {(origin or kind).__name__}")
    if origin in (dict, Mapping):
        return {key: read_as(parts[1], part) for key, part in value.items()}
    if origin is tuple:
        return tuple(read_as(*pair) for pair in zip(parts, value, strict=True))
    return [read_as(parts[0], part) for part in value] if origin is list else value
