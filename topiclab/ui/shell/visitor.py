"""Whose workspace a page works in, and what they may do."""

from __future__ import annotations

import streamlit as st

from topiclab.errors import InputError
from topiclab.language.translate import t
from topiclab.serving import access
from topiclab.serving.classroom import Classroom
from topiclab.store.workspace import Workspace


def is_owner() -> bool:
    """The analyst, or in a classroom the teacher. Only they may act on the machine itself."""
    return not access.is_classroom() or access.is_teacher(st.context.cookies)


def workspace() -> Workspace:
    """Not for a download's function, which runs without the visitor's cookies: give that its inputs beforehand."""
    if is_owner():
        return Workspace.open()
    if (name := access.visitor_name(st.context.cookies)) is None:
        raise InputError("The classroom needs a cookie to keep your work apart. Allow cookies, and reload the page.")
    return classroom().visitor(name)


def may_name_sources() -> bool:
    """Whether this visitor may name files on the server, and models to download."""
    return is_owner()


def classroom() -> Classroom:
    return Classroom(Workspace.open())


def receive_shared() -> None:
    """Keep up with what the teacher shares. A copy that the visitor deleted comes back when they reload."""
    room, own = classroom(), workspace()
    offer = room.offer()
    if st.session_state.get("offer") != offer or own.recall("received") is None:
        room.hand_out(own)
        st.session_state["offer"] = offer


def show_visitors_notice() -> None:
    text = t("You are a visitor. Your work is kept for this browser until the class is reset. Others cannot see it.")
    st.sidebar.caption(text)
    if st.context.ip_address is None:  # on the teacher's own machine
        st.warning(
            t(
                "This is a visitor's workspace, which 'Reset the class' deletes. If you are the teacher, open the "
                "teacher's link, which is printed where topiclab was started."
            )
        )
