"""What rose, fell or peaked among a run's labels, and the files that say so."""

from __future__ import annotations

from typing import Any, NamedTuple

import pandas as pd

from topiclab import typed
from topiclab.corpus import Corpus
from topiclab.export.latex import latex_table
from topiclab.features.topics.labels import as_filed
from topiclab.features.trends import wording
from topiclab.features.trends.event import around_event
from topiclab.features.trends.question import TrendQuestion
from topiclab.features.trends.result import Trends
from topiclab.labels import Labels
from topiclab.language.message import Message
from topiclab.periods import suitable_period
from topiclab.progress import SILENT, Progress
from topiclab.run import Run
from topiclab.text.subset import Subset
from topiclab.version import __version__
from topiclab.workflow.labelled import looks_of


class TrendTables(NamedTuple):
    """As `topiclab trends` writes them."""

    table: pd.DataFrame
    shares: pd.DataFrame
    breaks: pd.DataFrame
    event: pd.DataFrame | None
    summary: list[str]
    """The findings, the signs that the gathering changed, and how the posts were counted."""
    latex: dict[str, str]
    facts: dict[str, Any]

    def files(self) -> dict[str, Any]:
        tables = {"trends": self.table, "shares": self.shares, "breaks": self.breaks, "event": self.event}
        files: dict[str, Any] = {f"{name}.csv": table for name, table in tables.items() if table is not None}
        files |= {f"{name}.tex": text for name, text in self.latex.items()}
        return files | {"trends.json": {**self.facts, "summary": self.summary, "topiclab": __version__}}


def find_trends(
    run: Run,
    labels: Labels,
    asked: TrendQuestion,
    subset: Subset | None = None,
    corpus: Corpus | None = None,
    progress: Progress = SILENT,
) -> TrendTables:
    """`subset` and `corpus` are those of the labelled posts, if these are not the run's own."""
    if subset is None:
        subset, corpus = Subset.of(run), run.fitted.corpus
    looks = looks_of(labels, run)
    period = asked.period or suitable_period(subset.times)
    trends = Trends(labels, subset, subset.periods(period), asked.hold_mix, corpus, run.glossary)
    progress(0, "Judging changes")
    notes = [*trends.notes, *subset.notes_on_dates, *subset.dataset.sample_notes]
    summary = [*wording.listed(trends.findings, looks), *trends.breaks["sentence"], *notes]
    summary.insert(0, wording.headline(trends.changes))
    progress(0.85, "Counting shares")
    printed = wording.printed_changes(trends.changes, looks)
    latex, event = {"trends": latex_table(printed, printed.columns[:3], notes)}, None
    if asked.event:
        day = typed.span(asked.event, Message("An event's date"))
        around = around_event(labels, subset, day, asked.event_days, asked.hold_mix)
        printed, event = wording.printed_event(around.table, looks), as_filed(around.table, labels, run)
        latex["event"] = latex_table(printed, printed.columns[:1], around.notes)
        summary += [around.notes[0], *wording.listed(around.findings, looks)]
    facts = {**subset.facts, **asked.as_dict(), "period": period, "within": trends.held.within}
    changes, shares = (as_filed(table, labels, run) for table in (trends.changes, trends.shares))
    return TrendTables(changes, shares, trends.breaks, event, summary, latex, facts)
