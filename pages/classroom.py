"""The teacher's page: the class's address, what is shared, the queue, and starting afresh."""

import streamlit as st

from topiclab.features.judging.web.cards import qr_image
from topiclab.language.translate import t
from topiclab.ui.shell import state, work
from topiclab.ui.shell.server import app_addresses
from topiclab.ui.shell.visitor import classroom, is_owner

if not is_owner():
    st.stop()
room = classroom()


@st.fragment(run_every=3)
def show_activity() -> None:
    states = [job.state for job in work.QUEUE.active()]
    with st.container(horizontal=True):
        st.metric(t("Visitors"), len(room.visitors()))
        st.metric(t("Running"), states.count("running"))
        st.metric(t("Waiting"), states.count("waiting"))


def reset() -> None:
    work.QUEUE.cancel_all(only_visitors=True)
    room.reset()
    st.toast(t("The class starts afresh."))


st.title(t("Classroom"))
joining, sharing = st.columns([2, 3], gap="large")
with joining:
    st.subheader(t("Join at"))
    addresses = app_addresses()
    address = st.selectbox(t("Network"), addresses[:-1]) if len(addresses) > 2 else addresses[0]
    st.code(address, None)
    st.image(qr_image(address, 10))
with sharing:
    show_activity()
    st.subheader(t("Share with the class"))
    st.caption(
        t("Each visitor gets a copy, with every column of the posts, and can download it. A run holds its posts.")
    )
    datasets = {item: t("{name}: {posts:,} posts", **facts) for item, facts in room.teacher.datasets().items()}
    runs = {item: state.run_title(info) for item, info in room.teacher.runs().items()}
    shared = room.shared()
    with st.form("sharing", border=False):
        chosen = {
            "datasets": st.multiselect(t("Posts"), list(datasets), shared["datasets"], datasets.__getitem__),
            "runs": st.multiselect(t("Runs"), list(runs), shared["runs"], runs.__getitem__),
        }
        if st.form_submit_button(t("Share these"), type="primary"):
            room.share(chosen)
            st.success(t("The class sees these, and nothing else of yours, from their next click."))
    st.subheader(t("After the lesson"))
    with st.popover(t("Reset the class")):
        st.write(t("Stop all visitors' fits and delete their posts and runs for good? Your own are kept."))
        st.button(t("Yes, reset"), on_click=reset)
