"""Telegram Desktop's result.json, of one chat or of a whole account."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from topiclab.language.message import Message
from topiclab.reading.platforms.rows import MEDIA, NOTICE, Row, Tally, at, handle, list_at, text_at, without
from topiclab.reading.table import Platform

PLATFORM = Platform(
    name=Message("a Telegram export"), text=("text",), time="date", authors=("from_id", "from"), group="chat"
)
IN_ARCHIVE = r"(Chat|Data)Export[^/]*/result\.json$"

_ATTACHMENTS = "photo", "file", "media_type", "poll", "location_information", "contact_information"


def is_value(value: Any) -> bool:
    return any(_is_message(message) for _, messages in _chats(value) for message in messages[:5])


def posts(value: Any, tally: Tally) -> Iterator[Row]:
    for chat, messages in _chats(value):
        for message in messages:
            text = text_at(message, "text") or "".join(map(_plain, list_at(message, "text")))
            if at(message, "type") == "service":
                tally.skipped[NOTICE] += 1
            elif not text and any(at(message, key) for key in _ATTACHMENTS):
                tally.skipped[MEDIA] += 1
            else:
                yield without(message, "text_entities") | {"text": text, "chat": chat}


def _is_message(value: Any) -> bool:
    has_sender = any(at(value, key) for key in ("from", "from_id", "actor", "actor_id", "date_unixtime"))
    return at(value, "type") in ("message", "service") and has_sender and "date" in value and "text" in value


def _chats(value: Any) -> list[tuple[str, list[Any]]]:
    """Each with its name. A script may have saved the messages alone."""
    chats = [*list_at(value, "chats.list"), *list_at(value, "left_chats.list")] or [value]
    return [
        (text_at(chat, "name", "type"), list_at(chat, "messages")) if at(chat, "messages") is not None else ("", [chat])
        for chat in chats
    ]


def _plain(part: Any) -> str:
    """A formatted message is a list of texts and of objects that hold one."""
    text = part if isinstance(part, str) else text_at(part, "text")
    return handle(text) + " " if at(part, "type") == "mention_name" else text
