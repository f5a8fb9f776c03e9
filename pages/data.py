"""Load posts, and see how they become words."""

import streamlit as st

from topiclab.language.translate import t
from topiclab.ui.data.views import show_page

st.title(t("Data"))
show_page()
