"""Cards of findings, and those that come saved for the demos. Nothing here may load pandas or numba."""

from __future__ import annotations

import base64
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from topiclab.language.message import Message, from_json, to_json
from topiclab.language.prose import paragraph
from topiclab.language.translate import t
from topiclab.ui.shell.plain import literal

_STYLE = Path(__file__).with_suffix(".css")


class Line(NamedTuple):
    """A category with its share, or with its curve and what that did."""

    title: str
    color: str
    share: float | None = None
    curve: str = ""
    """An SVG."""
    remark: str = ""


class Card(NamedTuple):
    lines: Sequence[Line] = ()
    notes: Sequence[str] = ()
    warnings: Sequence[str] = ()


def example_file(demo: str) -> Path:
    """`tools/demo_findings.py` writes it."""
    return Path(__file__).with_name(f"example_{demo}.json")


def as_json(cards: Mapping[str, Card]) -> str:
    return to_json(dict(cards))


def example_cards(demo: str) -> dict[str, Card]:
    saved = from_json(example_file(demo).read_bytes())
    return {name: Card([Line(*line) for line in lines], *rest) for name, (lines, *rest) in saved.items()}


def card_places() -> dict[str, DeltaGenerator]:
    """Each under its question, by the name of the page that answers it in full."""
    questions = {
        "topics": t("What is it about?"),
        "over_time": t("What changed?"),
        "emotions": t("How do people feel?"),
    }
    st.html(_STYLE)
    row = st.container(key="findings", horizontal=True)
    places = {name: row.container(border=True, gap="xsmall", height="stretch") for name in questions}
    for name, question in questions.items():
        places[name].markdown(f"**{question}**")
    return places


def show_card(card: Card) -> None:
    largest = max((line.share or 0 for line in card.lines), default=0) or 1
    for line in card.lines:
        with st.container(gap=None):
            st.text(t(line.title) if isinstance(line.title, Message) else line.title, width="stretch", wrap=False)
            if line.share is not None:
                st.html(_bar(line.share, largest, line.color))
            if line.curve:
                image = base64.b64encode(line.curve.encode()).decode()
                st.html(f'<img class="finding-curve" alt="" src="data:image/svg+xml;base64,{image}">')
            if line.remark:
                st.caption(literal(t(line.remark)))
    for warning in card.warnings:  # A badge would cut it short.
        st.markdown(f":small[:orange[:material/warning: {t(warning)}]]")
    st.caption(literal(paragraph(card.notes)))


def _bar(share: float, largest: float, ink: str) -> str:
    bar = f'<span style="width:{share / largest:.1%};background:{ink}"></span>'
    return f'<div class="finding-bar"><div>{bar}</div><b>{share:.1%}</b></div>'
