"""The report's sections on topics: all of them, their themes, their map, and each one."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from topiclab.charts.section import Exhibit, Section, table_exhibit
from topiclab.charts.shares import commonest
from topiclab.charts.style import Looks
from topiclab.curves.held import Held
from topiclab.features.topics.flags import topic_flags
from topiclab.features.topics.intertopic import MAX_MAP_TOPICS, map_figure, map_table
from topiclab.features.topics.labels import theme_words, topic_cloud, topic_labels
from topiclab.features.topics.samples import in_random_order
from topiclab.features.topics.tables import typical_rows
from topiclab.labels import Labels
from topiclab.language.prose import counted, listed
from topiclab.language.translate import t
from topiclab.periods import Periods
from topiclab.run import Run
from topiclab.text.chinese import HAS_HAN

MOST_CARDS = 60
"""Topics and themes past this many are in the tables, but get no cloud."""
_CLOUD_WORDS, _QUOTES, _QUOTE_LENGTH, _MOST_BARS = 40, 3, 220, 400


def largest_topics(run: Run, most: int) -> list[int]:
    """Their positions, in order of number."""
    return sorted(np.argsort(-run.result.sizes, kind="stable")[:most].tolist())


def overview_section(run: Run, table: pd.DataFrame, labels: Labels, looks: Looks) -> Section:
    """`table` is the run's `topic_table`."""
    flags, shares = topic_flags(run), labels.shares()
    exhibits = [table_exhibit("topics", run.named(table).assign(**shares[["low", "high"]].to_dict("list")))]
    findings = [
        t("The largest of {topics}: {shares}.", topics=counted(len(table), "topic"), shares=commonest(shares, looks))
    ]
    if flagged := [number for number, own in zip(run.numbers, flags, strict=True) if own]:
        findings.append(
            t(
                "These may be copies, one account, a template or a mixture rather than subjects: topic{s} {numbers}.",
                s="s" * (len(flagged) > 1),
                numbers=listed(flagged),
            )
        )
    facts = {"topics": list(table.itertuples()), "flags": flags}
    return Section("topics", t("Topics"), exhibits, "features/topics/overview.html", facts, findings=findings)


def themes_section(run: Run, themes: Labels, looks: Looks) -> Section:
    totals, words, rest = themes.shares(), theme_words(run, themes, _CLOUD_WORDS), themes.names[-1]
    cards, exhibits = totals.fillna(0).to_dict("records"), [table_exhibit("theme_totals", totals)]
    for place, card in enumerate(cards):
        card["topics"] = [
            n for n, own in zip(run.numbers, run.themes, strict=True) if (own or rest) == card["category"]
        ]
        card["cloud"] = f"cloud_theme_{place + 1}"
    clouds = {card["cloud"]: own for card, own in zip(cards[:MOST_CARDS], words, strict=False)}
    findings = [t("The commonest: {shares}.", shares=commonest(totals[totals["category"].isin(run.themes)], looks))]
    return Section(
        "themes", t("Themes"), exhibits, "features/topics/themes.html", {"themes": cards}, (), findings, clouds
    )


def map_section(run: Run) -> Section | None:
    if not 2 <= run.result.n_topics <= MAX_MAP_TOPICS:
        return None
    table = map_table(run)
    caption = t("A circle's area is the topic's share of the words. The nearer two topics, the more alike their words.")
    method = t(
        "The map places topics by classical scaling of their Jensen–Shannon divergences, as LDAvis does "
        "(Sievert & Shirley, 2014)."
    )
    exhibit = Exhibit("map", map_figure(table), table, caption)
    return Section("map", t("Map of the topics"), [exhibit], methods=[method])


def details_section(run: Run, table: pd.DataFrame, periods: Periods | None, hold_mix: bool) -> Section:
    trends = None if periods is None else Held(topic_labels(run), periods, hold_mix).shares()
    shuffled = in_random_order(run.row_labels >= 0)
    quoted: list[tuple[int, str, str]] = []

    def quotes(topic: int, kind: str, rows: np.ndarray) -> list[str]:
        texts = list(map(_opening, run.dataset.texts.iloc[rows]))
        quoted.extend((run.numbers[topic], kind, text) for text in texts)
        return texts

    def card(topic: int) -> dict[str, Any]:
        chosen = {}
        if run.info.has_text:
            chosen = {"typical": typical_rows(run, topic), "random": shuffled[run.row_labels[shuffled] == topic]}
        return {
            **table.iloc[topic],
            "title": run.topic_title(topic),
            "description": run.descriptions[topic],
            "trend": None if trends is None else _trend(trends.iloc[topic :: run.result.n_topics]),
            "quotes": {kind: quotes(topic, kind, rows[:_QUOTES]) for kind, rows in chosen.items()},
        }

    topics = largest_topics(run, MOST_CARDS)
    facts = {"cards": list(map(card, topics))}
    exhibits = [table_exhibit("quoted_posts", pd.DataFrame(quoted, columns=["topic", "kind", "text"]))] * bool(quoted)
    clouds = {f"cloud_topic_{run.numbers[topic]}": topic_cloud(run, topic, _CLOUD_WORDS) for topic in topics}
    return Section("details", t("Each topic"), exhibits, "features/topics/details.html", facts, clouds=clouds)


def _opening(text: str) -> str:
    length = _QUOTE_LENGTH // 2 if HAS_HAN.search(text) else _QUOTE_LENGTH  # Chinese is twice as wide.
    return text[:length] + "…" * (len(text) > length)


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
