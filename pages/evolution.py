"""How topics change: in a sliding window, or with each period fitted on its own."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from topiclab.features.evolution.tables import has_windows
from topiclab.language.translate import t
from topiclab.ui.evolution import views as evolution_views
from topiclab.ui.evolution.dictionary_builder import dictionary_builder
from topiclab.ui.evolution.period_fits import period_fits
from topiclab.ui.shell import state, work
from topiclab.ui.widgets.common import show_tabs
from topiclab.workflow.edits import unregrouped

st.title(t("Evolution"))
work.follow_job("fit")
run = state.require_run() if state.run_id() else None
if run and run.edits:
    st.caption(t("Windows follow the topics as they were fitted: merged, split and hidden ones appear as they were."))
    run = unregrouped(run)

views: dict[str, Callable[[], None]] = {t("Sliding windows"): evolution_views.first_fit}
if run and has_windows(run.result):
    views = {
        t("Sentiment"): partial(evolution_views.sentiment, run),
        t("One topic"): partial(evolution_views.one_topic, run),
        t("New topics"): partial(evolution_views.new_topics, run),
        t("Three models"): partial(evolution_views.side_by_side, run),
        t("Domain dictionary"): partial(dictionary_builder, run),
    }
show_tabs({**views, t("Each period on its own"): period_fits}, "evolution_tab")
