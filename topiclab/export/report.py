"""One HTML file that tells a study's results and methods, and asks nothing of any network."""

from __future__ import annotations

import base64
import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from markupsafe import Markup

from topiclab.charts import shares as share_charts
from topiclab.charts.clouds import cloud_svg
from topiclab.charts.font import PRINT_FAMILY, font_face
from topiclab.charts.plotly_script import plotly_script
from topiclab.charts.style import color
from topiclab.export.figures import on_paper
from topiclab.export.methods import date_span, methods_of
from topiclab.export.pages import render, script
from topiclab.export.references import cited_in
from topiclab.export.tables import csv_bytes
from topiclab.features.emotions import charts as emotion_charts
from topiclab.features.emotions import tables as emotion_tables
from topiclab.features.emotions.scoring import LABELS, EmotionScores
from topiclab.features.judging.section import Judged
from topiclab.features.topics.intertopic import MAX_MAP_TOPICS
from topiclab.features.topics.map_figure import map_figure, map_table
from topiclab.features.topics.tables import topic_table, typical_rows
from topiclab.features.topics.themes import theme_labels, theme_words
from topiclab.labels import share_table, shares_by_group, shares_by_period
from topiclab.models import make_model
from topiclab.periods import Periods
from topiclab.run import Run
from topiclab.text import Preparation
from topiclab.text.lexicon import EMOTIONS

MOST_CARDS = 60
"""Topics and themes past this many are in the tables, but get no cloud."""
_LINES, _GROUPS, _QUOTES, _QUOTE_LENGTH = 6, 16, 3, 200
_MOST_BARS = 400
_NO_THEME = "Other topics"
_INTERVALS = "with 95% intervals"


@dataclass(frozen=True)
class Felt:
    """The emotions of a run's posts, and what they were read with."""

    scores: EmotionScores
    lexicon: str
    """As a sentence names it."""
    muted: Sequence[str]
    reposted_text: bool


def report_html(run: Run, periods: Periods | None, felt: Felt | None, studies: Sequence[Judged], title: str) -> str:
    figures = dict(_figures(run, periods, felt))
    methods = [*methods_of(run), " ".join(_view_methods(figures, felt)), *(study.methods for study in studies)]
    topics = topic_table(run)
    drawn = {name: {"figure": on_paper(figure), "csv": _csv(table)} for name, (figure, table, _) in figures.items()}
    body = render(
        "report_body.html",
        run=run,
        title=title,
        info=run.info,
        today=date.today(),
        dates=date_span(run.dataset.times),
        topics=list(topics.itertuples()),
        cards=list(_cards(run, topics, figures["trends"][1] if "trends" in figures else None)),
        themes=list(_themes(run)),
        captions={name: caption for name, (_, _, caption) in figures.items()},
        feelings=_feelings(run, felt) if felt else None,
        studies=studies,
        methods=[paragraph for paragraph in methods if paragraph],
        references=cited_in(" ".join(methods)),
        hidden=int(run.topics.hidden_posts.sum()) if run.topics else 0,
        settings=_settings(run),
        masked=run.info.is_masked,
        has_text=run.info.has_text,
        color=color,
    )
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


def _csv(table: pd.DataFrame) -> str:
    days = {column: table[column].dt.strftime("%Y-%m-%d") for column in table.select_dtypes("datetime")}
    return csv_bytes(table.assign(**days)).decode()


def _cards(run: Run, table: pd.DataFrame, trends: pd.DataFrame | None) -> Iterator[dict[str, Any]]:
    for topic in sorted(np.argsort(-run.result.sizes, kind="stable")[:MOST_CARDS].tolist()):
        texts = run.dataset.texts.iloc[typical_rows(run, topic)[:_QUOTES]] if run.info.has_text else []
        yield {
            **table.iloc[topic],
            "title": run.topic_name(topic).partition(". ")[2],
            "cloud": _cloud(run.topic_words(topic, 40)),
            "trend": None if trends is None else _trend(trends.iloc[topic :: run.result.n_topics]),
            "quotes": [text[:_QUOTE_LENGTH] + "…" * (len(text) > _QUOTE_LENGTH) for text in texts],
        }


def _trend(shares: pd.DataFrame) -> dict[str, Any] | None:
    """A topic's shares as the path of a small bar chart, a unit wide for each period and a unit high."""
    if not 1 < len(shares) <= _MOST_BARS or not (highest := shares["share"].max()) > 0:
        return None
    heights = enumerate(shares["share"].fillna(0) / highest)
    return {
        "path": "".join(f"M{place + 0.1:.1f} 1v{-height:.2f}h.8V1z" for place, height in heights),
        "periods": len(shares),
        "first": f"{shares['start'].iloc[0]:%Y-%m-%d}",
        "last": f"{shares['end'].iloc[-1]:%Y-%m-%d}",
        "highest": highest,
    }


