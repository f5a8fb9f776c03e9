"""A channel as DiscordChatExporter saves it, in JSON or CSV."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from topiclab.language.message import Message
from topiclab.reading.platforms.rows import CUSTOM_EMOJI, MEDIA, NOTICE, Row, Tally, at, list_at, text_at, with_handles
from topiclab.reading.table import Platform, Table

PLATFORM = Platform(
    name=Message("a Discord channel"),
    text=("content", "Content"),
    blanks=("Joined the server.", "Pinned a message.", "Started a thread.", "Changed the channel icon."),
)

_WRITTEN = "Default", "Reply"


def is_value(value: Any) -> bool:
    return all(at(value, path) is not None for path in ("guild.id", "channel.id", "messages"))


def posts(value: Any, tally: Tally) -> Iterator[Row]:
    for message in list_at(value, "messages"):
        mentioned = (text_at(user, "nickname", "name") for user in list_at(message, "mentions"))
        text = CUSTOM_EMOJI.sub("", with_handles(text_at(message, "content"), mentioned))
        if at(message, "type") not in _WRITTEN:
            tally.skipped[NOTICE] += 1
        elif not text.strip():
            tally.skipped[MEDIA] += 1
        else:
            yield message | {"content": text, "channel": text_at(value, "channel.name")}


def recognise(table: Table) -> None:
    if table.has("AuthorID", "Date", "Content", "Attachments", "Reactions"):
        table.platform = PLATFORM
