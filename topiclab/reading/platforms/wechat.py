"""WeChat's messages as tables, in the layouts of WeChatMsg (留痕) and of PyWxDump and WeFlow."""

from __future__ import annotations

from topiclab.language.message import Message
from topiclab.reading.table import Platform, Table, holds

PLATFORM = Platform(
    name=Message("a WeChat chat"),
    text=("StrContent", "msg"),
    time="StrTime",
    authors=("Sender", "talker", "NickName", "IsSender"),
    group="room_name",
)

# The column of texts, that of their kinds, and the kinds that someone wrote.
_LAYOUTS = ("StrContent", "Type", ("1", "1.0")), ("msg", "type_name", ("文本", "text"))


def recognise(table: Table) -> None:
    for text, kind, written in _LAYOUTS:
        if table.has(text, kind) and (table.has("IsSender") or table.has("is_sender")):
            table.platform = PLATFORM
            table.leave_out(~holds(table.cells[kind], *written), Message("not a text message"))