def _cloud(weights: dict[str, float]) -> Markup:
    return Markup(cloud_svg(weights, width=320, height=200, with_font=False))


def _themes(run: Run) -> Iterator[dict[str, Any]]:
    if not any(run.themes):
        return
    names, of_row = theme_labels(run, _NO_THEME)
    sizes = np.bincount(of_row[of_row >= 0], minlength=len(names))
    for place, (name, words) in enumerate(zip(names, theme_words(run, len(names), of_row, 40), strict=True)):
        yield {
            "name": name,
            "posts": sizes[place],
            "share": sizes[place] / max(sizes.sum(), 1),
            "topics": [n for n, theme in zip(run.numbers, run.themes, strict=True) if (theme or _NO_THEME) == name],
            "cloud": _cloud(words) if place < MOST_CARDS else "",
        }


def _figures(
    run: Run, periods: Periods | None, felt: Felt | None
) -> Iterator[tuple[str, tuple[go.Figure, pd.DataFrame, str]]]:
    """Each figure's name, with the figure, its data and its caption."""
    if 2 <= run.result.n_topics <= MAX_MAP_TOPICS:
        table = map_table(run)
        caption = (
            "A circle's area is the topic's share of the words. The nearer two topics, the more alike their words."
        )
        yield "map", (map_figure(table), table, caption)
    largest = sorted(np.argsort(-run.result.sizes, kind="stable")[:_LINES].tolist())
    colors = {run.topic_name(topic): color(run.numbers[topic] - 1) for topic in largest}
    bars = "Grey bars count all posts; hatching and open dots mark a period that the posts cover only in part."
    if periods is not None:
        table = shares_by_period(periods, run.topic_names, run.row_labels)
        caption = f"The largest topics' shares of each period's posts that have a topic, {_INTERVALS}. {bars}"
        yield "trends", (share_charts.shares_over_time(table, colors), table, caption)
        if any(run.themes):
            names, of_row = theme_labels(run, _NO_THEME)
            table = shares_by_period(periods, names, of_row)
            figure = share_charts.shares_over_time(table, {name: color(n) for n, name in enumerate(names[:10])})
            yield "themes", (figure, table, f"The largest themes' shares of each period's posts, {_INTERVALS}.")
    if (groups := run.dataset.groups) is not None and groups[groups != ""].nunique() > 1:
        table = shares_by_group(groups, run.topic_names, run.row_labels, _GROUPS)
        figure = share_charts.shares_by_group(table, dict(list(colors.items())[:3]))
        caption = f"Large topics' shares of the posts of each group (the {_GROUPS} largest at most), {_INTERVALS}."
        yield "groups", (figure, table, caption)
    if felt:
        totals = emotion_tables.totals(felt.scores)
        table = totals[totals["category"].isin(LABELS)]
        yield "emotions", (emotion_charts.total_bars(table), table, f"Each emotion's share of all posts, {_INTERVALS}.")
        if periods is not None:
            table = emotion_tables.shares_in(periods.table, periods.of_post, felt.scores)
            figure = share_charts.shares_over_time(*emotion_charts.titled(table, EMOTIONS))
            yield "emotion_trends", (figure, table, f"Each emotion's share of each period's posts, {_INTERVALS}.")


def _feelings(run: Run, felt: Felt) -> dict[str, Any]:
    """The emotions' shares within each topic, and the words behind each emotion."""
    bins = pd.DataFrame({"topic": run.numbers})
    shares = share_table(bins, run.row_labels, LABELS, felt.scores.labels)["share"].to_numpy().reshape(-1, len(LABELS))
    words = emotion_tables.words_behind(felt.scores, limit=6)
    return {
        "labels": LABELS,
        "colors": emotion_charts.COLORS,
        "by_topic": list(zip(run.topic_names, shares.tolist(), strict=True)),
        "words": {emotion: list(rows.itertuples()) for emotion, rows in words.groupby("emotion", sort=False)},
    }


def _view_methods(figures: dict[str, Any], felt: Felt | None) -> Iterator[str]:
    if "map" in figures:
        yield (
            "The map places topics by classical scaling of their Jensen–Shannon divergences, as LDAvis does "
            "(Sievert & Shirley, 2014)."
        )
    if felt:
        yield (
            "Each post was given the one of seven emotions (the classes of Xu et al., 2008) whose words have the "
            f"greatest summed intensity in {felt.lexicon}, allowing for negation and degree words, or none. Text "
            f"passed on in a repost was {'read too' if felt.reposted_text else 'not read'}."
        )
        if felt.muted:
            yield f"These words of the lexicon were muted: {', '.join(felt.muted)}."
    if figures.keys() - {"map"}:
        yield "Shares have 95% score intervals (Wilson, 1927), which treat posts, also duplicates, as independent."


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
