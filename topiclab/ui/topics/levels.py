"""The control that moves between broad and fine topics, with the tree and the themes that it proposes."""

from __future__ import annotations

import streamlit as st

from topiclab.features.topics.tree import level_edit, level_of, tree_of
from topiclab.features.topics.tree_chart import tree_figure, tree_table
from topiclab.features.topics.tree_themes import theme_counts
from topiclab.language.translate import t
from topiclab.run import Run
from topiclab.ui.shell import inputs
from topiclab.ui.shell.browser import is_phone
from topiclab.ui.shell.inputs import Slot, kept
from topiclab.ui.topics.editing import history_of
from topiclab.ui.widgets.charts import show_chart
from topiclab.workflow.edit_history import EditHistory
from topiclab.workflow.edits import themes_edit


def show_levels(run: Run) -> None:
    with st.spinner(t("Working out the levels…")):
        levels = range(min(2, run.info.topics), len(tree_of(run)) + 2)
    if len(levels) < 2:
        return
    history = history_of(run)
    titles = {level: str(level) for level in sorted({*levels, level_of(run)})}
    titles[run.info.topics] = t("{count} (as fitted)", count=run.info.topics)
    slot = Slot(f"level.{history.item}", level_of(run), lambda level: history.add(level_edit(run, level)))
    meaning = t(
        "Fewer topics join the fitted ones, and more divide them, with no new fit. Every page and export follows. "
        "Your names, themes, merges and splits are there when you come back, and hidden posts stay hidden."
    )
    with st.container(key="level", horizontal=True, vertical_alignment="center", gap="medium"):
        inputs.slider(t("Level: from a few broad topics to many fine ones"), titles, slot, help=meaning)
        is_open = inputs.toggle(t("Tree and themes"), kept("tree_is_open"))
    if is_open:
        with st.container(border=True):
            _propose_themes(run, history)
            _tree(run)


def _propose_themes(run: Run, history: EditHistory) -> None:
    if not (counts := theme_counts(run)):
        return
    slot = kept(f"themes.{history.item}", max(round(run.result.n_topics**0.5), 2))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        themes = inputs.select(t("Number of themes"), counts, slot, width=150)
        if st.button(t("Propose themes")):
            history.add(themes_edit(run, themes))
            st.rerun()
        st.caption(t("Each topic gets its branch of the tree as its theme. Themes that you typed stay."))


def _tree(run: Run) -> None:
    how_to_read = t("Follow a topic to the left to see what it joins at broader levels. Point at a fork for its words.")
    show_chart(tree_figure(run, narrow=is_phone()), "topic_tree", how_to_read, tree_table(run))
