"""Showing users' text as text."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import streamlit as st

from topiclab.errors import FIXABLE, explained
from topiclab.language.translate import t


def literal(text: str) -> str:
    """Markdown that shows `text` as it is, for the places where Streamlit offers no plain-text element.

    A word joiner after a mark keeps addresses from becoming links, `:red[…]` a colour and `->` an arrow.
    """
    escaped = re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", text)
    return re.sub(r"\\[:@](?=\S)|\\\.(?=[^\W\d])|\\[-<>~](?=\\[-=>])", "\\g<0>\u2060", escaped).replace("\n", "  \n")


@contextmanager
def show_errors() -> Iterator[None]:
    """Show what the user can fix as a message, and go on after the block."""
    try:
        yield
    except FIXABLE as error:
        st.error(literal(t(explained(error))))


def show_posts(texts: Iterable[str]) -> None:
    for text in texts:
        st.container(border=True).text(text)
