"""The text file of QQ's message manager. Each message follows a line such as `2024-03-13 9:05:00 Name(10001)`."""

from __future__ import annotations

import re
from collections.abc import Iterator

from topiclab.language.message import Message
from topiclab.reading.decoding import Text
from topiclab.reading.platforms.rows import MEDIA, NOTICE, Row, Tally, messages
from topiclab.reading.table import Platform

PLATFORM = Platform(name=Message("a QQ chat"), text=("text",), time="time", authors=("author",), group="chat")

_BANNER = "消息记录（此消息记录为文本格式"
_HEADING = re.compile(
    r"消息对象[:：](?P<chat>.*)|消息分组[:：]|={20}|" + _BANNER + r"|"
    r"(?P<time>\d{4}[-/]\d\d?[-/]\d\d? (?:[上下]午 ?)?\d\d?:\d\d:\d\d(?: [AP]M)?)(?: (?P<sender>.*)|$)"
)
_ACCOUNT = re.compile(r"(?:\((\d{5,12})\)|<([^<>@\s]+@[^<>@\s]+)>)$")
_SYSTEM = "10000", "1000000"
_MEDIA = re.compile(r"(?:\[(?:图片|表情|语音|视频|文件|闪照|QQ红包)\]\s*)+(?:请使用.{0,8}QQ.{0,20})?")
_NOTICE = re.compile(r".{0,40}撤回了一条(?:成员)?消息.{0,20}")


def is_start(start: str) -> bool:
    """A part that was cut from a group's file has no banner, but its senders have their numbers."""
    first = _HEADING.match(start.lstrip())
    return _BANNER in start[:200] or bool(first and _ACCOUNT.search((first["sender"] or "").strip()))


def posts(text: Text, tally: Tally) -> Iterator[Row]:
    chat = ""
    for heading, lines in messages(text.lines(), _HEADING, tally):
        chat = heading["chat"] or chat
        if not heading["time"]:
            continue
        name, body = heading["sender"] or "", "\n".join(lines).strip()
        found = _ACCOUNT.search(name)
        name, account = (name[: found.start()], found[1] or found[2]) if found else (name, name)
        if account in _SYSTEM or _NOTICE.fullmatch(body):
            tally.skipped[NOTICE] += 1
        elif _MEDIA.fullmatch(body):
            tally.skipped[MEDIA] += 1
        else:
            yield {"time": heading["time"], "chat": chat, "author": account, "name": name, "text": body}
