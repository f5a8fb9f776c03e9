"""What an open row shows: a topic's words, and its posts."""

from __future__ import annotations

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from topiclab.charts.plots import word_bars
from topiclab.features.topics.labels import topic_cloud, topic_color
from topiclab.features.topics.samples import in_random_order
from topiclab.features.topics.tables import typical_rows
from topiclab.language.translate import t
from topiclab.result import RANKED_WORDS
from topiclab.run import Run
from topiclab.ui.shell.plain import show_posts
from topiclab.ui.shell.tab import this_tab
from topiclab.ui.topics.editing import regroup
from topiclab.ui.widgets.charts import show_chart, show_cloud
from topiclab.ui.widgets.controls import page_of
from topiclab.workflow.edit_history import EditHistory

_POSTS_AT_ONCE = 5
_BARS = 15


def show_topic(run: Run, topic: int, history: EditHistory) -> None:
    if description := run.descriptions[topic]:
        st.text(description)
    cloud, bars = st.columns(2, gap="medium")
    with cloud:
        show_cloud(topic_cloud(run, topic, RANKED_WORDS))
    with bars:
        ranked = run.topic_words(topic, _BARS)
        show_chart(
            word_bars(ranked, topic_color(run, topic)).update_layout(height=320),
            "topic_words",
            t("The longer the bar, the more the word marks this topic."),
            pd.DataFrame({"word": ranked.keys(), "weight": ranked.values()}),
        )
    if run.info.has_text:
        random, typical = st.columns(2, gap="medium")
        with random:
            show_random_posts(run, run.row_labels == topic)
        with typical:
            _show_typical_posts(run, topic)
    regroup(run, topic, history)


def show_random_posts(run: Run, among: np.ndarray) -> None:
    """Each draw goes on through one shuffle, so that no post comes twice before all have come."""
    rows = in_random_order(among)
    starts, draw = range(0, max(len(rows), 1), _POSTS_AT_ONCE), this_tab().on_page.get("drawn_posts", 0)
    with _posts_heading(t("Random posts")):
        st.button(
            t("Draw others"),
            icon=":material/casino:",
            type="tertiary",
            disabled=len(starts) == 1,
            on_click=this_tab().on_page.update,
            kwargs={"drawn_posts": draw + 1},
        )
    st.caption(t("Drawn from all {posts:,} posts, copies included.", posts=len(rows)))
    with st.container(key="posts-random", gap="xsmall"):
        show_posts(run.dataset.texts.iloc[rows[starts[draw % len(starts)] :][:_POSTS_AT_ONCE]])


def _show_typical_posts(run: Run, topic: int) -> None:
    rows = typical_rows(run, topic)
    with _posts_heading(t("Typical posts")):
        chosen = rows[page_of(len(rows), _POSTS_AT_ONCE, f"typical.{run.numbers[topic]}", max_visible_pages=1)]
    st.caption(t("The most typical of its {posts:,} distinct posts come first.", posts=len(rows)))
    with st.container(key="posts-typical", gap="xsmall"):
        show_posts(run.dataset.texts.iloc[chosen])


def _posts_heading(title: str) -> DeltaGenerator:
    line = st.container(horizontal=True, vertical_alignment="center", height=44, border=False)
    line.subheader(title, anchor=False)
    return line
