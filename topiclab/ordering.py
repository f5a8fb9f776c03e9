"""The order that the names of groups have of themselves: ratings, ages, dates, weekdays."""

import calendar
import re
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from topiclab import typed

_NUMBER = re.compile(r"(?:(?<![\w.+])-)?\d+(?:,\d{3}(?!\d))*(?:\.\d+)?")
_BELOW = re.compile(r"[<≤]|under|below|less|fewer|以下|小于|不足")
_BEFORE_AMOUNT = re.compile(r"^(?:\W|under|below|over|above|(?:less|fewer|more) than|小于|大于|不足)*")
_SIZES = {"k": 1e3, "千": 1e3, "w": 1e4, "万": 1e4, "m": 1e6}
_NUMERALS = ["一", "二", "三", "四", "五", "六", "七", "八", "九", "十", "十一", "十二"]
_SCALES = [
    *([name.lower() for name in names if name] for names in (calendar.day_name, calendar.day_abbr)),
    *([name.lower() for name in names if name] for names in (calendar.month_name, calendar.month_abbr)),
    *([f"{before}{day}" for day in "一二三四五六日天"] for before in ("周", "星期")),
    *([f"{numeral}{after}" for numeral in _NUMERALS] for after in ("", "星", "级", "月", "线", "线城市")),
    ["★" * stars for stars in range(1, 6)],
    ["very low", "low", "medium", "moderate", "high", "very high"],
    ["very poor", "poor", "fair", "average", "good", "very good", "excellent"],
    ["strongly disagree", "disagree", "neutral", "agree", "strongly agree"],
    ["very dissatisfied", "dissatisfied", "neutral", "satisfied", "very satisfied"],
    ["very negative", "negative", "neutral", "positive", "very positive"],
    ["低", "中", "高"],
    ["差评", "中评", "好评"],
    ["负面", "消极", "中性", "积极", "正面"],
    ["非常不满意", "不满意", "一般", "满意", "非常满意"],
]


def in_order(names: Iterable[str]) -> list[str]:
    """By their own order if most have one, with such as "unknown" last. Otherwise as they come."""
    names = list(names)
    texts = {name: typed.plain(name).lower() for name in names}
    ways: list[Callable[[str], Any]] = [*(partial(_place, scale) for scale in _SCALES), _amount]
    places = max(({name: place for name, text in texts.items() if (place := way(text))} for way in ways), key=len)
    # Names such as cnn1 and bbc24 have numbers, but no common scale.
    if len(places) <= len(names) / 2 or len({place[0] for place in places.values()}) > 1:
        return names
    return [*sorted(places, key=places.__getitem__), *(name for name in names if name not in places)]


def _place(scale: list[str], text: str) -> tuple[str, int] | None:
    return ("", scale.index(step)) if (step := text.rstrip("☆")) in scale else None


def _amount(text: str) -> tuple[str, float, bool, list[float]] | None:
    """What stands before its first number, that number, whether it is the least of a range, and its other numbers."""
    if not (found := list(_NUMBER.finditer(text))):
        return None
    first, *others = (float(number[0].replace(",", "")) for number in found)
    size = re.match(r"[kwm](?![a-z])|[千万]", text[found[0].end() :])
    before = _BEFORE_AMOUNT.sub("", text[: found[0].start()])
    return before, first * (_SIZES[size[0]] if size else 1), not _BELOW.search(text), others
