"""Bluesky's posts, feeds and threads, and the events of Jetstream."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from topiclab.language.message import Message
from topiclab.reading.platforms.rows import REPLIES, Row, Tally, at, list_at, number_at, text_at
from topiclab.reading.table import Platform

PLATFORM = Platform(name=Message("Bluesky posts"), text=("text",), time="createdAt", authors=("did",))

_POST = "app.bsky.feed.post"
_COUNTS = "likeCount", "repostCount", "replyCount", "quoteCount"


def is_value(value: Any) -> bool:
    is_event = text_at(value, "commit.collection").startswith("app.bsky.")
    views = at(value, "thread.post"), at(value, "post"), value
    return is_event or any(_POST in text_at(view, "uri") and text_at(view, "record.text") for view in views)


def posts(value: Any, tally: Tally) -> Iterator[Row]:
    value = at(value, "thread") or value
    if parent := at(value, "parent"):
        yield from posts(parent, tally)
    view = at(value, "post") or at(value, "commit") or value
    is_new = at(view, "collection") in (None, _POST) and at(view, "operation") in (None, "create")
    if (record := at(view, "record")) and is_new:
        author = {"did": text_at(view, "author.did") or text_at(value, "did"), "handle": text_at(view, "author.handle")}
        time = text_at(record, "createdAt", "created_at")
        counts = {name: at(view, name) for name in _COUNTS}
        yield {"uri": at(view, "uri"), "createdAt": time, **author, "text": _text(record), **counts}
    else:
        tally.skipped[Message("like, follow, deletion or other event")] += 1
    for reply in list_at(value, "replies"):
        tally.remarks[REPLIES] += 1
        yield from posts(reply, tally)


def _text(record: Any) -> str:
    """A link is shown shortened and without https://, so it would not be known for one. Its place is given in bytes."""
    text, parts, done = text_at(record, "text").encode(errors="replace"), [], 0
    for facet in sorted(list_at(record, "facets"), key=lambda facet: number_at(facet, "index.byteStart")):
        start, end = number_at(facet, "index.byteStart"), number_at(facet, "index.byteEnd")
        link = "".join(text_at(feature, "uri") for feature in list_at(facet, "features"))
        if link and done <= start and b" " not in text[start:end] and b"." in text[start:end]:
            parts += [text[done:start].decode(errors="replace"), link]
            done = end
    return "".join(parts) + text[done:].decode(errors="replace")
