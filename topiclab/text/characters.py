"""One spelling for each character, and what kind of character it is."""

from __future__ import annotations

import functools
import re
import unicodedata
from collections.abc import Sequence
from itertools import chain

import numpy as np

from topiclab.text.chinese import HAS_HAN, to_simplified
from topiclab.typed import unquoted

PUNCTUATION, SPACE, FULL_STOP, LETTER, HAN = range(5)
_CASED_AND_COMPATIBLE = (range(0x3400), range(0xA500, 0xAC00), range(0xF900, 0x10000), range(0x1D400, 0x1D800))
_LOOKALIKES = {"’": "'", "‘": "'", "ʼ": "'", "´": "'", "`": "'", "‐": "-", "‑": "-", "İ": "i"}


@functools.cache
def _tables() -> tuple[np.ndarray, np.ndarray]:
    folded = np.arange(0x110000, dtype=np.uint32)
    kinds = np.zeros(0x110000, np.uint8)
    kinds[0x3400:0x4DC0] = kinds[0x4E00:0xA000] = kinds[0x20000:0x32400] = HAN
    kinds[0xAC00:0xD7A4] = LETTER
    for code in chain(*_CASED_AND_COMPATIBLE):
        character = chr(code)
        category = unicodedata.category(character)
        if category[0] in "LM" or category == "Nd":
            kinds[code] = LETTER
        # Circled and raised signs, such as ① and ², are not the digits that they would be turned into.
        if category not in ("No", "So", "Nl"):
            plain = unicodedata.normalize("NFKC", character).lower()
            if plain != character and len(plain) == 1:
                folded[code] = ord(plain)
    for character, plain in _LOOKALIKES.items():
        folded[ord(character)] = ord(plain)
    kinds[0xFE00:0xFE10] = kinds[0x20D0:0x2100] = PUNCTUATION  # marks that turn a sign into an emoji
    kinds[ord("〇")] = HAN
    kinds[ord(" ")] = SPACE
    kinds[[ord(mark) for mark in ".!?;。…\n"]] = FULL_STOP
    return folded, kinds


def code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32)


def fold(text: str, simplified: bool, taiwan: bool = True) -> np.ndarray:
    """The code points of the text in lower case and ordinary width, and in simplified Chinese if asked."""
    if simplified and HAS_HAN.search(text):
        text = to_simplified(text, taiwan)
    return _tables()[0].take(code_points(text))


def kinds_of(codes: np.ndarray) -> np.ndarray:
    return _tables()[1].take(codes)


def fold_terms(terms: Sequence[str], simplified: bool, taiwan: bool = True) -> list[str]:
    """Terms that the user typed, spelt as they would be in a post."""
    lines = "".join(re.sub(r"[\s\x00-\x1f\ufeff]+", " ", unquoted(term)).strip() + "\n" for term in terms)
    return fold(lines, simplified, taiwan).tobytes().decode("utf-32-le").split("\n")[:-1]
