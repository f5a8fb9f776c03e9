"""Download a run's table, report or bundle, or open someone else's bundle."""

import streamlit as st

from topiclab.language.translate import t
from topiclab.ui.export.views import show_page

st.title(t("Export"))
show_page()
