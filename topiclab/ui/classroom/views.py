"""The class's address, its activity, and what the teacher shares with it."""

from functools import partial

import streamlit as st

from topiclab.features.judging.web.cards import qr_image
from topiclab.language.translate import t
from topiclab.serving.classroom import Classroom
from topiclab.ui.shell import inputs, state, work
from topiclab.ui.shell.inputs import kept
from topiclab.ui.shell.server import app_addresses
from topiclab.ui.shell.visitor import classroom, is_owner
from topiclab.ui.widgets.controls import ask_first


def show_page() -> None:
    if not is_owner():
        return
    room = classroom()
    joining, sharing = st.columns([2, 3], gap="large")
    with joining:
        st.subheader(t("Join at"))
        addresses = app_addresses()
        address = inputs.select(t("Network"), addresses[:-1], kept("network")) if len(addresses) > 2 else addresses[0]
        st.code(address, None)
        st.image(qr_image(address, 10))
    with sharing:
        _activity(room)
        _share(room)
        st.subheader(t("After the lesson"))
        question = t("Stop all visitors' fits and delete their posts and runs for good? Your own are kept.")
        ask_first(t("Reset the class"), question, t("Yes, reset"), partial(_reset, room), "reset")


@st.fragment(run_every=3)
def _activity(room: Classroom) -> None:
    states = [job.state for job in work.QUEUE.active()]
    with st.container(horizontal=True):
        st.metric(t("Visitors"), len(room.visitors()))
        st.metric(t("Running"), states.count("running"))
        st.metric(t("Waiting"), states.count("waiting"))


def _reset(room: Classroom) -> None:
    work.QUEUE.cancel_all(only_visitors=True)
    room.reset()
    st.toast(t("The class starts afresh."))


def _share(room: Classroom) -> None:
    st.subheader(t("Share with the class"))
    st.caption(
        t("Each visitor gets a copy, with every column of the posts, and can download it. A run holds its posts.")
    )
    datasets = {item: t("{name}: {posts:,} posts", **facts) for item, facts in room.teacher.datasets().items()}
    runs, shared = state.run_titles(room.teacher), room.shared()
    chosen = {
        "datasets": inputs.select_many(t("Posts"), datasets, kept("to_share.datasets", shared["datasets"])),
        "runs": inputs.select_many(t("Runs"), runs, kept("to_share.runs", shared["runs"])),
    }
    if st.button(t("Share these"), type="primary"):
        room.share(chosen)
        st.success(t("The class sees these, and nothing else of yours, from their next click."))
