"""The lists of words that ship in assets/."""

from __future__ import annotations

import functools

from topiclab.bundled import ASSETS

STOP_WORDS = ("stopwords/chinese.txt", "stopwords/english.txt")
FRAGMENTS = ("stopwords/fragments.txt",)
CHINESE_WORDS = ("chinese_words.txt",)
FORMS = ("english_forms.txt",)
NAMES = ("english_names.txt",)


@functools.cache
def listed(files: tuple[str, ...]) -> frozenset[str]:
    lines = (line for file in files for line in (ASSETS / file).read_text("utf-8").splitlines())
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())
