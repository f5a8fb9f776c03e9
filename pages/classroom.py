"""The teacher's page: the class's address, what is shared, the queue, and starting afresh."""

import streamlit as st

from topiclab.language.translate import t
from topiclab.ui.classroom.views import show_page

st.title(t("Classroom"))
show_page()
