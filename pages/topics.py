"""Read the topics of a run."""

from functools import partial

import streamlit as st

from topiclab.language.translate import t
from topiclab.ui.data.preload import preload
from topiclab.ui.shell import state
from topiclab.ui.topics import views as topic_views
from topiclab.ui.widgets.common import show_tabs
from topiclab.ui.widgets.stability import show_stability

st.title(t("Topics"))
run = state.require_run()
views = {
    t("All topics"): topic_views.overview,
    t("One topic"): topic_views.one_topic,
    t("Clouds"): topic_views.clouds,
    t("Map"): topic_views.intertopic_map,
    t("Stability"): show_stability,
    t("About this fit"): topic_views.about,
}
show_tabs({title: partial(view, run) for title, view in views.items()}, "topics_tab")
preload()
