"""Have people judge topics and emotions."""

import streamlit as st

from topiclab.language.translate import t
from topiclab.ui.judges.views import show_page

st.title(t("Judges"))
show_page()
