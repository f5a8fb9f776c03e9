"""Whose workspace a page works in, and what they may do."""

from __future__ import annotations

import streamlit as st

from topiclab.errors import InputError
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
    shared = room.shared()
    if st.session_state.get("shared") == shared and own.recall("has_visited"):
        return
    room.hand_out(own)
    for key in (f"preparation.{item}" for item in shared["datasets"]):
        if own.recall(key) is None and (preparation := room.teacher.recall(key)):
            own.remember(**{key: preparation})
    own.remember(has_visited=True)
    st.session_state["shared"] = shared
