"""Name, merge, split, hide and group a run's topics, and translate their words."""

import streamlit as st

from topiclab.language.translate import t
from topiclab.ui.edit.views import show_page

st.title(t("Edit topics"))
show_page()
