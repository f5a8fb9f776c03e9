"""Days, numbers and lists as people type them, in Chinese or English."""

import contextlib
import re
import unicodedata

import numpy as np

from topiclab.errors import InputError

_DATE = re.compile(r"(\d{4})(?:\s*[-/.年]\s*(?:(\d\d?)(?:\s*[-/.月]\s*(?:(\d\d?)\s*[日号]?)?)?)?|(\d\d)(\d\d))?")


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
    if found := _DATE.fullmatch(plain(text)):
        with contextlib.suppress(ValueError):
            return np.datetime64("-".join(part.zfill(2) for part in found.groups() if part))
    raise InputError("{setting} must be a date such as 2020-01-31, a month or a year, not {text}.").format(
        setting=name, text=repr(text)
    )
