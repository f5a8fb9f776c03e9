"""The report's sections on time: the topics' changes, marked events, and each period's words."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from topiclab.charts.section import Exhibit, Section, table_exhibit
from topiclab.charts.shares import differences
from topiclab.charts.style import Looks
from topiclab.corpus import Corpus
from topiclab.errors import InputError
from topiclab.features.trends import wording
from topiclab.features.trends.charts import change_panels, panels_note
from topiclab.features.trends.event import AroundEvent, around_event
from topiclab.features.trends.overlay_charts import add_events, add_series, time_span
from topiclab.features.trends.overlays import Series
from topiclab.features.trends.result import Trends
from topiclab.labels import Labels
from topiclab.language.message import Message
from topiclab.language.prose import clauses, paragraph
from topiclab.language.translate import t
from topiclab.periods import FEWEST_POSTS, Periods
from topiclab.run import Run
from topiclab.text.distinctive import words_of_posts
from topiclab.text.subset import Subset

_PANELS, _OPENING, _MOST_ROWS, _MOST_EVENTS, _EVENT_ROWS, _MOST_CLOUDS, _CLOUD_WORDS = 7, 3, 60, 6, 10, 12, 30
_METHOD = Message(
    "Each topic's curve was tested for a straight line, a step and a peak, against authors, copies and the variation "
    "between periods, allowing for the choice of shape and date and, at 5%, for the number of topics (Benjamini & "
    "Hochberg, 1995)."
)
_EVENT_METHOD = Message(
    "Around each event that the analyst marked, the days before it were compared with as many from it on, against the "
    "variation within each side. P-values are adjusted for the number of topics (Benjamini & Hochberg, 1995), but not "
    "for the number of events."
)


def trends_section(run: Run, topics: Labels, looks: Looks, periods: Periods, hold_mix: bool) -> Section | None:
    trends = Trends(topics, Subset.of(run), periods, hold_mix, run.fitted.corpus, run.glossary)
    if not trends.has_changes:
        return None
    section = _changes(trends, looks, t("Over time"), "trends", "changes")
    section = section._replace(methods=[_METHOD, *trends.held.methods])
    if not (breaks := list(map(t, trends.breaks["sentence"]))):
        return section
    warning = paragraph([t("A change in topics or emotions may come from how the posts were gathered."), *breaks[:2]])
    return section._replace(
        exhibits=[*section.exhibits, table_exhibit("breaks", trends.breaks)],
        facts={**section.facts, "breaks": breaks},
        findings=[*section.findings, warning],
    )


def theme_trends_section(run: Run, themes: Labels, looks: Looks, periods: Periods, hold_mix: bool) -> Section | None:
    trends = Trends(themes, Subset.of(run), periods, hold_mix)
    if not trends.has_changes:
        return None
    section = _changes(trends, looks, t("Themes over time"), "themes", "theme_changes")
    return section._replace(name="theme_trends", methods=[t("The themes' curves were tested as the topics' were.")])


def _changes(trends: Trends, looks: Looks, title: str, name: str, table_name: str) -> Section:
    changes, largest = trends.changes, trends.labels.shares().sort_values("count", ascending=False, kind="stable")
    by_size = changes.set_index("category").loc[largest["category"]].reset_index()
    shown = pd.concat([trends.findings, by_size]).drop_duplicates("category")[:_PANELS]
    caption = t(
        "The largest changes, then the largest shares: of each period's posts that have a topic, with 95% "
        "intervals, each on its own scale. Hatching and open dots mark a period that the posts cover only in part."
    )
    exhibits = [
        Exhibit(name, change_panels(trends, shown, looks), trends.shares, paragraph([caption, panels_note(trends)])),
        table_exhibit(table_name, changes),
    ]
    headline, found = t(wording.headline(changes)), wording.listed(trends.findings, looks)
    printed = wording.printed_changes(changes[:_MOST_ROWS], looks)
    facts = {
        "headline": headline,
        "findings": found,
        "breaks": [],
        "notes": paragraph([*trends.notes, *trends.subset.notes_on_dates]),
        "changes": printed.drop(columns=[t("Straight line"), t("Pooled line")], errors="ignore"),
    }
    findings = [paragraph([headline, *trends.notes[:1]]), *found[:_OPENING]]
    return Section(name, title, exhibits, "features/trends/section.html", facts, findings=findings)


def events_section(
    events: pd.DataFrame, topics: Labels, looks: Looks, subset: Subset, hold_mix: bool
) -> Section | None:
    caption = t("A dot is the share after less the share before, with its 95% interval. The largest are shown.")
    parts, findings = list[dict[str, Any]](), []
    for number, (title, around) in enumerate(_compared(events, topics, subset, hold_mix), 1):
        name, found = f"event_{number}", wording.listed(around.findings, looks) or [t("No topic clearly differs.")]
        figure = differences(around.table[:_EVENT_ROWS], looks)
        exhibit = Exhibit(name, figure, around.table, caption)
        parts.append({"title": title, "found": found, "notes": paragraph(around.notes), "exhibits": [exhibit]})
        findings.append(paragraph([t("Around {event}.", event=title), found[0]]))
    if not parts:
        return None
    exhibits = [table_exhibit("events", events), *(part["exhibits"][0] for part in parts)]
    facts = {"parts": parts, "is_cut": len(parts) == _MOST_EVENTS < events["date"].nunique()}
    template = "features/trends/events.html"
    return Section("events", t("Before and after events"), exhibits, template, facts, [_EVENT_METHOD], findings)


def _compared(
    events: pd.DataFrame, topics: Labels, subset: Subset, hold_mix: bool
) -> Iterator[tuple[str, AroundEvent]]:
    """The first few days that have posts on both sides."""
    days = events.groupby("date")["label"].agg(clauses)
    inside = days[(days.index > np.nanmin(subset.times)) & (days.index <= np.nanmax(subset.times))]
    for day, label in inside[:_MOST_EVENTS].items():
        with suppress(InputError):  # One side's posts have no topic.
            yield f"{day:%Y-%m-%d} {label}".strip(), around_event(topics, subset, day.to_datetime64(), None, hold_mix)


def with_overlays(exhibit: Exhibit, events: pd.DataFrame, series: Series | None) -> Exhibit:
    """Events and the outside series are laid over a figure of periods, as on the pages."""
    figure, notes = exhibit.figure, [exhibit.caption]
    if figure and {"start", "end"} <= set(exhibit.data) and (span := time_span(figure, exhibit.data)):
        if len(events) and add_events(figure, events, span):
            notes.append(t("Dashed lines mark events."))
        if series and add_series(figure, series, span):
            notes.append(t("The thin grey line is {name}, on the scale at the right.", name=series.name))
    return exhibit._replace(caption=paragraph(notes))


def period_words_section(corpus: Corpus, subset: Subset, periods: Periods) -> Section | None:
    """By longer periods, if these are many."""
    for unit in ("day", "week", "month", "quarter", "year"):
        if len(periods) > _MOST_CLOUDS:
            with suppress(InputError):  # Too many of that unit.
                periods = min(periods, subset.periods(unit), key=len)
    of_post = periods.of_post[corpus.rows]
    filled = periods.table[np.bincount(of_post + 1, minlength=len(periods) + 1)[1:] >= FEWEST_POSTS]
    if len(filled) < 2:
        return None
    cards, tables, clouds = {}, [], {}
    for period in filled.nlargest(_MOST_CLOUDS, "posts").sort_index().itertuples():
        words = words_of_posts(corpus, of_post == period.Index, distinctive=True, limit=_CLOUD_WORDS)
        tables.append(words.assign(period=period.period))
        cards[name := f"cloud_period_{len(tables)}"] = period
        clouds[name] = dict(zip(words["word"], words["weight"], strict=True))
    method = t("A period's words are those with the highest z-scores of log-odds (Monroe et al., 2008).")
    exhibits, template = [table_exhibit("period_words", pd.concat(tables))], "features/trends/words.html"
    return Section("periods", t("Words by period"), exhibits, template, {"cards": cards}, [method], clouds=clouds)
