"""Which model, and how many topics."""

import streamlit as st

from topiclab.language.translate import t
from topiclab.ui.compare.views import show_page

st.title(t("Compare"))
show_page()
