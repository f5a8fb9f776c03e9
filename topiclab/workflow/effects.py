"""Asking how labels differ by columns, or an outcome by labels, and the files that hold the answer."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import pandas as pd

from topiclab.errors import InputError
from topiclab.export.latex import latex_table
from topiclab.export.surroundings import Surroundings
from topiclab.features.effects import wording
from topiclab.features.effects.columns import Groups, Numbers, read_column, read_outcome
from topiclab.features.effects.estimating import Effects, effects_by, effects_on
from topiclab.features.effects.question import Question
from topiclab.features.topics.labels import as_filed, topic_labels
from topiclab.features.trends.overlays import Series, shown_series
from topiclab.labels import Labels
from topiclab.run import Run
from topiclab.store.workspace import Workspace
from topiclab.text.subset import Subset
from topiclab.version import __version__
from topiclab.workflow.labelled import looks_of

Masking = Callable[[Groups | Numbers], Groups | Numbers]


def series_of(run: Run, workspace: Workspace | None) -> list[Series]:
    """The outside series that came with the run, and the one that the workspace shows."""
    return [own for own in (Surroundings.of(run).shown_series, workspace and shown_series(workspace)) if own]


def find_effects(
    labels: Labels,
    subset: Subset,
    asked: Question,
    series: Sequence[Series] = (),
    shown: Masking = lambda column: column,
) -> Effects:
    """By the group column, if nothing is asked. `shown` can mask each column's names once it is read."""
    dataset = subset.dataset
    if asked.by and asked.outcome:
        raise InputError("Ask by columns (--by) or about an outcome (--outcome), not both at once.")
    if not (names := (asked.outcome,) if asked.outcome else asked.by or tuple(filter(None, [dataset.group_column]))):
        raise InputError(
            "Name a column to compare by (--by) or an outcome (--outcome). The columns are: {columns}."
        ).format(columns=", ".join(dataset.table))

    def read(name: str, reader: Callable[..., Groups | Numbers], read_as: Any = None) -> Any:
        if name not in dataset.table and (named := [own for own in series if own.name == name]):
            return shown(Numbers.of_series(name, named[0].points, dataset.times, read_as))
        return shown(reader(dataset, name, read_as))

    others = [name for name in dict.fromkeys(asked.adjust) if name not in (*names, dataset.time_column)]
    adjust = [read(name, read_column) for name in others]
    if dataset.time_column in asked.adjust:
        asked = asked.changed({"adjust_for_time": True})
    if asked.outcome:
        return effects_on(labels, subset, read(asked.outcome, read_outcome, asked.read_as), adjust, asked)
    by = [read(name, read_column, asked.read_as) for name in dict.fromkeys(names)]
    return effects_by(labels, subset, by, adjust, asked)


def report_effects(
    run: Run, topic_names: Sequence[str], questions: Sequence[Question], series: Sequence[Series], shown: Masking
) -> list[Effects]:
    """By the group column too, if it allows that. A group to compare with could name a person, so there is none."""
    labels, subset, found = replace(topic_labels(run), names=topic_names), Subset.of(run), []
    if not any(run.dataset.group_column in asked.by or not (asked.by or asked.outcome) for asked in questions):
        with suppress(InputError):
            found.append(find_effects(labels, subset, Question(), series, shown))
    return found + [find_effects(labels, subset, replace(asked, reference=None), series, shown) for asked in questions]


def filed_effects(effects: Effects, run: Run | None) -> pd.DataFrame:
    looks = looks_of(effects.labels, run)
    sentences = [wording.sentence(row, looks) for row in effects.table.to_dict("records")]
    return as_filed(effects.table.assign(sentence=sentences), effects.labels, run)


class EffectTables(NamedTuple):
    """As `topiclab effects` writes them."""

    table: pd.DataFrame
    overall: pd.DataFrame
    summary: list[str]
    """The overall tests, the largest differences, and which posts were compared how."""
    left_out: dict[str, int]
    latex: str

    @classmethod
    def of(cls, effects: Effects, run: Run | None) -> EffectTables:
        looks = looks_of(effects.labels, run)
        printed = wording.printed(effects, looks)
        account = [*wording.account(effects), *effects.labels.dataset.sample_notes]
        return cls(
            filed_effects(effects, run),
            effects.overall,
            [*wording.verdicts(effects), *wording.largest(effects, looks), " ".join(account)],
            effects.left_out,
            latex_table(printed, list(printed)[:2], account),
        )

    def files(self, subset: Subset, asked: Question) -> dict[str, Any]:
        facts = {**subset.facts, **asked.as_dict(), "left_out": self.left_out, "summary": self.summary}
        return {
            "effects.csv": self.table,
            "overall.csv": self.overall,
            "effects.tex": self.latex,
            "effects.json": {**facts, "topiclab": __version__},
        }
