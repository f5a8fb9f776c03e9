"""Download a run's table, report or bundle, or open someone else's bundle."""

from functools import partial

import streamlit as st

from topiclab.language.translate import t
from topiclab.ui.export import downloads as sharing
from topiclab.ui.shell import state
from topiclab.ui.widgets.common import show_tabs

st.title(t("Export"))
if st.query_params.pop("open", None):
    st.session_state["export_tab"] = t("Open a bundle")
if state.run_id() is None:
    with st.expander(t("Open a bundle"), expanded=True):
        sharing.open_bundle()
run = state.require_run()
show_tabs(
    {
        t("Labelled posts"): partial(sharing.labelled_posts, run),
        t("Report"): partial(sharing.report, run),
        t("Bundle"): partial(sharing.make_bundle, run),
        t("Open a bundle"): sharing.open_bundle,
    },
    "export_tab",
)
