"""Give new posts the topics of a saved run."""

import streamlit as st

from topiclab.language.translate import t
from topiclab.ui.label.views import show_page

st.title(t("Label new posts"))
show_page()
