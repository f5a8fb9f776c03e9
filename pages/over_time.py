"""Topics and words from period to period."""

from functools import partial

import streamlit as st

from topiclab.language.translate import t
from topiclab.ui.over_time import views as time_views
from topiclab.ui.shell import state
from topiclab.ui.widgets.common import show_tabs
from topiclab.workflow.edits import through_glossary

st.title(t("Over time"))
run = state.require_run() if state.run_id() else None
dataset, corpus = (
    (run.dataset, run.corpus) if run else (state.require_dataset(), through_glossary(state.corpus(), state.glossary()))
)

views = {}
if not dataset.is_dated:
    st.info(
        t("These posts have no dates. If the file has them, choose its time column on the Data page and fit again.")
    )
else:
    if run:
        views[t("Topic shares")] = partial(time_views.topic_trends, run)
    views[t("Clouds by period")] = partial(time_views.period_clouds, dataset, corpus)
views[t("Cloud of all posts")] = partial(time_views.whole_cloud, corpus)
if run and any(run.themes):
    views[t("Themes")] = partial(time_views.themes, run)
if run:
    views[t("Topics by group")] = partial(time_views.topics_by_group, run)
show_tabs(views, "time_tab")
