"""The posts without a topic: a row for each reason, and for each hidden topic."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
import streamlit as st

from topiclab.features.topics.samples import posts_without_topic
from topiclab.language.translate import t
from topiclab.run import HIDDEN, Run
from topiclab.text.subset import Subset
from topiclab.ui.shell import state, work
from topiclab.ui.topics import editing
from topiclab.ui.topics.open_row import new_row, opener
from topiclab.ui.topics.opened import show_random_posts
from topiclab.workflow.edit_history import EditHistory
from topiclab.workflow.edits import hidden_words


def show_without_topic(run: Run, history: EditHistory) -> None:
    without, hidden = _posts_without_topic(state.run_key(), run), list(_hidden_topics(run))
    if not (without or hidden):
        return
    st.subheader(t("Posts without a topic"), anchor="without-topic")
    with st.container(gap=None):
        for place, (reason, posts) in enumerate(without.items()):
            if reason != HIDDEN:
                _show_row(run, history, f"reason-{place}", t(reason), posts)
        for number, title, posts in hidden:
            _show_row(run, history, f"hidden-{number}", title, posts, number)
    if hidden:
        with st.container(horizontal=True, vertical_alignment="center"):
            editing.offer_to_drop(run, ())
            st.caption(t("Make a new run without the posts of the hidden topics."))
        work.show_progress("fit")


def _hidden_topics(run: Run) -> Iterator[tuple[int, str, np.ndarray]]:
    """The number and the title of each, and a mask of its posts."""
    if not run.topics:
        return
    for number, (_, own) in sorted(run.topics.hidden.items()):
        words = hidden_words(run, number)
        title = t("hidden: {number}. {name}", number=number, name=run.topics.names.get(number) or ", ".join(words))
        yield number, title, np.isin(np.arange(len(run.dataset)), run.corpus.rows[own])


def _show_row(run: Run, history: EditHistory, name: str, title: str, posts: np.ndarray, hidden: int = 0) -> None:
    with new_row(name):
        st.text(title, width="stretch", wrap=False)
        if hidden:
            editing.offer_to_unhide(hidden, history)
        count = int(posts.sum())
        text = t("{count:,} posts, {share:.1%} of all", count=count, share=count / len(Subset.of(run)))
        st.text(text, width="content")
        if run.info.has_text and opener(history.item, name):
            with st.container(key="opened", border=True):
                show_random_posts(run, posts)


@st.cache_resource(max_entries=4, show_spinner=False)
def _posts_without_topic(key: str, _run: Run) -> dict[str, np.ndarray]:
    return posts_without_topic(_run)
