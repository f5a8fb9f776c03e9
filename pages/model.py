"""Pick a model, tune it and fit it; and the saved runs."""

import streamlit as st

from topiclab.language.translate import t
from topiclab.ui.model.views import show_page

st.title(t("Model"))
show_page()
