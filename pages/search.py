"""Find posts by word, topic, period, group and emotion."""

import streamlit as st

from topiclab.language.translate import t
from topiclab.ui.search.views import show_page

st.title(t("Search posts"))
show_page()
