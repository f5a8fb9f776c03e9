"""Noticing posts in languages other than Chinese and English, which have no stop words, segmenter or emotions here."""

from __future__ import annotations

import re
from collections import Counter

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from topiclab.language.message import Message
from topiclab.text.cleaning import HAN, clean
from topiclab.text.tokens import flags

MUCH = 0.2
"""The share of posts from which they are mentioned."""
_SAMPLE = 400
_HANDLED = ""
_OTHER = Message("another language")
_JAPANESE = Message("Japanese")
_KANA = "[ぁ-ねは-ゖァ-ヺｦ-ｯｱ-ﾝ]"  # Without の, which Chinese borrows.
_SCRIPTS = {
    Message("Korean"): r"\p{Hangul}",
    Message("Russian or another language in Cyrillic letters"): r"\p{Cyrillic}",
    Message("Arabic or another language in its letters"): r"\p{Arabic}",
    Message("Hindi or another language in Devanagari"): r"\p{Devanagari}",
    Message("Thai"): r"\p{Thai}",
    _OTHER: r"[^\PL\p{Latin}\p{Han}\p{Hiragana}\p{Katakana}\p{Common}]",
}
# Common in their language, and rare in English.
_SMALL_WORDS = {
    _HANDLED: "the and of to is for that with this you are it my be have at not but what how from",
    Message("Spanish"): "el la los las de del que y en un una es por para con pero muy está más lo se mi",
    Message("Portuguese"): "de que não um uma é para mais muito está da na os em eu você meu por se",
    Message("French"): "le la les de des du et est un une je pas pour que qui dans ce sur avec il en très nous",
    Message("German"): "der die das und ist nicht ich ein eine mit zu auf für es sich den auch wir sehr von im",
    Message("Italian"): "il la di che è non un una sono della del con più molto anche gli ma questo nel",
    Message("Dutch"): "de het een en niet ik dat op voor ook zijn maar naar er te weer heel geen",
    Message("Indonesian or Malay"): "yang dan di ini itu tidak dengan untuk ada saya aku dari ke sudah lagi tak yg",
    Message("Turkish"): "bir ve bu için çok da de ama ne gibi daha yok değil ile mi yine",
    Message("Polish"): "nie się na że jest jak ale już tak bardzo czy dla mnie jestem",
    Message("Vietnamese"): "và là của không có một được cho này tôi người rất với những",
    Message("Filipino"): "ang ng sa na mga ako ko lang naman hindi yung mo ka ay",
    Message("Swedish, Danish or Norwegian"): "och og att är er det inte ikke jag jeg på som för med har en",
}


def are_japanese(texts: pa.Array) -> np.ndarray:
    """Chinese posts use a few kana too, as ornaments."""
    found = flags(pc.match_substring_regex(texts, _KANA))
    some = texts.filter(found)
    found[found] = 4 * _count(some, _KANA) >= _count(some, f"[{HAN}]")
    return found


def language_notes(texts: pd.Series | pa.Array) -> list[str]:
    """A warning, if much of a sample of the posts is in another language."""
    texts = pa.array(texts)
    sample = [texts[row].as_py()[:300] for row in range(0, len(texts), len(texts) // _SAMPLE + 1)]
    found = Counter(_languages(clean(pa.array(sample, pa.large_string()))))
    del found[_HANDLED]
    if not found or found.total() < MUCH * len(sample):
        return []
    note = Message(
        "About {share:.0%} of the posts are in neither Chinese nor English, and most of those seem to be in "
        "{language}. topiclab does not handle that language: its small words will fill the topics unless you add them "
        "to your stop words, its words may be cut wrongly, and its emotions are not read."
    )
    return [note.format(share=found.total() / len(sample), language=found.most_common(1)[0][0])]


def _languages(texts: pa.Array) -> list[str]:
    # A Chinese character says about as much as three letters.
    letters = {_HANDLED: _count(texts, r"\p{Latin}") + 3 * _count(texts, f"[{HAN}]") + 2}
    letters |= {name: _count(texts, script) for name, script in _SCRIPTS.items()}
    scripts = [list(letters)[place] for place in np.argmax(list(letters.values()), axis=0)]
    return [
        _JAPANESE if is_japanese else script or _by_small_words(text)
        for text, script, is_japanese in zip(texts.to_pylist(), scripts, are_japanese(texts), strict=True)
    ]


def _by_small_words(text: str) -> str:
    words = set(re.findall(r"\w+", text.lower()))
    hits = {name: len(words.intersection(small.split())) for name, small in _SMALL_WORDS.items()}
    best = max(hits, key=hits.__getitem__)
    is_accented = sum(bool(re.search("[à-öø-ž]", word)) for word in words) > 1
    return _OTHER if is_accented and not hits[best] else best


def _count(texts: pa.Array, pattern: str) -> np.ndarray:
    return pc.count_substring_regex(texts, pattern).to_numpy()
