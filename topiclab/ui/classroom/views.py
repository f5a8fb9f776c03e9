"""The class's address, its activity, and what the teacher shares with it."""

from functools import partial

import streamlit as st

from topiclab.features.judging.web.cards import qr_image
from topiclab.language.translate import t
from topiclab.serving.classroom import SHAREABLE, Classroom
from topiclab.ui.shell import inputs, state, work
from topiclab.ui.shell.inputs import kept
from topiclab.ui.shell.server import app_addresses
from topiclab.ui.shell.visitor import classroom, is_owner
from topiclab.ui.widgets.controls import ask_first, page_of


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
        question = t("Stop all visitors' fits and delete their posts, runs and edits for good? Your own are kept.")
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
        t(
            "From their next click, each visitor has a copy with every column of the posts, and can download it. A "
            "run holds its posts. Copies follow your edits and text preparation, until a visitor makes their own."
        )
    )
    datasets = {item: t("{name}: {posts:,} posts", **facts) for item, facts in room.teacher.datasets().items()}
    titles = {"datasets": datasets, "runs": state.run_titles(room.teacher)}
    shared = {kind: room.shared(kind) for kind in SHAREABLE}
    if not any(shared.values()):
        st.info(t("Nothing is shared."))
    for kind, heading in (("datasets", t("Loaded posts")), ("runs", t("Runs"))):
        items = list(titles[kind])
        if items:
            st.markdown(f"**{heading}**")
        # What is shared is always in sight, on whichever page it belongs.
        in_sight = {*items[page_of(len(items), 6, f"share.{kind}")], *shared[kind]}
        for item in filter(in_sight.__contains__, items):
            _row(room, kind, item, titles[kind][item], item in shared[kind])


def _row(room: Classroom, kind: str, item: str, title: str, is_shared: bool) -> None:
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text(title, width="stretch")
            if is_shared:
                st.badge(t("The class has it"), color="green")
            label, change = (t("Stop sharing"), room.unshare) if is_shared else (t("Share it"), room.share)
            # A key for each, so that a tab that shows an older state cannot do the opposite of what it says.
            if st.button(label, f"share.{item}.{is_shared}"):
                change(kind, item)
                st.rerun()
        if kind == "runs" and (editors := room.editors(item)):
            st.caption(t("Visitors who have edited it, and keep their version: {count:,}", count=editors))
