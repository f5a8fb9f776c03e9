"""Getting later pages ready while the user reads this one."""

import importlib
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import streamlit as st
from streamlit.runtime.scriptrunner import add_script_run_ctx

from topiclab.errors import InputError
from topiclab.serving import access
from topiclab.ui.emotions import emotion_state
from topiclab.ui.shell import state
from topiclab.workflow.emotions import has_own_words

# Beyond this, work that nobody may ask for would slow the page at hand for too long.
_MOST_POSTS = 100_000


def is_cheap(posts: int) -> bool:
    """Whether work on so many posts may be done unasked."""
    return posts <= _MOST_POSTS and not access.is_classroom()


def preload() -> None:
    item, dataset = state.dataset_id(), state.dataset()
    if item is None or dataset is None or st.session_state.get("preloaded") == item:
        return
    st.session_state["preloaded"] = item
    work: list[Callable[[], object]] = []
    with suppress(InputError):  # the page has said what is wrong with the subset
        if is_cheap(len(dataset)):
            work += state.loading()
            work.append(emotion_state.scoring(state.subset(), item))
            work.append(partial(has_own_words, dataset, emotion_state.reads_reposted_text()))
    add_script_run_ctx(threading.Thread(target=_load, args=[work], daemon=True)).start()


def _load(work: list[Callable[[], object]]) -> None:
    for step in work:
        with suppress(InputError):  # the page that needs it will say so
            step()
    importlib.import_module("wordcloud")
