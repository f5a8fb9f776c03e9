"""The shares of the user's own categories."""

from __future__ import annotations

import streamlit as st

from topiclab.correction import FEWEST_CHECKS
from topiclab.language.translate import t
from topiclab.ui.categories.code_state import NEW, CodeSubject, chosen_scheme, coded, own_schemes
from topiclab.ui.shares.basis import link_to
from topiclab.ui.shares.views import tabs_of
from topiclab.ui.shell import inputs, state
from topiclab.ui.shell.coverage import show_coverage
from topiclab.ui.widgets.controls import show_tabs


def show_page() -> None:
    subset = show_coverage(state.subset())
    if not (schemes := own_schemes(subset.dataset)):
        st.info(
            t(
                "Sort the posts into categories of your own, such as stance or type of complaint. You name them and "
                "check a few hundred posts; topiclab labels the rest, and shows their shares here."
            )
        )
        link_to("check", NEW, t("Name your categories"))
        return
    titles = {item: scheme.name for item, scheme in schemes.items()}
    scheme = schemes[inputs.select(t("Categories"), titles, chosen_scheme("categories"), width=360)]
    result = coded(subset, scheme)
    answered = result.labels.evidence.examples if result.labels.evidence else 0
    if result.labels.is_corrected or answered >= FEWEST_CHECKS:
        show_tabs(tabs_of(CodeSubject(result)), "code_tab")
    else:
        facts = {"fewest": FEWEST_CHECKS, "count": answered}
        st.info(t("Shares are shown from {fewest} checks on. There are {count:,} so far.", **facts))
        link_to("check", scheme.id)
