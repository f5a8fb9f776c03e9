"""How people felt, when, and about what."""

from functools import partial

import streamlit as st

from topiclab.language.translate import t
from topiclab.ui.emotions import scored as emotion_state
from topiclab.ui.emotions import views as emotion_views
from topiclab.ui.emotions.details import show_summary
from topiclab.ui.emotions.lexicon import show_lexicon
from topiclab.ui.shell import state
from topiclab.ui.widgets.common import show_tabs

st.title(t("Emotions"))
dataset = state.require_dataset()
emotions = emotion_state.emotions(dataset, str(state.dataset_id()))
with st.container():
    show_summary(emotions)

views = {}
if dataset.is_dated:
    views[t("Over time")] = partial(emotion_views.over_time, emotions)
    views[t("Day by day")] = partial(emotion_views.day_by_day, emotions)
views[t("Totals")] = partial(emotion_views.totals, emotions)
views[t("By topic")] = partial(emotion_views.by_topic, emotions)
views[t("By group")] = partial(emotion_views.by_group, emotions)
show_tabs({**views, t("Lexicon"): show_lexicon}, "emotion_tab")
