"""What is particular to each platform's or crawler's export. A file here recognises one kind, and has its `PLATFORM`.

To add a kind, write such a file and name it in one of the three lists below.
"""

from __future__ import annotations

import copy
import itertools
import re
from collections.abc import Iterator
from typing import Any, Protocol

from topiclab.reading.decoding import Text
from topiclab.reading.platforms import (
    bluesky,
    danmaku,
    discord,
    mastodon,
    mediacrawler,
    qq,
    qualtrics,
    reddit,
    telegram,
    twitter,
    wechat,
    weibo,
    wenjuanxing,
    whatsapp,
    youtube,
)
from topiclab.reading.platforms.rows import Row, Tally
from topiclab.reading.table import NO_PLATFORM, Platform, Table


class TextKind(Protocol):
    """A format of its own."""

    PLATFORM: Platform

    def is_start(self, start: str) -> bool: ...
    def posts(self, text: Text, tally: Tally) -> Iterator[Row]: ...


class JsonKind(Protocol):
    """`posts` gets every value of a file in which one was recognised, so it must bear any."""

    PLATFORM: Platform

    def is_value(self, value: Any) -> bool: ...
    def posts(self, value: Any, tally: Tally) -> Iterator[Any]: ...


class TableKind(Protocol):
    def recognise(self, table: Table) -> None:
        """If the table is of this kind, set its platform and leave out the rows that are not posts."""


_TEXTS: tuple[TextKind, ...] = (danmaku, qq, whatsapp)
_JSON: tuple[JsonKind, ...] = (telegram, discord, twitter, weibo, youtube, mastodon, bluesky, reddit)
_TABLES: tuple[TableKind, ...] = (qualtrics, wenjuanxing, wechat, reddit, discord, mediacrawler)
_ARCHIVED_POSTS = re.compile("|".join(kind.IN_ARCHIVE for kind in (twitter, mastodon, telegram, whatsapp)))
_VALUES_TRIED = 20


def text_kind(start: str) -> TextKind | None:
    return next((kind for kind in _TEXTS if kind.is_start(start)), None)


def json_posts(values: Iterator[Any], tally: Tally) -> tuple[Platform, Iterator[Any]]:
    """The platform and its posts; or none, and the values as they are."""
    first = list(itertools.islice(values, _VALUES_TRIED))
    values = itertools.chain(first, values)
    for kind in _JSON:
        if any(map(kind.is_value, first)):
            return kind.PLATFORM, (post for value in values for post in kind.posts(value, tally))
    return NO_PLATFORM, values


def recognised(table: Table) -> Table:
    """A copy, with the platform that its columns show."""
    table = copy.copy(table)
    table.skipped, table.notes = table.skipped.copy(), table.notes.copy()
    for kind in _TABLES:
        if table.platform is NO_PLATFORM:
            kind.recognise(table)
    return table


def holds_archived_posts(name: str) -> bool:
    """Whether a zip with a file of this name is a platform's archive, whose other files are not posts."""
    return _ARCHIVED_POSTS.search(name) is not None
