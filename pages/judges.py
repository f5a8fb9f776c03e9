"""Have people judge topics and emotions."""

from functools import partial

import streamlit as st

from topiclab.language.translate import t
from topiclab.ui.judges import links as judge_links
from topiclab.ui.judges import results as judge_results
from topiclab.ui.judges import studies as judge_studies
from topiclab.ui.shell.visitor import is_owner
from topiclab.ui.widgets.common import show_tabs

st.title(t("Judges"))
if not is_owner():
    st.info(t("In a classroom the teacher runs the judging, and gives each judge a link or a QR code."))
    st.stop()

study = judge_studies.pick_study()
if study is None:
    judge_studies.new_study()
else:
    views = {
        t("Invite"): judge_links.invite,
        t("Spreadsheet forms"): judge_links.spreadsheets,
        t("Results"): judge_results.results,
    }
    show_tabs({title: partial(view, study) for title, view in views.items()}, "judges_tab")
