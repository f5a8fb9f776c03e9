"""How topics change: in a sliding window, or with each period fitted on its own."""

import streamlit as st

from topiclab.language.translate import t
from topiclab.ui.evolution.views import show_page

st.title(t("Evolution"))
show_page()
