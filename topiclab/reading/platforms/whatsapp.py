"""WhatsApp's "Export chat". The phone's language and region decide how dates and notices are written.

Android:  13/03/2024, 9:05 am - Name: text
iPhone:   [2024/3/13 上午9:05:00] Name: text
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from topiclab.language.message import Message
from topiclab.reading.decoding import Text
from topiclab.reading.platforms.rows import MEDIA, NOTICE, Row, Tally, handle, messages
from topiclab.reading.table import Platform

PLATFORM = Platform(name=Message("a WhatsApp chat"), text=("text",), time="time")
IN_ARCHIVE = r"(^|/)_chat\.txt$"

_OWN = "\u200e"
"""An iPhone puts this invisible mark before all that the app wrote itself, in any language."""
_HEADING = re.compile(
    rf"[\ufeff{_OWN}]?(?P<bracket>\[)?(?P<date>\d{{1,4}}[-/.年] ?\d\d?[-/.月] ?\d{{1,4}})[.日]?,?\s\s?"
    r"(?:[a-zà]{1,3}\s)?(?P<clock>(?:[^\W\d]{2}\s?)?\d\d?[:.]\d\d(?:[:.]\d\d)?(?:\s?[^\W\d]{1,5}\.?(?:\s?[mM]\.)?)?)"
    r"(?(bracket)\]|(?:\s[-–]|:))\s(?P<rest>.*)"
)
# A colon inside quotation marks is part of a group's name, in a notice.
_SENDER = re.compile(r'((?:[^:"“”]|["“][^:"“”]*["”]){1,80}):(?:\s|$)')
_ATTACHMENT = re.compile(
    rf"(?im)^{_OWN}?(?:<[^<>\n]{{2,60}}>|<[^<>:：\n]{{2,20}}[:：] ?\d{{8}}-[^<>\n]+>"
    r"|(?:[A-Z]{3}-\d{8}-WA\d+\.\w* ?[(（][^()\n]+|.*\((?:file attached|文件附件|附件檔案|檔案附件))[)）]"
    r"|(?:image|video|audio|sticker|gif|document|contact card|video note) omitted"
    r"|(?:[图圖视視影音语語贴貼文联聯]\w{1,4}|GIF ?\w{0,3})已被?(?:略去|忽略|省略)"
    r"|(?:location|位置)[:：] ?https://\S+|live location shared)$"
)
_EDITED = re.compile(rf"(?i){_OWN}?<(?:this message was edited|[^<>\n]{{2,8}}(?:编辑|編輯)过?)>$")
_NOTICE = re.compile(
    r"(?is)(?:this message was deleted|you deleted this message|waiting for this message|null"
    r"|missed (?:group )?(?:voice|video) call|messages and calls are end-to-end encrypted.*|POLL:\n.*"
    r"|[消讯訊]息[和与與]通[话話]已.{0,12}加密.*|正在等待此消息"
    r"|[这此]条?消息已被?删除|[你您]已?删除了?[这此]条?消息|此訊息已被?刪除|[你您]已刪除此訊息|未接[语語视視][音频訊像][通来來].)[.。]?"
)
_MENTION = re.compile("@\u2068([^\u2068\u2069\n]*)\u2069")


def is_start(start: str) -> bool:
    """A list of dated posts can look alike, but it names no senders."""
    lines = [line for line in start.split("\n", 200)[:200] if line.strip()]
    rests = [found["rest"] for line in lines if (found := _HEADING.match(line))]
    if not rests or not (_HEADING.match(lines[0]) or 2 * len(rests) > len(lines)):
        return False
    names_itself = re.search("(?i)end-to-end encrypted|端[到对對]端加密|WhatsApp", rests[0]) is not None
    return names_itself or 2 * sum(bool(_SENDER.match(rest)) for rest in rests) >= len(rests)


def posts(text: Text, tally: Tally) -> Iterator[Row]:
    for heading, more in messages(text.lines(), _HEADING, tally):
        sender = _SENDER.match(heading["rest"])
        body = "\n".join([heading["rest"][sender.end() :], *more]).strip() if sender else ""
        body = _EDITED.sub("", body).rstrip()
        written = _ATTACHMENT.sub("", body).strip()
        if heading.string.startswith(_OWN) and heading["bracket"]:  # An attachment, which follows its caption.
            written = "" if re.search(f"• {_OWN}|\\.\\w{{3,4}} {_OWN}", written) else written.partition(_OWN)[0].strip()
        if body and not written:
            tally.skipped[MEDIA] += 1
        elif not sender or (heading["bracket"] and written.startswith(_OWN)) or _NOTICE.fullmatch(written.strip(_OWN)):
            tally.skipped[NOTICE] += 1
        else:
            author = " ".join(sender[1].split()).strip("~ \u202a\u202c" + _OWN)
            yield {"time": _time(heading), "author": author, "text": _MENTION.sub(lambda m: handle(m[1]), written)}


def _time(heading: re.Match[str]) -> str:
    date, clock = heading["date"], re.sub(r"(?i)([ap])\.\s?m\.", r"\1m", heading["clock"])
    if clock[0].isdigit():  # Only East Asian phones, which put 上午 first, ever begin with a year of two digits.
        date = re.sub(r"^(\d\d?\D\d\d?\D)(\d\d)$", r"\g<1>20\2", date)
    return f"{date} {clock}"
