"""One HTML file that tells a study's results and methods, and asks nothing of any network."""

from __future__ import annotations

import base64
import hashlib
import json
from collections.abc import Callable, Sequence
from datetime import date
from functools import partial
from typing import Any, NamedTuple

import pandas as pd
from markupsafe import Markup

from topiclab.charts.clouds import cloud_svg
from topiclab.charts.font import PRINT_FAMILY, font_face
from topiclab.charts.section import Exhibit, Section
from topiclab.charts.style import color
from topiclab.export.figures import on_paper
from topiclab.export.methods import date_span, methods_of
from topiclab.export.pages import plotly_script, render, script
from topiclab.export.quality import quality_section
from topiclab.export.references import bibtex, cited_in, reference
from topiclab.export.sharing import Mask
from topiclab.export.surroundings import Surroundings
from topiclab.export.tables import csv_bytes, with_days
from topiclab.features.coding.result import Coded
from topiclab.features.coding.section import codes_section
from topiclab.features.effects.estimating import Effects
from topiclab.features.effects.section import differences_section
from topiclab.features.emotions.result import Emotions
from topiclab.features.emotions.section import emotions_section
from topiclab.features.judging.section import Judged
from topiclab.features.topics import section as topics
from topiclab.features.topics.labels import (
    as_filed,
    theme_labels,
    theme_looks,
    topic_labels,
    topic_looks,
    with_topic_numbers,
)
from topiclab.features.topics.tables import topic_table
from topiclab.features.trends import section as trends
from topiclab.features.trends.overlays import events_table
from topiclab.labels import Labels
from topiclab.language.prose import paragraph
from topiclab.language.translate import language, t
from topiclab.models import make_model
from topiclab.periods import Periods
from topiclab.run import Run
from topiclab.text import Preparation
from topiclab.text.subset import Subset, conditions


class Content(NamedTuple):
    """All that a study holds. The HTML file, the Word file and the study's folder are renderings of it."""

    title: str
    language: str
    sections: Sequence[Section]
    methods: Sequence[str]
    """Paragraphs."""
    references: Sequence[str]
    bibtex: str
    body: str
    """HTML. A `figure` or a `.cloud` has the name of its exhibit or cloud as `data-name`."""

    @property
    def exhibits(self) -> list[Exhibit]:
        return [exhibit for section in self.sections for exhibit in section.exhibits]


class Results(NamedTuple):
    """What a report is made from. All of it is masked already, but for the words of the lexicon."""

    run: Run
    seen: Surroundings
    periods: Periods | None
    emotions: Emotions | None
    codes: Sequence[Coded]
    effects: Sequence[Effects]
    studies: Sequence[Judged]


def content_of(results: Results, title: str, mask: Mask) -> Content:
    """In the language that is spoken. `mask` is for the words of the lexicon."""
    run, subset = results.run, Subset.of(results.run)
    *sections, quality = _sections(results, mask)
    said = [quality.methods, _intervals(run), *(section.methods for section in sections)]
    methods = [*methods_of(run), *filter(None, map(paragraph, said))]
    cited, sections = cited_in(" ".join(methods)), [*sections, quality]
    references, bib = list(map(reference, cited)), bibtex(cited)
    body = render(
        "report_body.html",
        run=run,
        title=title,
        info=run.info,
        today=date.today(),
        posts=len(subset),
        conditions=conditions(subset.preparation),
        dates=date_span(subset.times),
        sections=sections,
        methods=methods,
        references=references,
        bibtex=bib,
        hidden=int(run.topics.hidden_posts.sum()) if run.topics else 0,
        settings=_settings(run),
        color=color,
        cloud_svg=lambda weights: Markup(cloud_svg(weights, width=320, height=200, with_font=False)),
    )
    return Content(title, language(), sections, methods, references, bib, body)


