"""Getting later pages ready while the user reads this one."""

import importlib
import threading
from collections.abc import Callable
from contextlib import suppress

import streamlit as st
from streamlit.runtime.scriptrunner import add_script_run_ctx

from topiclab.errors import InputError
from topiclab.serving import access
from topiclab.ui.emotions import emotion_state
from topiclab.ui.shell import state

# Beyond this, work that nobody may ask for would slow the page at hand for too long.
_MOST_POSTS = 100_000


def preload() -> None:
    item, dataset = state.dataset_id(), state.dataset()
    if item is None or dataset is None or st.session_state.get("preloaded") == item:
        return
    st.session_state["preloaded"] = item
    is_cheap = len(dataset) <= _MOST_POSTS and not access.is_classroom()
    score = None
    with suppress(InputError):  # the page has said what is wrong with the subset
        score = emotion_state.scoring(state.subset(), item) if is_cheap else None
    add_script_run_ctx(threading.Thread(target=_load, args=[score], daemon=True)).start()


def _load(score: Callable[[], object] | None) -> None:
    for library in ("wordcloud", "pyLDAvis"):
        importlib.import_module(library)
    if score:
        score()
