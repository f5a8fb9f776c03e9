"""A run's main findings as cards. Each number is the one that its own page shows."""

from __future__ import annotations

import numpy as np

from topiclab.charts.sparkline import drawn_periods, sparklines
from topiclab.charts.style import Looks
from topiclab.features.emotions.charts import COLORS
from topiclab.features.topics.flags import topic_flags
from topiclab.features.topics.labels import topic_color
from topiclab.features.trends.result import Trends
from topiclab.features.trends.wording import headline
from topiclab.labels import Labels
from topiclab.language.message import Message
from topiclab.run import Run
from topiclab.text.lexicon import NO_EMOTION
from topiclab.ui.home.cards import Card, Line

_SHARES, _CHANGES = 5, 2
_CURVE = 280, 40


def topics_card(run: Run) -> Card:
    sizes = run.result.sizes
    largest = np.argsort(-sizes, kind="stable")[:_SHARES].tolist()
    flags, lines = topic_flags(run, largest), []
    for topic in largest:
        share, flag = float(sizes[topic] / max(sizes.sum(), 1)), next((flag.title for flag in flags[topic]), "")
        lines.append(Line(run.topic_name(topic), topic_color(run, topic), share, remark=flag))
    note = Message("The largest of {topics:,} topics, as shares of the {posts:,} posts that have a topic.")
    return Card(lines, [note.format(topics=len(sizes), posts=sizes.sum())])


def changes_card(trends: Trends, looks: Looks) -> Card:
    found, shares = trends.findings.head(_CHANGES), drawn_periods(trends.shares)
    inks = {name: looks[name].color for name in found["category"]}
    curves = sparklines(shares, inks, _CURVE) if len(shares) > len(looks) else {}
    lines = [
        Line(name, ink, curve=curves.get(name, ""), remark=sentence)
        for (name, ink), sentence in zip(inks.items(), found["sentence"], strict=True)
    ]
    signs = Message("Signs that the gathering of the posts changed: {count:,}").format(count=len(trends.breaks))
    return Card(lines, [headline(trends.changes), *trends.notes], [signs] if len(trends.breaks) else [])


def emotions_card(labels: Labels) -> Card:
    shares, evidence = labels.shares(), labels.evidence
    assert evidence is not None
    felt = shares[(shares["category"] != NO_EMOTION) & (shares["share"] > 0)].nlargest(_SHARES, "share")
    lines = [Line(Message(row.category), COLORS[row.category], float(row.share)) for row in felt.itertuples()]
    notes = [Message("The commonest emotions in {posts:,} posts.").format(posts=shares["total"].iloc[0])]
    if not evidence.corrects:
        return Card(lines, [*notes, *evidence.notes], [Message("Unchecked")])
    checks = Message("Corrected by {count:,} random checks.").format(count=len(evidence.sample))
    return Card(lines, [*notes, checks, *evidence.notes])
