"""The first page: what topiclab finds, and a demo in one click."""

import streamlit as st

from topiclab.ui.home.views import show_page

st.title("topiclab")
show_page()
