"""Taking out what the platform, not the author, put in a post. Patterns are RE2, so time is linear in the text."""

from __future__ import annotations

import html
import re
from collections.abc import Callable, Iterable

import pyarrow as pa
import pyarrow.compute as pc

HAN = "\u3400-\u9fff"
_NAME = rf"[\p{{Latin}}0-9_·{HAN}-]"
# Only characters that an address can hold, so that the text after a link survives without a space between.
_ADDRESS = r"[A-Za-z0-9_.~:/?=&%+;!*$,|-]"
_PATH = rf"{_ADDRESS}*(?:[#@][A-Za-z0-9_!/=.-]{_ADDRESS}*)?"
_DOMAIN = r"(?:com|org|gov|edu|cn|co\.uk)"
_ENTITY = r"&(?:amp;)*(?:[A-Za-z]{2,8}|#[0-9]{2,6}|#[xX][0-9A-Fa-f]{2,5});"
_QUOTED = r"(?s)(?:(?://|／／) ?[@＠]|\b[RM]T:? ?[@＠]).*"

_LINKS = (
    r"https?://t\.cn/[A-Za-z0-9]+",
    rf"(?i:https?://|\bwww\.){_PATH}",
    r"[A-Za-z0-9._+-]+@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)*\.[A-Za-z]{2,}",
    rf"\b(?:[A-Za-z0-9-]+\.)+(?:{_DOMAIN}|ly|be|co|me|gl|gd|io|it|tt|ms|st|pr|ws|tv|im|cc|us)/{_PATH}",
    # With a capital and no path, as in Amazon.com, it is a name.
    rf"\b(?:[a-z0-9-]+\.)+{_DOMAIN}\b",
    r"\bh(?:t|tt|ttps?:?/?)? ?(?:…|\.\.\.)",
)
_MARKUP = (
    r"<(?:phone|email|id|url|user|number)>",
    r"</?(?:br|p|a|b|i|em|span|div|img|strong) ?/?>|<(?:a|p|span|div|img) [a-z-]+=[^<>]*>",
    r"\[(?:NAME|RELIGION|URL|USER|deleted|removed|/?cp|组图共[0-9]+张|超话|地点|视频|图片)\]|\[em\]e[0-9]+\[/em\]",
    r"\B/?u/[A-Za-z0-9_-]{3,}",
)
_LEFTOVERS = (
    "转发微博|轉發微博|(?:展开|收起)全文[cd]?|(?:\\.\\.\\.|…) ?全文|O?网页链接|O?網頁鏈接",
    "(?:查看|分享)图片|分享视频|评论配图|转发理由[:：]|原始用户[:：]|显示地图",
    "[（(](?:分享自|来自 ?@)[^()（）]{0,30}[)）]",
    rf"(?:(?:\bL|[@＠]){_NAME}{{1,20}} ?|\s{_NAME}{{1,15}})?的(?:微博视频|秒拍视频|微博直播)",
    r"\s原图\s*$|^Repost$|\b[RM]T:? ?[@＠][A-Za-z0-9_]+:|\b(?:[RM]T|[Vv]ia|[Hh]/?[Tt]):? *(?P<handle>[@＠])",
)
_STEPS = (
    (r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\x{a0}\x{2000}-\x{200b}\x{3000}\x{e000}-\x{f8ff}\x{fffc}\x{fffd}]", " "),
    (r"[\x{ad}\x{200e}\x{200f}\x{202a}-\x{202e}\x{2060}\x{feff}]", ""),
    ("|".join(_LINKS + _MARKUP), " "),
    ("|".join(_LEFTOVERS), r" \1"),
)
_HANDLE_STEPS = (
    # A colon shows where a handle ends.
    (rf"(?:(?://|／／) ?|回复|回覆)[@＠]{_NAME}{{1,30}} ?[:：]", "\n"),
    (rf"[@＠][A-Za-z0-9_-]{{0,20}}[{HAN}]{{0,8}}[:：]", " "),
    # Without one, Chinese is text after the stand-in of an anonymised file, and where it is too long for a handle.
    (rf"[@＠]user[0-9]*([{HAN}])", r" \1"),
    (rf"[@＠][A-Za-z0-9_]*((?:[{HAN}]{_NAME}*){{13}}|[{HAN}]{{9,}}[，。！？])", r" \1"),
    (rf"(?://)?[@＠]{_NAME}+(?:\.[a-z0-9_]+)*", " "),
)
_SPACE_STEPS = ((r"\s*\n\s*", "\n"), (r"[ \t\r]{2,}|[\t\r]", " "))


def clean(texts: pa.Array) -> pa.Array:
    """The texts without links, handles, addresses and platform leftovers. Emoji, [emoticons] and hashtags stay."""
    texts = _replace(_where_found(texts, _ENTITY, _unescape), _STEPS)
    texts = _where_found(texts, "[@＠]", lambda some: _replace(some, _HANDLE_STEPS))
    return pc.utf8_trim_whitespace(_replace(texts, _SPACE_STEPS))


def own_comment(texts: pa.Array) -> pa.Array:
    """What each user wrote before the post that they pass on with //@ or RT @. Use it before `clean`."""
    return pc.replace_substring_regex(texts, _QUOTED, "")


def _replace(texts: pa.Array, steps: Iterable[tuple[str, str]]) -> pa.Array:
    for pattern, replacement in steps:
        texts = pc.replace_substring_regex(texts, pattern, replacement)
    return texts


def _where_found(texts: pa.Array, pattern: str, change: Callable[[pa.Array], pa.Array]) -> pa.Array:
    found = pc.match_substring_regex(texts, pattern)
    return pc.replace_with_mask(texts, found, change(texts.filter(found))) if found.true_count else texts


def _unescape(texts: pa.Array) -> pa.Array:
    entity = re.compile(_ENTITY)
    return pa.array([entity.sub(_character, text) for text in texts.to_pylist()], texts.type)


def _character(entity: re.Match[str]) -> str:
    # Exports often escape twice, as in &amp;gt;.
    return html.unescape("&" + entity[0][1:-1].rpartition(";")[2] + ";")
