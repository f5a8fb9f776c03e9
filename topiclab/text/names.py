"""Names that lower case or the stop lists would destroy: WHO and who, New York and york."""

from __future__ import annotations

import re
from collections.abc import Collection

import numpy as np

from topiclab.text.characters import code_points
from topiclab.text.scanning import POST_END, UNIT, UNIT_END
from topiclab.text.word_lists import NAMES, STOP_WORDS, listed

CAPITAL_NAMES = ("WHO", "US", "IT", "AIDS", "IE", "HTTP")
"""In capitals these are names, and stay in capitals. In lower case they are stop words, or another word."""

# British papers write Aids. A hashtag that is kept whole, and a word such as non-US or IT'LL, are left as they are.
_CAPITALS = re.compile(
    rf"(?:{'|'.join(CAPITAL_NAMES)}|Aids)(?![A-Za-z0-9_]|['’][A-Z]|[^{UNIT}{UNIT_END}{POST_END}]{{0,40}}{UNIT_END})"
)
_WORD_BEFORE = re.compile(r"([A-Za-z0-9_']+)([ -]?)$")
_WORDS_AFTER = re.compile(r"(?: ([A-Za-z']+))?(?: ([A-Za-z']+))?")


def listed_names() -> list[tuple[str, ...]]:
    return sorted(tuple(name.split("_")) for name in listed(NAMES))


def restore_capitals(text: str, folded: np.ndarray, names: Collection[str]) -> None:
    """Put these of CAPITAL_NAMES back into the folded code points of the text, but not where it only shouts."""
    for found in _CAPITALS.finditer(text):
        if (name := found[0].upper()) in names and _is_name(text, *found.span()):
            folded[found.start() : found.end()] = code_points(name)


def _is_name(text: str, start: int, end: int) -> bool:
    before, gap = found.groups() if (found := _WORD_BEFORE.search(text, max(start - 20, 0), start)) else ("", " ")
    after, later = found.groups("") if (found := _WORDS_AFTER.match(text, end)) else ("", "")
    if gap != " ":
        return False
    if text[start:end] == "Aids":
        return not (before.istitle() or after.istitle())
    if text[start:end] == "AIDS":
        return before != "HEARING"
    # LOVE IT and WHO IS shout; US FDA and WHO: MERS do not.
    shouts_on = _shouts(after) and (_shouts(later) or after.lower() in listed(STOP_WORDS))
    return not (_shouts(before) or shouts_on)


def _shouts(word: str) -> bool:
    return len(word) > 1 and word.isupper()
