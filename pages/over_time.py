"""Topics and words from period to period."""

import streamlit as st

from topiclab.language.translate import t
from topiclab.ui.over_time.views import show_page

st.title(t("Over time"))
show_page()
