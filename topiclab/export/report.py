"""One HTML file that tells a study's results and methods, and asks nothing of any network."""

from __future__ import annotations

import base64
import hashlib
import json
from collections.abc import Sequence
from datetime import date
from typing import Any, NamedTuple

from markupsafe import Markup

from topiclab.charts.clouds import cloud_svg
from topiclab.charts.font import PRINT_FAMILY, font_face
from topiclab.charts.section import Exhibit, Section
from topiclab.charts.style import color
from topiclab.export.figures import on_paper
from topiclab.export.methods import date_span, methods_of
from topiclab.export.pages import plotly_script, render, script
from topiclab.export.references import cited_in
from topiclab.export.sharing import Mask
from topiclab.export.tables import csv_bytes, with_days
from topiclab.features.coding.result import Coded
from topiclab.features.coding.section import codes_section
from topiclab.features.effects.estimating import Effects
from topiclab.features.effects.section import differences_section
from topiclab.features.emotions.result import Emotions
from topiclab.features.emotions.section import emotions_section
from topiclab.features.judging.section import Judged
from topiclab.features.topics import section as topics
from topiclab.features.topics.labels import topic_labels, topic_looks
from topiclab.features.topics.tables import described_scores, topic_table
from topiclab.features.trends import section as trends
from topiclab.language.translate import language
from topiclab.models import make_model
from topiclab.periods import Periods
from topiclab.run import Run
from topiclab.text import Preparation
from topiclab.text.subset import Subset, conditions

_INTERVALS = "Shares have 95% score intervals (Wilson, 1927) at the effective number of posts, which allows for {}."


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


def content_of(
    run: Run,
    periods: Periods | None,
    emotions: Emotions | None,
    codes: Sequence[Coded],
    effects: Sequence[Effects],
    studies: Sequence[Judged],
    title: str,
    mask: Mask,
) -> Content:
    """`mask` is for the words of the lexicon: all else is masked already."""
    sections, subset = _sections(run, periods, emotions, codes, effects, mask), Subset.of(run)
    exhibits = [exhibit for section in sections for exhibit in section.exhibits]
    views = [sentence for section in sections for sentence in section.methods]
    alike = (
        "copies and for posts by one author" if topic_labels(run).clusters.has_authors else "copies, but not authors"
    )
    views += [_INTERVALS.format(alike)] * any(exhibit.has_intervals for exhibit in exhibits)
    methods = [*methods_of(run), " ".join(views), *(study.methods for study in studies)]
    methods, references = list(filter(None, methods)), cited_in(" ".join(methods))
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
        scores=described_scores(run),
        studies=studies,
        methods=methods,
        references=references,
        hidden=int(run.topics.hidden_posts.sum()) if run.topics else 0,
        settings=_settings(run),
        color=color,
        cloud_svg=lambda weights: Markup(cloud_svg(weights, width=320, height=200, with_font=False)),
    )
    return Content(title, language(), sections, methods, references, "", body)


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
        body=Markup(body),
        figures=drawn,
        font=Markup(font_face(body + json.dumps(drawn, ensure_ascii=False))),
        family=Markup(PRINT_FAMILY),
        style=Markup(script("report.css")),
        scripts=[Markup(text) for text in code],
        hashes=[base64.b64encode(hashlib.sha256(text.encode()).digest()).decode() for text in code],
    )


def _sections(
    run: Run,
    periods: Periods | None,
    emotions: Emotions | None,
    codes: Sequence[Coded],
    effects: Sequence[Effects],
    mask: Mask,
) -> list[Section]:
    def shown(words: Sequence[str]) -> Sequence[str]:
        return run.glossary.shown(mask(words))

    table, labels = topic_table(run), topic_labels(run)
    looks = topic_looks(run, range(run.result.n_topics))
    sections = [
        topics.overview_section(run, table),
        topics.themes_section(run, periods),
        topics.map_section(run),
        trends.trends_section(run, labels, looks, periods),
        differences_section(effects, labels, looks, Subset.of(run)),
        emotions_section(emotions, labels, periods, run.info.is_masked, shown) if emotions else None,
        *(codes_section(coded, number, labels, periods) for number, coded in enumerate(codes, 1)),
        topics.details_section(run, table, periods),
    ]
    return [section for section in sections if section]


def _settings(run: Run) -> dict[str, dict[str, str]]:
    def shown(value: Any) -> str:
        if isinstance(value, list | tuple):
            return ", ".join(value) or "none"
        return ("yes" if value else "no") if isinstance(value, bool) else "not set" if value is None else str(value)

    parts = {
        "Model": (make_model(run.info.model, {}), run.info.settings),
        "Text preparation": (Preparation(), run.info.preparation),
    }
    tables = {
        title: {s.label: shown(values[s.name]) for s in settings.describe() if s.name in values}
        for title, (settings, values) in parts.items()
    }
    return {**tables, "Software": dict(run.info.versions)}
