"""Fits the demos as their buttons do, and saves the findings that Home shows to a newcomer."""

from __future__ import annotations

import topiclab
from topiclab.features.topics.labels import topic_labels, topic_looks
from topiclab.features.trends.result import Trends
from topiclab.periods import suitable_period
from topiclab.text.subset import Subset
from topiclab.ui.home.cards import Card, as_json, example_file
from topiclab.ui.home.findings import changes_card, emotions_card, topics_card
from topiclab.workflow.demo import demo_dataset
from topiclab.workflow.labelled import labels_of

DEMOS = "english", "chinese"


def demo_cards(demo: str) -> dict[str, Card]:
    run = topiclab.fit(demo_dataset(demo))
    subset = Subset.of(run)
    trends = Trends(topic_labels(run), subset, subset.periods(suitable_period(subset.times)), corpus=run.corpus)
    return {
        "topics": topics_card(run),
        "over_time": changes_card(trends, topic_looks(run, range(run.result.n_topics))),
        "emotions": emotions_card(labels_of(run, "emotion")),
    }


if __name__ == "__main__":
    for demo in DEMOS:
        example_file(demo).write_text(as_json(demo_cards(demo)) + "\n", encoding="utf-8")
