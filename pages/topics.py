"""Read the topics of a run, and name, merge, split or hide them."""

import streamlit as st

from topiclab.language.translate import t
from topiclab.ui.topics.views import show_page

st.title(t("Topics"))
show_page()
