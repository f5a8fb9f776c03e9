"""Name, merge, split, hide and group a run's topics, and translate their words."""

from functools import partial

import streamlit as st

from topiclab.language.translate import t
from topiclab.ui.edit import topics as editing
from topiclab.ui.edit.glossary import glossary_editor
from topiclab.ui.shell import state, work
from topiclab.ui.widgets.common import show_tabs

st.title(t("Edit topics"))
run = state.require_run()
with st.container():
    editing.history(run)
    work.follow_fit()
views = {
    t("Names and themes"): editing.names_and_themes,
    t("Merge, split, hide"): editing.regroup,
    t("Glossary"): glossary_editor,
}
show_tabs({title: partial(view, run) for title, view in views.items()}, "edit_tab")
