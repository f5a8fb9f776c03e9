"""Taking checks, or a classifier's labels, from a column of the user's file."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import streamlit as st

from topiclab.dataset import Dataset
from topiclab.features.coding.checks import COLUMN
from topiclab.language.translate import t
from topiclab.text.subset import Subset
from topiclab.ui.shell import inputs, state
from topiclab.ui.shell.inputs import kept_in
from topiclab.ui.shell.plain import show_errors
from topiclab.ui.shell.visitor import workspace
from topiclab.workflow import coding
from topiclab.workflow.coding import EMOTION_SCHEME, Scheme
from topiclab.workflow.emotions import choose_column, chosen_column


def label_columns(posts: Dataset) -> list[str]:
    return [name for name in posts.table if name not in (posts.text_column, posts.time_column)]


def show_columns(subset: Subset, scheme: Scheme) -> None:
    own, posts = workspace(), subset.dataset
    for answers in coding.checks_of(own, posts, scheme).given:
        if answers.source == COLUMN:
            said = t("The column '{column}' gives {count:,} checks.", column=answers.name, count=len(answers.rows))
            _show_in_use(said, partial(coding.remove_answers, own, posts, scheme, answers))
    if scheme == EMOTION_SCHEME and (column := chosen_column(own, posts)):
        said = t("The labels come from the column '{column}'.", column=column)
        _show_in_use(said, partial(choose_column, own, posts, None))
    if not (columns := label_columns(posts)):
        st.info(t("The file has no column that could hold labels. Add one, and load the file again."))
        return
    slot = partial(kept_in, f"check.{state.dataset_id()}.column")
    column = inputs.select(t("Column"), columns, slot("name"), width=360)
    people, classifier = st.columns(2)
    with people.container(border=True, height="stretch"):
        st.write(t("**People's answers** for a random sample of the posts, and empty elsewhere."))
        why = t("Then the first rows are a random sample too.")
        is_shuffled = inputs.checkbox(t("The file's rows are in random order"), slot("shuffled"), help=why)
        _offer(t("Use as checks"), partial(coding.add_column, own, posts, scheme, column, is_shuffled))
    if scheme == EMOTION_SCHEME:
        with classifier.container(border=True, height="stretch"):
            st.write(t("**Your own classifier's** emotion or polarity for every post. Every view will show it."))
            _offer(t("Use as labels"), partial(choose_column, own, posts, column))


def _offer(label: str, action: Callable[[], object], key: str | None = None) -> None:
    if st.button(label, key):
        with show_errors():
            action()
            st.rerun()


def _show_in_use(said: str, stop: Callable[[], object]) -> None:
    with st.container(horizontal=True, vertical_alignment="center", border=True):
        st.text(said, width="stretch")
        _offer(t("Stop using it"), stop, said)
