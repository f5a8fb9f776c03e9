"""The one function that all interface text passes through, and whose language it speaks."""

from __future__ import annotations

import functools
import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from topiclab.bundled import ASSETS
from topiclab.language.catalogue import Catalogue

ENGLISH, CHINESE = "en", "zh"
LANGUAGES = {ENGLISH: "English", CHINESE: "中文"}

_spoken: ContextVar[str | None] = ContextVar("language", default=None)
_ask_visitor: Callable[[], str | None] | None = None


def t(text: str, /, **values: object) -> str:
    """The interface's wording of `text`, with `{name}` filled from `values`.

    Without values, `text` may also be an error or a note that an f-string has already filled in.
    """
    if (spoken := language()) == ENGLISH:
        return text.format(**values) if values else text
    words = catalogue(spoken)
    return words.wording(text).format(**values) if values else words.message(text)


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
def catalogue(spoken: str) -> Catalogue:
    files = (
        tomllib.loads(path.read_text("utf-8")) for path in sorted((ASSETS / "translations" / spoken).glob("*.toml"))
    )
    return Catalogue({english: wording for entries in files for english, wording in entries.items() if wording})
