"""A run that can do what the app does. The plain `Run` is a low type, and cannot call the floors above it."""

from __future__ import annotations

import dataclasses
import operator
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Self

import pandas as pd
import plotly.graph_objects as go

from topiclab.edits import Edit
from topiclab.errors import InputError
from topiclab.export.pages import render
from topiclab.export.sharing import Sharing
from topiclab.export.surroundings import Surroundings
from topiclab.features.effects.columns import Groups, read_column
from topiclab.features.effects.question import Question
from topiclab.features.topics.labels import as_filed
from topiclab.features.topics.tables import topic_summary
from topiclab.features.trends.question import TrendQuestion
from topiclab.labels import Labels
from topiclab.periods import Periods
from topiclab.run import Run
from topiclab.store.output import write_output_file
from topiclab.store.workspace import Workspace
from topiclab.text.subset import Subset
from topiclab.workflow.edits import at_level, edited_run, split_edit
from topiclab.workflow.effects import EffectTables, find_effects, series_of
from topiclab.workflow.glossary import with_entries
from topiclab.workflow.labelled import labels_of
from topiclab.workflow.report import REPORT_SHARING, check_report_file, report_file, word_file
from topiclab.workflow.seen import Columns, EmotionFlags, Seen, seen_with
from topiclab.workflow.study import all_files, study_as_seen, study_content, write_files
from topiclab.workflow.study_file import StudyFile
from topiclab.workflow.trends import TrendTables, find_trends

_SHOWN_TOPICS = 60
_REPORT_OPTIONS = "title", "period", "language"


class OpenRun(Run):
    """Topics go by the numbers that its tables show. An edit returns a new run, and leaves this one as it is.

    `figures`, `tables`, `report` and `save_study` take the flags of `topiclab report`, such as `title`, `period`,
    `language`, `mask_handles`, `checked` and `outcome`.
    """

    @classmethod
    def of(cls, run: Run) -> Self:
        return cls(**{field.name: getattr(run, field.name) for field in dataclasses.fields(run)})

    def rename(self, names: Mapping[int, str]) -> Self:
        return self._with(Edit("rename", _numbers([number]), name) for number, name in names.items())

    def group(self, themes: Mapping[str, Iterable[int]]) -> Self:
        """Put topics into themes."""
        return self._with(Edit("theme", _numbers(numbers), theme) for theme, numbers in themes.items())

    def merge(self, *numbers: int) -> Self:
        """The merged topic keeps the lowest number."""
        return self._with([Edit("merge", _numbers(numbers))])

    def split(self, number: int) -> Self:
        """The smaller part gets a new number."""
        return self._with([split_edit(self, *_numbers([number]))])

    def hide(self, *numbers: int) -> Self:
        return self._with([Edit("hide", _numbers(numbers))])

    def at_level(self, topics: int) -> Self:
        """With that many topics, broader or finer, and without a new fit."""
        return self.of(at_level(self, topics))

    def with_glossary(self, entries: Mapping[str, str]) -> Self:
        return self.of(edited_run(self, self.edits, with_entries(self.glossary, entries.items())))

    def summary(self) -> pd.DataFrame:
        """A row for each topic."""
        return topic_summary(self).assign(name=list(map(self.topic_title, range(len(self.numbers)))))

    def shares(self, *, period: str | None = None, by: str | None = None, of: str = "topic") -> pd.DataFrame:
        """Of all posts, by `period` or `by` a column, with 95% intervals. They are pooled: `trends` holds the mix."""
        if period and by:
            raise InputError("Give a period or a column, not both.")
        labels, subset = labels_of(self, of), Subset.of(self)
        bins: Periods | Labels | None = subset.periods(period) if period else None
        if by and isinstance(groups := read_column(self.dataset, by, "groups"), Groups):
            bins = groups.as_labels(subset)
        return as_filed(labels.shares(bins), labels, self)

    def trends(self, *, of: str = "topic", **question: Any) -> TrendTables:
        """Which labels rose, fell or peaked. `question` is the command's flags."""
        return find_trends(self, labels_of(self, of), TrendQuestion().changed(question))

    def effects(self, *, of: str = "topic", **question: Any) -> EffectTables:
        """How the labels differ `by` columns, or an `outcome` by them. `question` is the command's flags."""
        asked = Question().changed(question)
        return EffectTables.of(find_effects(labels_of(self, of), Subset.of(self), asked, series_of(self, None)), self)

    def figures(self, **options: Any) -> dict[str, go.Figure]:
        """Those of the report, by name."""
        return {own.name: own.figure for own in study_content(*self._study(options)).exhibits if own.figure}

    def tables(self, **options: Any) -> dict[str, pd.DataFrame]:
        """Those of the report and of its figures, by name."""
        return {own.name: own.data for own in study_content(*self._study(options)).exhibits}

    def report(self, file: str | Path, **options: Any) -> None:
        """HTML, or Word if its name ends in .docx."""
        render_as = word_file if Path(file).suffix.lower() == ".docx" else report_file
        write_output_file(render_as(study_content(*self._study(options))), Path(file), check_report_file)

    def save_study(self, folder: str | Path, **options: Any) -> None:
        """The folder that `topiclab study` writes, with the study file that makes it again."""
        write_files(all_files(*self._study(options), Workspace.open()), Path(folder))

    def _with(self, edits: Iterable[Edit]) -> Self:
        return self.of(edited_run(self, [*self.edits, *edits]))

    def _study(self, options: dict[str, Any]) -> tuple[StudyFile, Seen]:
        flags, columns = EmotionFlags(**EmotionFlags.take_from(options)), Columns(**Columns.take_from(options))
        seen = seen_with(self, Surroundings.of(self), Workspace.open(), flags, columns, None, warnings.warn)
        report = {name: options.pop(name) for name in _REPORT_OPTIONS if name in options}
        report["sharing"] = REPORT_SHARING.changed(Sharing.take_from(options))
        if questions := Question().changed(options).singly():
            report["differences"] = tuple(questions)
        return study_as_seen(seen, **report), seen

    def __repr__(self) -> str:
        posts = "a sample of " * self.dataset.is_sample + f"{self.info.posts:,} posts"
        return f"<Run: {len(self.numbers)} topics of {self.info.model} in {posts}>"

    def _repr_html_(self) -> str:
        rows = self.summary()[:_SHOWN_TOPICS].to_dict("records")
        return render("api/run.html", run=self, rows=rows, placed=int(self.result.sizes.sum()))


def _numbers(given: Iterable[int]) -> tuple[int, ...]:
    """Those of a table are numpy's, which cannot be saved."""
    try:
        return tuple(map(operator.index, given))
    except TypeError:
        raise InputError("Give topics by their numbers, not as {given}.").format(given=repr(given)) from None
