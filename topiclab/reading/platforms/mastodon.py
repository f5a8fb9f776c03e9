"""Statuses of Mastodon's API, and the outbox.json of an account's archive. Their text is HTML."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from topiclab.language.message import Message
from topiclab.reading.markup import from_html
from topiclab.reading.platforms.rows import CUSTOM_EMOJI, Row, Tally, at, text_at, without
from topiclab.reading.table import Platform

PLATFORM = Platform(
    name=Message("Mastodon posts"),
    text=("content", "object.content"),
    authors=("account.acct", "object.attributedTo"),
)
IN_ARCHIVE = r"(^|/)outbox\.json$"


def is_value(value: Any) -> bool:
    is_status = at(value, "account.acct") is not None and "content" in value
    return is_status or at(value, "type") == "Announce" or at(value, "object.type") == "Note"


def posts(value: Any, tally: Tally) -> Iterator[Row]:
    if at(value, "type") == "Announce":
        tally.skipped[Message("repost without its text")] += 1
    elif isinstance(at(value, "object"), dict):
        yield value | {"object": value["object"] | {"content": _text(value["object"])}}
    elif boosted := at(value, "reblog"):
        yield value | {"content": f"RT @{text_at(boosted, 'account.acct').partition('@')[0]}: {_text(boosted)}"}
    else:
        yield without(value) | {"content": _text(value)}


def _text(status: Any) -> str:
    return CUSTOM_EMOJI.sub("", from_html(text_at(status, "content")))