def report_html(content: Content) -> str:
    title, body = content.title, content.body
    drawn = {
        name: {"figure": on_paper(figure), "csv": csv_bytes(with_days(data)).decode()}
        for name, figure, data, *_ in content.exhibits
        if figure
    }
    code = [plotly_script().read_text("utf-8"), script("saving.js") + script("report.js")] if drawn else []
    return render(
        "report.html",
        title=title,
        language=content.language,
        body=Markup(body),
        figures=drawn,
        font=Markup(font_face(body + json.dumps(drawn, ensure_ascii=False))),
        family=Markup(PRINT_FAMILY),
        style=Markup(script("report.css")),
        scripts=[Markup(text) for text in code],
        hashes=[base64.b64encode(hashlib.sha256(text.encode()).digest()).decode() for text in code],
    )


def _sections(results: Results, mask: Mask) -> list[Section]:
    """The last is on quality."""
    run, seen, periods, emotions, codes, effects, studies = results

    def shown(words: Sequence[str]) -> Sequence[str]:
        return run.glossary.shown(mask(words))

    table, labels, subset = topic_table(run), topic_labels(run), Subset.of(run)
    looks, events, series = topic_looks(run, range(run.result.n_topics)), events_table(seen.events), seen.shown_series
    hold, hold_others = seen.holds_mix

    def filed(section: Section | None, own: Labels = labels) -> Section | None:
        return _with_tables(section, "category", partial(as_filed, labels=own, run=run))

    def numbered(section: Section) -> Section | None:
        return _with_tables(section, "topic", partial(with_topic_numbers, run=run))

    sections: list[Section | None] = [topics.overview_section(run, table, labels, looks)]
    if themes := any(run.themes) and theme_labels(run, t("Other topics")):
        sections.append(filed(topics.themes_section(run, themes, theme_looks(run, themes)), themes))
    if periods is not None:
        sections.append(filed(trends.trends_section(run, labels, looks, periods, hold)))
        if themes:
            over_time = trends.theme_trends_section(run, themes, theme_looks(run, themes), periods, hold)
            sections.append(filed(over_time, themes))
        sections += [
            filed(trends.events_section(events, labels, looks, subset, hold)),
            trends.period_words_section(run.corpus, subset, periods),
        ]
    sections += [
        filed(differences_section(effects, labels, looks, subset)),
        emotions and numbered(emotions_section(emotions, labels, periods, hold_others, run.info.is_masked, shown)),
        *(numbered(codes_section(own, number, labels, periods, hold_others)) for number, own in enumerate(codes, 1)),
        topics.details_section(run, table, periods, hold),
        topics.map_section(run),
        quality_section(run, studies, seen.other_seeds, dict(seen.tables()).get("ablation")),
    ]
    return [
        section._replace(exhibits=[trends.with_overlays(exhibit, events, series) for exhibit in section.exhibits])
        for section in sections
        if section
    ]


def _with_tables(
    section: Section | None, column: str, changed: Callable[[pd.DataFrame], pd.DataFrame]
) -> Section | None:
    """With those tables changed that have the column, so that they read like the commands' files."""
    if section is None:
        return None
    exhibits = [own._replace(data=changed(own.data)) if column in own.data else own for own in section.exhibits]
    return section._replace(exhibits=exhibits)


def _intervals(run: Run) -> list[str]:
    pooled = t(
        "Pooled shares have 95% score intervals (Wilson, 1927) at the effective number of posts, which allows for "
        "copies and for posts by one author."
        if topic_labels(run).clusters.has_authors
        else "Pooled shares have 95% score intervals (Wilson, 1927) at the effective number of posts, which allows for "
        "copies. Authors were not known, so the intervals are too narrow if a few wrote many of the posts."
    )
    return [pooled, t("Intervals and tests take each post's topic as given: they do not allow for the model's errors.")]


def _settings(run: Run) -> dict[str, dict[str, str]]:
    def shown(value: Any, is_choice: bool) -> str:
        if isinstance(value, list | tuple):
            return ", ".join(value) or "–"
        if isinstance(value, bool):
            return t("yes") if value else t("no")
        return t("not set") if value is None else t(value) if is_choice else str(value)

    parts = {
        t("Model"): (make_model(run.info.model, {}), run.info.settings),
        t("Text preparation"): (Preparation(), run.info.preparation),
    }
    tables = {
        title: {t(s.label): shown(values[s.name], bool(s.choices)) for s in settings.describe() if s.name in values}
        for title, (settings, values) in parts.items()
    }
    return {**tables, t("Software"): dict(run.info.versions)}
