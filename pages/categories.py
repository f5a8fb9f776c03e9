"""The shares of the categories that the user has named."""

import streamlit as st

from topiclab.language.translate import t
from topiclab.ui.categories.views import show_page

st.title(t("Your categories"))
show_page()
