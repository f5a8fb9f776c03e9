"""The libraries that know Chinese. Each is loaded when Chinese is first met."""

from __future__ import annotations

import functools
import logging
import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

HAS_HAN = re.compile("[\u3400-\u9fff\U00020000-\U000323ff]")
_PAUSE, _AT_ONCE = re.compile("[\n，]"), 6000
"""The words of so many characters stay in the processor's cache."""
# Taiwan writes 著 for 着 too. It stays in words on writing and fame, such as 原著, 显著 and 著名.
_PARTICLE_ZHE = re.compile("著(?<![显卓昭土原名巨专论编译合拙遗撰所]著)(?![名作称述者])")


def word_lengths(text: str, segmenter: str = "rjieba", guesses: bool = True) -> np.ndarray:
    """In characters, of each word that the text is cut into. `guesses` are words that no dictionary has."""
    segment, lengths, start = _segmenter(segmenter, guesses), [np.arange(0)], 0
    while start < len(text):
        end = found.end() if (found := _PAUSE.search(text, start + _AT_ONCE)) else len(text)
        words, start = segment(text[start:end]), end
        lengths.append(np.fromiter(map(len, words), np.int64, len(words)))
    return np.concatenate(lengths)


def _segmenter(name: str, guesses: bool) -> Callable[[str], list[str]]:
    if name == "jieba":
        import jieba

        jieba.setLogLevel(logging.WARNING)
        return functools.partial(jieba.lcut, HMM=guesses)
    import rjieba

    return functools.partial(rjieba.cut, hmm=guesses)


def is_known(word: str) -> bool:
    """Whether the word is in the segmenter's dictionary."""
    import rjieba

    return rjieba.has_word(word)


def tags(words: Sequence[str]) -> list[str]:
    """Each word's part of speech in the segmenter's dictionary. New words are mostly names, so they count as nouns."""
    if not words:
        return []
    import rjieba

    tagged = (rjieba.tag(word, False) for word in words)
    return [parts[0][1] if len(parts) == 1 else "n" for parts in tagged]


def has_a_name(text: str) -> bool:
    """Whether the segmenter takes any word of it for a person's name."""
    import rjieba

    return any(tag.startswith("nr") for _, tag in rjieba.tag(text))


def to_simplified(text: str, taiwan: bool = True) -> str:
    """OpenCC's own table for Taiwan would spoil text that is simplified already (什么 to 什幺, 显著 to 显着)."""
    text = _converter().convert(text)
    return _PARTICLE_ZHE.sub("着", text).replace("妳", "你").replace("牠", "它") if taiwan else text


@functools.cache
def _converter() -> Any:
    import opencc

    return opencc.OpenCC("t2s")
