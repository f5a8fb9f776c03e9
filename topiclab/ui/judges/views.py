"""Choosing, making and deleting studies on the Judges page."""

from __future__ import annotations

import streamlit as st

from topiclab.features.judging.study import KIND, Study
from topiclab.language.translate import t
from topiclab.ui.emotions import emotion_state
from topiclab.ui.judges.links import invite, spreadsheets
from topiclab.ui.judges.results import results
from topiclab.ui.shell import inputs, state
from topiclab.ui.shell.coverage import show_coverage
from topiclab.ui.shell.inputs import kept, shared
from topiclab.ui.shell.plain import literal
from topiclab.ui.shell.visitor import is_owner, workspace
from topiclab.ui.widgets.controls import show_tabs
from topiclab.ui.widgets.forms import settings_form
from topiclab.ui.widgets.saved import delete_button
from topiclab.workflow.judging import StudyDesign, create_study, run_to_judge

_NEW = "new"


def show_page() -> None:
    if not is_owner():
        st.info(t("In a classroom the teacher runs the judging, and gives each judge a link or a QR code."))
    elif (study := pick_study()) is None:
        new_study()
    else:
        views = {t("Invite"): invite, t("Spreadsheet forms"): spreadsheets, t("Results"): results}
        show_tabs(views, "judges_tab", study)


def pick_study() -> Study | None:
    """None if the user is making a new one."""
    studies = Study.saved(workspace())
    if not studies:
        return None
    titles = {item: f"{s.facts['name']} · {s.facts['created'][:19].replace('T', ' ')}" for item, s in studies.items()}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if (chosen := inputs.select(t("Study"), titles | {_NEW: t("New study…")}, shared("study"))) == _NEW:
            return None
        st.button(t("New study"), on_click=workspace().remember, kwargs={"study": _NEW})
        delete_button(KIND, chosen, t("Delete this study and all its answers for good?"))
    return studies[chosen]


def new_study() -> None:
    st.write(
        t(
            "People rate your topics on their own phones or laptops, without knowing which model made which. The "
            "study keeps its own copy of the topics."
        )
    )
    if not (titles := state.run_titles(workspace())):
        state.require_dataset()
    current_first = list(dict.fromkeys([state.run_id(), *titles]))
    chosen = inputs.select_many(t("Runs to judge"), titles, kept("runs_to_judge", current_first[:2]))
    design = settings_form(StudyDesign(), "study_design")
    posts = show_coverage(state.subset()) if design.emotion_posts and state.dataset_id() else None
    if posts is not None:
        names = {"lexicon": emotion_state.lexicon_title(emotion_state.lexicon().name), "posts": posts.dataset.name}
        st.caption(literal(t("The lexicon '{lexicon}' is checked on posts from {posts}.", **names)))
    if st.button(t("Make the study"), type="primary"):
        with st.spinner(t("Making the study…")):
            create_study(
                workspace(),
                [run_to_judge(workspace().folder("runs", item)) for item in chosen],
                design,
                posts=posts,
                lexicon=emotion_state.lexicon(),
                reposted_text=emotion_state.reads_reposted_text(),
            )
        st.rerun()
