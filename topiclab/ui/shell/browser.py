"""The few things that the app asks of the browser itself."""

import json
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode

import streamlit as st

from topiclab.ui.shell.tab import this_tab

_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")


def show_address() -> None:
    """Not through `st.query_params`, which adds an entry to the history and so traps the Back button."""
    tab = this_tab()
    with st.container(key="unseen-address"):
        _call("showAddress", "?" + urlencode({"tab": tab.name}), tab.page)


def redraw_on_reconnecting() -> None:
    """The script presses this button."""
    with st.sidebar.container(key="unseen-redraw"):
        st.button("↻")


@contextmanager
def pressed_at_once() -> Iterator[None]:
    """Hides the link or button that the block draws, and has the browser press it."""
    key = f"unseen-{uuid.uuid4().hex}"
    with st.container(key=key):
        yield
        _call("press", key)


@contextmanager
def pressed_when_near(key: str, height: int) -> Iterator[None]:
    """Keeps room for what the block's button will draw, and has the browser press it as that room comes into view."""
    with st.container(key=key, height=height, border=False, horizontal_alignment="center"):
        yield
        _call("pressWhenNear", key, uuid.uuid4().hex)


def is_phone() -> bool:
    """For figures, which adapt neither to a narrow window nor to a finger."""
    return "Mobi" in st.context.headers.get("user-agent", "")


def scroll_to(key: str) -> None:
    """Bring the container with this key to the top of the window, once the page is drawn."""
    with st.container(key="unseen-scroll"):
        _call("scrollTo", key, uuid.uuid4().hex)


def _call(name: str, argument: str, occasion: object = None) -> None:
    """A script runs again only if its text changes, hence `occasion`."""
    call = f"topiclabScript.{name}({json.dumps(argument)}) // {occasion}"
    st.html(f"<script>{_SCRIPT}\n{call}\n</script>", unsafe_allow_javascript=True)
