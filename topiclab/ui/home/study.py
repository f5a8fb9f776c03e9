"""The main findings of the tab's run, under the choices of the pages that show them in full."""

from __future__ import annotations

import streamlit as st

from topiclab.features.topics.labels import topic_labels, topic_looks
from topiclab.features.trends.result import Trends
from topiclab.language.message import Message
from topiclab.language.translate import t
from topiclab.run import Run
from topiclab.text.subset import Subset
from topiclab.ui.data.preload import is_cheap
from topiclab.ui.emotions.emotion_state import emotions_of_run
from topiclab.ui.home.cards import Card, card_places, show_card
from topiclab.ui.home.findings import changes_card, emotions_card, topics_card
from topiclab.ui.over_time.changes import remembered
from topiclab.ui.shell import state
from topiclab.ui.shell.coverage import show_coverage
from topiclab.ui.shell.frame import page
from topiclab.ui.shell.plain import show_errors
from topiclab.ui.shell.visitor import workspace
from topiclab.ui.widgets.controls import chosen_periods, holding


def show_study(item: str) -> None:
    st.subheader(t("What your posts show"), anchor=False)
    rows = sum(workspace().runs()[item].rows.values())
    if not (is_cheap(rows) or st.button(t("Show the main findings"))):
        return
    run = state.run(item)
    assert run is not None
    show_coverage(Subset.of(run))
    cards = {
        "topics": lambda: _topics(state.run_key(item), run),
        "over_time": lambda: _changes(item, run),
        "emotions": lambda: _emotions(run),
    }
    for name, place in card_places().items():
        with place, show_errors():
            show_card(cards[name]())
            st.space("stretch")
            st.page_link(page(name))


@st.cache_resource(max_entries=8, show_spinner=False)
def _topics(key: str, _run: Run) -> Card:
    return topics_card(_run)


def _changes(item: str, run: Run) -> Card:
    if (subset := Subset.of(run)).is_dated:
        periods, corpus = chosen_periods(subset, f"trend_period.{item}"), run.fitted.corpus
        trends = remembered(Trends(topic_labels(run), subset, periods, holding(item).value, corpus, run.glossary))
        if trends.has_changes:
            return changes_card(trends, topic_looks(run, range(run.result.n_topics)))
    return Card(notes=[Message("Changes need posts of two dates or more.")])


def _emotions(run: Run) -> Card:
    if not run.info.has_text:
        return Card(notes=[Message("This run came in a bundle without the posts' text, which this view needs.")])
    return emotions_card(emotions_of_run(run).labels)
