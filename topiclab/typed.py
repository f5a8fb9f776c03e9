"""Days, numbers and lists as people type them, in Chinese or English."""

import contextlib
import re
import unicodedata
from datetime import datetime

import numpy as np

from topiclab.errors import InputError

_DATE = re.compile(r"(\d{4})(?:\s*[-/.年]\s*(?:(\d\d?)(?:\s*[-/.月]\s*(?:(\d\d?)\s*[日号]?)?)?)?|(\d\d)(\d\d))?")
_NAMED_MONTHS = {"%d %B %Y": "D", "%d %b %Y": "D", "%B %d %Y": "D", "%b %d %Y": "D", "%B %Y": "M", "%b %Y": "M"}
_MARKS = ",，、;；"
_QUOTED = r'["“]\s*([^"“”\s][^"“”]*)["”]'
_DIVIDER = re.compile(rf"[{_MARKS}]|(?<=[\u3400-\u9fff])\s+(?=[\u3400-\u9fff])")
_UNITS = {
    r"h|hrs?|hours?|hourly|小[时時]": (1, "hour"),
    r"d|days?|daily|[天日]": (1, "day"),
    r"w|wks?|weeks?|weekly|[周週]|星期|礼拜": (1, "week"),
    r"m|mo|months?|monthly|月": (1, "month"),
    r"q|quarters?|quarterly|季度?": (3, "month"),
    r"half[ -](?:a )?years?|半年": (6, "month"),
    r"y|yrs?|years?|yearly|年": (12, "month"),
}
_NUMERALS = "one一 two二 three三 four四 five五 six六 seven七 eight八 nine九 ten十"
_COUNTS = {"": 1, "a": 1, "两": 2, "兩": 2, "双": 2} | {
    word: count for count, pair in enumerate(_NUMERALS.split(), 1) for word in (pair[:-1], pair[-1])
}


def plain(text: str) -> str:
    """Without outer spaces, and with full-width letters and every kind of dash as their usual selves."""
    return re.sub(r"[‐-―−]", "-", unicodedata.normalize("NFKC", text)).strip()


def number(text: str, kind: type = float) -> float | str:
    """The text itself if it is no such number, for the caller to refuse in its own words."""
    try:
        return kind(plain(text))
    except ValueError:
        return text.strip()


def span(text: str, name: str) -> np.datetime64:
    """A year, month or day in its own unit, so that adding 1 gives its end. `name` is that of its field."""
    if (found := _span(text)) is None:
        raise InputError("{setting} must be a date such as 2020-01-31, a month or a year, not {text}.").format(
            setting=name, text=repr(text)
        )
    return found


def days(text: str) -> np.ndarray | None:
    """The first day of each date in a list, or None if it holds anything else."""
    dates = [date for part in entries(text) for date in (part.split() if _span(part) is None else [part])]
    found = np.array([_span(date) for date in dates], "datetime64[D]")
    return found if dates and not np.isnat(found).any() else None


def length(text: str) -> tuple[int, str] | None:
    """So many of hour, day, week or month, from "2 weeks", "10天" or "每季度". 2020年 is a date."""
    for names, (size, unit) in _UNITS.items():
        pattern = rf"(?:every|each|[每按])?\s*([1-9]\d{{0,4}}|{'|'.join(_COUNTS)})[ -]?\s*[个個]?(?:{names})"
        if (found := re.fullmatch(pattern, plain(text).lower())) and _span(text) is None:
            return size * (_COUNTS.get(found[1]) or int(found[1])), unit
    return None


def entries(line: str) -> list[str]:
    """The parts of a list. Spaces part only Chinese from Chinese, so that "type 2 diabetes" is one term.

    A part in quotes stays whole.
    """
    pieces = re.split(rf"(?:^|(?<=[{_MARKS}]))\s*{_QUOTED}\s*(?=[{_MARKS}]|$)", line)
    found: list[str] = []
    for place, piece in enumerate(pieces):
        found += [as_entry(piece.strip())] if place % 2 else _DIVIDER.split(piece)
    return [part.strip() for part in found if part.strip()]


def search_terms(query: str) -> list[str]:
    """Its words and its "quoted phrases"."""
    return [phrase or word for phrase, word in re.findall(rf"{_QUOTED}|([^\s{_MARKS}]+)", query)]


def as_entry(term: str) -> str:
    """In quotes if a list would otherwise part it."""
    return f'"{term}"' if _DIVIDER.search(term) else term


def unquoted(entry: str) -> str:
    return found[1] if (found := re.fullmatch(_QUOTED, entry)) else entry


def _span(text: str) -> np.datetime64 | None:
    if found := _DATE.fullmatch(plain(text)):
        with contextlib.suppress(ValueError):
            return np.datetime64("-".join(part.zfill(2) for part in found.groups() if part))
    for form, unit in _NAMED_MONTHS.items():
        with contextlib.suppress(ValueError):
            return np.datetime64(datetime.strptime(re.sub(r"[,.-]", " ", plain(text)), form)).astype(f"M8[{unit}]")
    return None
