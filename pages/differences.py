"""Who writes more on what, and what goes with an outcome."""

import streamlit as st

from topiclab.language.translate import t
from topiclab.ui.differences.views import show_page

st.title(t("Differences"))
show_page()
