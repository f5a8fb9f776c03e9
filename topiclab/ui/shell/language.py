"""Each visitor's language, and the control that changes it."""

from __future__ import annotations

from dataclasses import dataclass
from weakref import WeakValueDictionary

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from topiclab.language.translate import LANGUAGES, browser_language, follow_visitors, language
from topiclab.ui.shell.plain import show_errors
from topiclab.ui.shell.tab import this_tab

_CONTROL, _CHOICE = "language", "language_choice"


@dataclass
class _Choice:
    language: str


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
        remembered = this_tab().choices.get("language")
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


def _change() -> None:
    from topiclab.ui.shell.visitor import workspace

    st.session_state[_CHOICE].language = st.session_state[_CONTROL]
    with show_errors():
        workspace().remember(language=st.session_state[_CONTROL])
