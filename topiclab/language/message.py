"""English text that remembers its template and values, so that it can be translated where it is shown."""

from __future__ import annotations

import functools
import json
import numbers
import re
from collections.abc import Iterable, Iterator
from typing import Any

_KEY = "$messages"
# A saved template may be someone else's, and str.format would follow attributes and pad without end.
_PLAIN_TEMPLATE = re.compile(r"([^{}]|\{\w+(:[,z]?(\.\d)?[fg%]?)?\})*")


class Message(str):
    """Write the template as one literal of whole sentences. Values that are messages are translated too.

    To be translated after saving, its places must be plain: {name}, or with a format such as `,`, `.2f` or `.0%`.
    """

    template: str
    values: dict[str, Any]

    def __new__(cls, template: str) -> Message:
        # Not in __init__, which str(error) would call again on the message that it returns.
        message = super().__new__(cls, template)
        message.template, message.values = str.__str__(template), {}
        return message

    def format(self, /, **values: object) -> Message:  # type: ignore[override]
        values = {name: _plain(value) for name, value in values.items()}
        message = Message(self.template.format(**values))
        message.template, message.values = self.template, values
        return message

    def __str__(self) -> str:
        return self


def joined(parts: Iterable[str], pair: Message) -> str:
    """`pair` says how {first} and {next} stand side by side. Empty parts are passed over."""
    return functools.reduce(lambda a, b: pair.format(first=a, next=b) if a else b, filter(None, parts), "")


def sentences(parts: Iterable[str]) -> str:
    return joined(parts, Message("{first} {next}"))


def to_json(content: Any, indent: int | None = None) -> str:
    """Messages stand as their English text. A dict also gets their templates and values, under a key of its own."""
    if isinstance(content, dict) and (found := list(dict.fromkeys(_messages_in(content)))):
        content = content | {_KEY: [_taken_apart(message) for message in found]}
    return json.dumps(content, ensure_ascii=False, indent=indent)


def from_json(text: str | bytes) -> Any:
    content = json.loads(text)
    if not (isinstance(content, dict) and _KEY in content):
        return content
    return _with_messages(content, {message: message for message in map(_put_together, content.pop(_KEY))})


def _plain(value: object) -> object:
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        return str(value)
    return int(value) if isinstance(value, numbers.Integral) else float(value)


def _messages_in(content: Any) -> Iterator[Message]:
    if isinstance(content, Message):
        yield content
    elif isinstance(content, dict | list | tuple):
        for part in content.items() if isinstance(content, dict) else content:
            yield from () if type(part) is str else _messages_in(part)


def _taken_apart(value: Any) -> Any:
    if not isinstance(value, Message):
        return value
    return [value.template, {name: _taken_apart(inner) for name, inner in value.values.items()}]


def _put_together(saved: Any) -> Any:
    if not isinstance(saved, list):
        return saved
    template, values = saved
    values = {name: _put_together(inner) for name, inner in values.items()}
    return Message(template).format(**values) if values and _PLAIN_TEMPLATE.fullmatch(template) else Message(template)


def _with_messages(content: Any, known: dict[str, Message]) -> Any:
    if isinstance(content, dict):
        return {known.get(key, key): _with_messages(value, known) for key, value in content.items()}
    if isinstance(content, list):
        return [_with_messages(item, known) for item in content]
    return known.get(content, content) if isinstance(content, str) else content
