"""Each visitor's language, and the control that changes it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import Any
from weakref import WeakValueDictionary

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from topiclab.language.translate import ENGLISH, LANGUAGES, browser_language, follow_visitors, language
from topiclab.ui.shell.choices import own_choices
from topiclab.ui.shell.plain import show_errors
from topiclab.ui.shell.streamlit_words import streamlit_words

_CONTROL, _CHOICE = "language", "language_choice"


@dataclass
class _Choice:
    language: str
    has_just_changed: bool = False
    entered: dict[str, Any] | None = None
    """What the page's widgets held when the language changed."""


# `t` does not read the session state, because any read of it may end the script, in the middle of whatever called `t`.
_by_session: WeakValueDictionary[str, _Choice] = WeakValueDictionary()


def _visitors_language() -> str | None:
    context = get_script_run_ctx(suppress_warning=True)
    choice = _by_session.get(context.session_id) if context else None
    return choice.language if choice else None


follow_visitors(_visitors_language)


def take_up_language() -> None:
    """Call before any text is made."""
    if _CHOICE not in st.session_state:
        remembered = own_choices().get("language")
        st.session_state[_CHOICE] = _Choice(
            remembered if remembered in LANGUAGES else browser_language(st.context.locale)
        )
    if context := get_script_run_ctx():
        _by_session[context.session_id] = st.session_state[_CHOICE]


def show_language_control() -> None:
    st.sidebar.segmented_control(
        "Language · 语言",
        list(LANGUAGES),
        default=language(),
        required=True,
        format_func=LANGUAGES.__getitem__,
        key=_CONTROL,
        on_change=_change,
        label_visibility="collapsed",
    )
    # Always one element, so that the page's own keep their places.
    st.html(f"<style>{streamlit_words() if language() != ENGLISH else ''} </style>")


def _change() -> None:
    from topiclab.ui.shell.visitor import workspace

    choice = st.session_state[_CHOICE]
    choice.language, choice.has_just_changed = st.session_state[_CONTROL], True
    entered = {str(key): value for key, value in st.session_state.items() if _can_be_set(value)}
    choice.entered = entered | (choice.entered or {})
    with show_errors():
        workspace().remember(language=choice.language)


def _can_be_set(value: object) -> bool:
    """Buttons (False), uploaders (None or []) and tables refuse a value."""
    items = value if isinstance(value, list | tuple) else [value]
    return bool(items) and all(isinstance(item, str | int | float | date) and item is not False for item in items)


def is_ready_for_page() -> bool:
    """After a change of language the page is left out once, and then drawn anew with what was entered on it.

    The browser knows a choice by its label. A widget that stayed would go on sending the old language's label, and
    Streamlit would reset it, or hand that label to the page as its value.
    """
    choice = st.session_state[_CHOICE]
    if choice.has_just_changed:
        choice.has_just_changed = False
        _draw_again_soon(iter([False]))
        return False
    for key, value in (choice.entered or {}).items():
        st.session_state.setdefault(key, value)
    choice.entered = None
    return True


@st.fragment(run_every=0.3)
def _draw_again_soon(is_due: Iterator[bool]) -> None:
    # The first call is part of the run without the page, which has to end for the browser to drop the widgets.
    if next(is_due, True):
        st.rerun()
