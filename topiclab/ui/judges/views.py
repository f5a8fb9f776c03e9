"""Choosing, making and deleting studies on the Judges page."""

from __future__ import annotations

from functools import partial

import streamlit as st

from topiclab.features.judging.study import KIND, Study
from topiclab.language.translate import t
from topiclab.ui.emotions import scored as emotion_state
from topiclab.ui.judges.links import invite, spreadsheets
from topiclab.ui.judges.results import results
from topiclab.ui.shell import state
from topiclab.ui.shell.plain import literal
from topiclab.ui.shell.visitor import is_owner, workspace
from topiclab.ui.widgets.common import show_tabs
from topiclab.ui.widgets.forms import settings_form
from topiclab.workflow.judging import StudyDesign, create_study

_NEW = "new"


def show_page() -> None:
    if not is_owner():
        st.info(t("In a classroom the teacher runs the judging, and gives each judge a link or a QR code."))
    elif (study := pick_study()) is None:
        new_study()
    else:
        views = {t("Invite"): invite, t("Spreadsheet forms"): spreadsheets, t("Results"): results}
        show_tabs({title: partial(view, study) for title, view in views.items()}, "judges_tab")


def pick_study() -> Study | None:
    """None if the user is making a new one."""
    studies = Study.saved(workspace())
    if not studies:
        return None
    titles = {item: _title(study) for item, study in studies.items()} | {_NEW: t("New study…")}
    current = workspace().recall("study")
    current = current if current in titles else next(iter(titles))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = st.selectbox(t("Study"), list(titles), list(titles).index(current), titles.__getitem__)
        if chosen != current:
            workspace().remember(study=chosen)
            st.rerun()
        if chosen == _NEW:
            return None
        st.button(t("New study"), on_click=workspace().remember, kwargs={"study": _NEW})
        with st.popover(t("Delete"), key=f"ask.{chosen}"):
            st.write(t("Delete this study and all its answers for good?"))
            st.button(t("Yes, delete"), on_click=workspace().delete, args=(KIND, chosen))
    return studies[chosen]


def new_study() -> None:
    st.write(
        t(
            "People rate your topics on their own phones or laptops, without knowing which model made which. The "
            "study keeps its own copy of the topics."
        )
    )
    titles = {item: state.run_title(info) for item, info in workspace().runs().items()}
    if not titles:
        state.require_dataset()
    chosen = st.multiselect(t("Runs to judge"), list(titles), list(titles)[:2], titles.__getitem__)
    design = settings_form(StudyDesign(), "study")
    posts = state.dataset() if design.emotion_posts else None
    if posts is not None:
        names = {"lexicon": emotion_state.lexicon_title(emotion_state.lexicon().name), "posts": posts.name}
        st.caption(literal(t("The lexicon '{lexicon}' is checked on posts from {posts}.", **names)))
    if st.button(t("Make the study"), type="primary"):
        with st.spinner(t("Making the study…")):
            create_study(
                workspace(),
                [workspace().run(item) for item in chosen],
                design,
                posts=posts,
                lexicon=emotion_state.lexicon(),
                reposted_text=emotion_state.reads_reposted_text(),
            )
        st.rerun()


def _title(study: Study) -> str:
    return f"{study.facts['name']} · {study.facts['created'][:19].replace('T', ' ')}"
