"""People's answers for a random sample, which teach the labels and correct their shares."""

import streamlit as st

from topiclab.language.translate import t
from topiclab.ui.check.views import show_page

st.title(t("Check posts"))
show_page()
