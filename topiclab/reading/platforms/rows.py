"""What the readers of all platforms share."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from topiclab.language.message import Message
from topiclab.reading import guards

Row = dict[str, Any]

NOTICE = Message("notice or deleted message")
MEDIA = Message("media without text")
MADE_WHOLE = Message("Posts that the platform cut short, and whose whole text was found in the file: {count:,}.")
REPLIES = Message("Replies read as posts: {count:,}.")
REPLIES_MISSING = Message("Replies that the file mentions but does not hold: {count:,}.")
CUSTOM_EMOJI = re.compile(r"<a?:\w+:\d+>|(?<![\w:])(?::(?!\d+:)\w{2,40}:){1,50}(?![\w:])", re.ASCII)
_PART_OF_A_HEADING = re.compile(r"\u200e?\[?\d{1,4}([-/.])\d\d?\1[\d,:. ]*")


@dataclass
class Tally:
    skipped: Counter[str] = field(default_factory=Counter)
    """Reason → items of the file that are not posts."""
    remarks: Counter[Message] = field(default_factory=Counter)
    """A note with a place for {count} → that count."""


def at(value: Any, path: str) -> Any:
    """What lies at a path such as 'user.name' in a JSON value, or None."""
    for key in path.split("."):
        value = value.get(key) if isinstance(value, dict) else None
    return value


def text_at(value: Any, *paths: str) -> str:
    """The first text at one of these paths."""
    return next((found for path in paths if isinstance(found := at(value, path), str) and found), "")


def list_at(value: Any, path: str) -> list[Any]:
    return found if isinstance(found := at(value, path), list) else []


def number_at(value: Any, path: str) -> int:
    return found if isinstance(found := at(value, path), int) else 0


def without(value: Any, *keys: str) -> Row:
    """A copy of a JSON object, less these keys. Of any other value, an empty one."""
    return {key: inner for key, inner in value.items() if key not in keys} if isinstance(value, dict) else {}


def handle(name: str) -> str:
    """A mention in one piece, so that cleaning takes out the surname too."""
    return "@" + "_".join(re.findall(r"\w+", name))


def with_handles(text: str, names: Iterable[str]) -> str:
    for name in names if "@" in text else ():
        text = text.replace("@" + name, handle(name)) if " " in name else text
    return text


def messages(lines: Iterable[str], heading: re.Pattern[str], tally: Tally) -> Iterator[tuple[re.Match[str], list[str]]]:
    """Each line of a chat that opens a message, with the lines that follow it."""
    opened, body, size = None, list[str](), 0
    for line in map(str.rstrip, lines):
        if found := heading.match(line):
            if opened:
                yield opened, body
            opened, body, size = found, [], 0
        elif opened:
            body.append(line)
            guards.check_cell(size := size + len(line) + 1)
        elif line:
            tally.skipped[Message("above the first message")] += 1
    if body and _PART_OF_A_HEADING.fullmatch(body[-1]):
        body.pop()
        tally.skipped[Message("cut off at the end of the file")] += 1
    if opened:
        yield opened, body
