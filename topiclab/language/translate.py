"""Translating for pages (`t`) and for judges (`for_judges`), and whose language is spoken."""

from __future__ import annotations

import functools
import gettext
import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from topiclab.bundled import ASSETS
from topiclab.language.message import Message

ENGLISH, CHINESE = "en", "zh"
LANGUAGES = {ENGLISH: "English", CHINESE: "中文"}

_FLAG = re.compile(r" \((--|\{flag\})[^()]*\)")
"""As in "Lower 'Number of topics' (--topics)": the terminal needs the flag, and a page only the control."""

_spoken: ContextVar[str | None] = ContextVar("language", default=None)
_ask_visitor: Callable[[], str | None] | None = None


def t(text: str, /, **values: object) -> str:
    """`text`, or a message, as a page shows it: translated, with `{name}` filled from `values`, and without flags."""
    if isinstance(text, Message):
        values, text = text.values | values, text.template
    wording = _FLAG.sub("", _catalogue(language()).gettext(text) if text else text)
    values = {name: t(value) if isinstance(value, Message) else value for name, value in values.items()}
    return wording.format(**values) if values else wording


def for_judges(text: str, /, **values: object) -> str:
    """Judges are spoken to in other words than analysts, so their text has a context of its own."""
    return _catalogue(language()).pgettext("judges", text).format(**values)


def language() -> str:
    return _spoken.get() or (_ask_visitor and _ask_visitor()) or ENGLISH


def follow_visitors(ask: Callable[[], str | None]) -> None:
    """Let the app say whose turn it is on this thread: its fragments and callbacks run outside any `speaking`."""
    global _ask_visitor
    _ask_visitor = ask


@contextmanager
def speaking(spoken: str) -> Iterator[None]:
    token = _spoken.set(spoken)
    try:
        yield
    finally:
        _spoken.reset(token)


def browser_language(tags: str | None) -> str:
    """The first of our languages in a locale such as zh-CN, or in an Accept-Language header."""
    asked = (tag.strip().lower().split(";")[0].split("-")[0] for tag in (tags or "").split(","))
    return next((tag for tag in asked if tag in LANGUAGES), ENGLISH)


@functools.cache
def _catalogue(spoken: str) -> gettext.NullTranslations:
    """Compiled when first needed, so that no binary copy can fall behind the .po file."""
    if spoken == ENGLISH:
        return gettext.NullTranslations()
    from babel.messages import mofile, pofile

    with (ASSETS / "translations" / f"{spoken}.po").open("rb") as file:
        mofile.write_mo(compiled := io.BytesIO(), pofile.read_po(file))
    return gettext.GNUTranslations(io.BytesIO(compiled.getvalue()))
