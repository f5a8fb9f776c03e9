"""The report's sections on topics: all of them, their themes, their map, and each one."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from topiclab.charts.section import Exhibit, Section, table_exhibit
from topiclab.charts.shares import pooled_note, shares_over_time
from topiclab.charts.style import Look, color
from topiclab.curves.held import Held
from topiclab.features.topics.flags import topic_flags
from topiclab.features.topics.intertopic import MAX_MAP_TOPICS, map_figure, map_table
from topiclab.features.topics.labels import theme_labels, theme_words, topic_labels
from topiclab.features.topics.tables import typical_rows
from topiclab.periods import Periods
from topiclab.run import Run

MOST_CARDS = 60
"""Topics and themes past this many are in the tables, but get no cloud."""
_CLOUD_WORDS, _QUOTES, _QUOTE_LENGTH, _THEME_LINES, _MOST_BARS = 40, 3, 200, 10, 400


def largest_topics(run: Run, most: int) -> list[int]:
    """Their positions, in order of number."""
    return sorted(np.argsort(-run.result.sizes, kind="stable")[:most].tolist())


def overview_section(run: Run, table: pd.DataFrame) -> Section:
    """`table` is the run's `topic_table`."""
    facts = {"topics": list(table.itertuples()), "flags": topic_flags(run)}
    return Section("topics", "Topics", [table_exhibit("topics", table)], "features/topics/overview.html", facts)


def themes_section(run: Run, periods: Periods | None) -> Section | None:
    if not any(run.themes):
        return None
    rest, exhibits = "Other topics", []
    themes = theme_labels(run, rest)
    cards, words = themes.shares().fillna(0).to_dict("records"), theme_words(run, themes, _CLOUD_WORDS)
    for place, card in enumerate(cards):
        card["topics"] = [
            n for n, own in zip(run.numbers, run.themes, strict=True) if (own or rest) == card["category"]
        ]
        card["cloud"] = f"cloud_theme_{place + 1}"
    if periods is not None:
        table = Held(themes, periods).shares()
        looks = {name: Look(name, color(place)) for place, name in enumerate(themes.names[:_THEME_LINES])}
        caption = f"The largest themes' shares of each period's posts, with 95% intervals. {pooled_note(table)}"
        exhibits.append(Exhibit("themes", shares_over_time(table, looks), table, caption))
    clouds = {card["cloud"]: own for card, own in zip(cards[:MOST_CARDS], words, strict=False)}
    return Section("themes", "Themes", exhibits, "features/topics/themes.html", {"themes": cards}, clouds=clouds)


def map_section(run: Run) -> Section | None:
    if not 2 <= run.result.n_topics <= MAX_MAP_TOPICS:
        return None
    table = map_table(run)
    caption = "A circle's area is the topic's share of the words. The nearer two topics, the more alike their words."
    method = (
        "The map places topics by classical scaling of their Jensen–Shannon divergences, as LDAvis does "
        "(Sievert & Shirley, 2014)."
    )
    exhibit = Exhibit("map", map_figure(table), table, caption, has_intervals=False)
    return Section("map", "Map of the topics", [exhibit], methods=[method])


def details_section(run: Run, table: pd.DataFrame, periods: Periods | None) -> Section:
    trends = None if periods is None else Held(topic_labels(run), periods).shares()

    def card(topic: int) -> dict[str, Any]:
        texts = run.dataset.texts.iloc[typical_rows(run, topic)[:_QUOTES]] if run.info.has_text else []
        return {
            **table.iloc[topic],
            "title": run.topic_title(topic),
            "words": run.topic_words(topic, _CLOUD_WORDS),
            "trend": None if trends is None else _trend(trends.iloc[topic :: run.result.n_topics]),
            "quotes": [text[:_QUOTE_LENGTH] + "…" * (len(text) > _QUOTE_LENGTH) for text in texts],
        }

    cards = [card(topic) for topic in largest_topics(run, MOST_CARDS)]
    clouds = {f"cloud_topic_{card['topic']}": card["words"] for card in cards}
    return Section("details", "Each topic", (), "features/topics/details.html", {"cards": cards}, clouds=clouds)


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
