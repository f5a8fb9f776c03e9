"""Choosing what to check, and the parts of the page."""

from __future__ import annotations

import streamlit as st

from topiclab.language.translate import t
from topiclab.ui.categories.code_state import NEW, chosen_scheme, own_schemes
from topiclab.ui.check.columns import show_columns
from topiclab.ui.check.dealing import show_deck
from topiclab.ui.check.results import show_results
from topiclab.ui.check.schemes import edit_scheme, new_scheme
from topiclab.ui.shell import inputs, state
from topiclab.ui.shell.coverage import show_coverage
from topiclab.ui.widgets.controls import show_tabs
from topiclab.workflow.coding import EMOTION_SCHEME


def show_page() -> None:
    subset, slot = show_coverage(state.subset()), chosen_scheme("check")
    own = own_schemes(subset.dataset)
    titles = {EMOTION_SCHEME.id: t("Emotions"), **{item: scheme.name for item, scheme in own.items()}}
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        titles[NEW] = t("New categories…")
        chosen = inputs.select(t("Categories"), titles, slot, width=360, label_visibility="collapsed")
        if chosen != NEW and st.button(t("New categories"), icon=":material/add:", type="tertiary"):
            slot.save(NEW)
            st.rerun()
    if chosen == NEW:
        new_scheme(subset.dataset, slot)
        return
    scheme = own.get(chosen, EMOTION_SCHEME)
    # First, so that checking can begin while the rest is worked out.
    show_deck(subset, scheme)
    views = {t("What the checks show"): show_results, t("Columns of your file"): show_columns}
    show_tabs(views | ({t("Change the categories"): edit_scheme} if chosen in own else {}), "check_tab", subset, scheme)
