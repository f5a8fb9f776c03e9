"""How people felt, when, and about what."""

import streamlit as st

from topiclab.language.translate import t
from topiclab.ui.emotions.views import show_page

st.title(t("Emotions"))
show_page()
