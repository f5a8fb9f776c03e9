"""A table of values by place and date, on the user's own map."""

import streamlit as st

from topiclab.language.translate import t
from topiclab.ui.places.views import show_page

st.title(t("Places"))
show_page()
