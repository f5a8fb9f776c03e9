"""Read the topics of a run."""

import streamlit as st

from topiclab.language.translate import t
from topiclab.ui.topics.views import show_page

st.title(t("Topics"))
show_page()
