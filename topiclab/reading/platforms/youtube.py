"""Comment threads and comments of the YouTube Data API."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from topiclab.language.message import Message
from topiclab.reading.markup import from_html
from topiclab.reading.platforms import rows
from topiclab.reading.platforms.rows import Row, Tally, at, list_at, number_at, text_at, without
from topiclab.reading.table import Platform

PLATFORM = Platform(
    name=Message("YouTube comments"),
    text=("text",),
    time="publishedAt",
    authors=("authorChannelId.value", "authorDisplayName"),
    group="videoId",
)


def is_value(value: Any) -> bool:
    return bool(at(value, "snippet.topLevelComment") or text_at(value, "snippet.textOriginal", "snippet.textDisplay"))


def posts(value: Any, tally: Tally) -> Iterator[Row]:
    replies = list_at(value, "replies.comments")
    tally.remarks[rows.REPLIES] += len(replies)
    # A thread comes with only a few of its replies.
    tally.remarks[rows.REPLIES_MISSING] += max(number_at(value, "snippet.totalReplyCount") - len(replies), 0)
    comments = [at(value, "snippet.topLevelComment") or value, *replies]
    names = {text_at(comment, "snippet.authorDisplayName") for comment in comments[:100]}
    for comment in comments:
        snippet = at(comment, "snippet")
        text = text_at(snippet, "textOriginal") or from_html(text_at(snippet, "textDisplay"))
        ours = {"id": at(comment, "id"), "text": rows.with_handles(text, sorted(names, reverse=True))}
        yield ours | {"videoId": at(value, "snippet.videoId")} | without(snippet, "textOriginal", "textDisplay")
