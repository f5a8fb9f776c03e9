"""A deck of posts, answered with one key each.

The browser holds the next posts and shows one the moment the last is answered, so nobody waits for a run of the page.
Each answer names its post, and goes to the server in a request of its own (`take_answers`).
"""

import json
import threading
import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Protocol
from weakref import WeakValueDictionary

import streamlit as st

from topiclab.errors import FIXABLE, explained
from topiclab.language.translate import language, speaking, t
from topiclab.ui.shell.tab import this_tab

_KEYS = "123456789qwertyuiopasdfghjklzxcvbnm"
_HTML, _CSS, _JS = (Path(__file__).with_suffix(kind).read_text(encoding="utf-8") for kind in (".html", ".css", ".js"))
_by_token: WeakValueDictionary[str, "_Table"] = WeakValueDictionary()


class Choice(NamedTuple):
    answer: Any
    """JSON must be able to hold it."""
    title: str
    color: str
    hint: str = ""
    key: str = ""
    """By default the next of 1 to 9, then the letters."""


class Card(NamedTuple):
    row: int
    text: str
    aside: str = ""
    """The rest of the post, which is shown faintly: the question is not about it."""


class Hand(NamedTuple):
    coming: Sequence[Card]
    answered: Sequence[tuple[Card, Any]]
    """The latest that can be taken back, with their answers, the newest last."""
    total: int
    """Of all answers so far."""


class Dealer(Protocol):
    """As a slot's `save`, these run without a page, and may refuse with an InputError."""

    def deal(self) -> Hand: ...

    def record(self, row: int, answer: Any) -> None: ...

    def take_back(self, row: int) -> None: ...


@dataclass(eq=False)
class _Table:
    """A dealer, and the one tab that it deals to."""

    dealer: Dealer
    language: str
    last_move: int = 0
    token: str = field(default_factory=lambda: uuid.uuid4().hex)
    lock: threading.Lock = field(default_factory=threading.Lock)

    def take(self, moves: Sequence[Mapping[str, Any]]) -> Hand:
        """The browser sends a move until it hears that it is saved, so one can come twice."""
        with self.lock:
            for move in moves:
                if move["number"] <= self.last_move:
                    continue
                if "answer" in move:
                    self.dealer.record(move["row"], move["answer"])
                else:
                    self.dealer.take_back(move["row"])
                self.last_move = move["number"]
            return self.dealer.deal()


def deck(key: str, dealer: Dealer, question: str, choices: Sequence[Choice], goal: int) -> None:
    """`key` stands for the posts and the question. The page is run again after a run of answers, or a pause."""
    table = this_tab().bindings.setdefault(f"deck.{key}", _Table(dealer, language()))
    table.dealer, table.language = dealer, language()
    _by_token[table.token] = table
    keys = iter(_KEYS)
    data = {
        "name": key,
        "token": table.token,
        "goal": goal,
        "choices": [choice._replace(key=choice.key or next(keys, ""))._asdict() for choice in choices],
        "wording": {
            "question": question,
            "undo": t("Undo"),
            "count": t("{count} checked", count="#"),
            "countToGoal": t("{count} of {goal} checked", count="#", goal=goal),
            "last": t("Last answer: {answer}", answer="#"),
            "finished": t("Every post is checked."),
            "typing": t("Click the post to answer with the keys."),
            "unsaved": t("topiclab does not answer. Keep this tab open: your last answers are saved once it is back."),
        },
    }
    mount = st.components.v2.component("deck", html=_HTML, css=_CSS, js=_JS)
    mount(key="deck", data=data, on_progress_change=lambda: None)


def take_answers(token: str, moves: bytes) -> dict[str, Any] | None:
    """The reply to a deck, or None if it was drawn before a restart. Only its own tab knows `token`."""
    if not (table := _by_token.get(token)):
        return None
    try:
        return table.take(json.loads(moves))._asdict()
    except FIXABLE as error:
        with speaking(table.language):
            return {"refusal": t(explained(error))}
