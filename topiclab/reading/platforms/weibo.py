"""Posts of Weibo's API, where a long one is cut and has its whole text beside it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from topiclab.language.message import Message
from topiclab.reading.platforms.rows import MADE_WHOLE, Tally, text_at, without
from topiclab.reading.table import Platform

PLATFORM = Platform(name=Message("Weibo posts"))

_MARKS = "isLongText", "longText", "mblogid", "attitudes_count"


def is_value(value: Any) -> bool:
    return bool(text_at(value, "text", "text_raw")) and not value.keys().isdisjoint(_MARKS)


def posts(value: Any, tally: Tally) -> Iterator[Any]:
    if whole := text_at(value, "longText.longTextContent"):
        tally.remarks[MADE_WHOLE] += 1
        value = without(value, "longText") | {"text_raw" if "text_raw" in value else "text": whole}
    yield value
