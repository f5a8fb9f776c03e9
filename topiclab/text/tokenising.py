"""From cleaned text to every word in it. Nothing is left out yet, so the result serves any list of stop words."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from topiclab.kernels.threads import in_threads, thread_count
from topiclab.language.message import Message
from topiclab.progress import SILENT, Progress
from topiclab.text import chinese
from topiclab.text.characters import fold
from topiclab.text.cleaning import HAN
from topiclab.text.languages import are_japanese
from topiclab.text.names import CAPITAL_NAMES, restore_capitals
from topiclab.text.preparation import Preparation
from topiclab.text.scanning import POST_END, UNIT, UNIT_END, scan
from topiclab.text.sequences import Patterns
from topiclab.text.tokens import Tokens, flags, looked_up, numbered, ranges, starts_of
from topiclab.text.word_lists import CHINESE_WORDS, listed
from topiclab.utf8 import cut, joined

Output = TypeVar("Output")
BATCH_BYTES = 1 << 21

_EMOTICON = (
    rf"\[(?:[a-zA-Z]{{0,4}}[{HAN}]{{1,6}}[a-zA-Z]{{0,3}}"
    r"|(?i:doge|good|ok|no|haha|smile|grin|facepalm|sob|cry|lol|rose|heart|thumbsup|chuckle|joyful|shy|angry))\]"
)
# Bilibili's [pack_name] and Weibo's [哆啦A梦吃惊], but not the index of rows[first_row].
_IN_NAME = r"[^\[\]_\n]"
_LONG_EMOTICON = (
    rf"\[(?:(?:tv|{_IN_NAME}{{0,20}}[{HAN}]{_IN_NAME}{{0,20}})_[^\[\]\n]{{1,24}}"
    rf"|\w{{1,30}}_{_IN_NAME}{{0,10}}[{HAN}]{_IN_NAME}{{0,10}}|[{HAN}]{{1,4}}[A-Za-z][{HAN}]{{1,4}})\]|\B\[\w+_\w+\]"
)
# \B: the # of C# opens nothing.
_IN_TAG, _TAG_EDGE = r"[^#＃\n]", r"[^#＃\s]"
_PAIRED_TAG = rf"(?:{_TAG_EDGE}{_IN_TAG}{{0,32}})?[{HAN}](?:{_IN_TAG}{{0,32}}{_TAG_EDGE})?[#＃]"
_OPEN_TAG = rf"[0-9_]*[\p{{Latin}}\p{{Cyrillic}}][\p{{Latin}}\p{{Cyrillic}}0-9_]*(?:[#＃]\B)?|[{HAN}]{{1,12}}"
_HASHTAG = rf"\B[#＃](?:{_PAIRED_TAG}|{_OPEN_TAG})"
_TAG_ENDING_LIKE_C_SHARP = rf"\B(#[^#\s]*[{HAN}][cCfF])#"
_TRANSPORT_LINE = "(?:\\b[0-9]{1,2}|[一二三四五六七八九十]{1,3})号线"
_JIEBA_ENTRY = re.compile(rf"([{HAN}]+)(?: \d+)?(?: n[a-z]?| v| a)?")
_WHOLE_WITH_DOTS = re.compile(r"[\d.]+|(?:\w\.)+\w|\w*\.(?:net|js|com|gov|org)|[a-z]*\d+(?:\.\d+)+[a-z]*")
_WHOLE_WITH_HYPHENS = re.compile(
    r"[\d.-]+|(?:[^\W\d]\w*-){1,2}\d+|\d{4}-ncov|[^\W\d]-\w{2,}|[^\W\d]\w+-[^\W\d]"
    r"|(?:anti|bi|co|de|ex|hi|k|multi|non|pre|pro|re|sci|semi|un|wi)-\w+"
)
_WHOLE_WITH_AMPERSAND = re.compile(r"\w{1,2}&\w{1,2}")


def dictionary_terms(preparation: Preparation) -> list[str]:
    """The user's terms, folded. Lines of a jieba dictionary lose their frequency and tag."""
    terms = preparation.folded(preparation.dictionary)
    return sorted({entry[1] if (entry := _JIEBA_ENTRY.fullmatch(term)) else term for term in terms if term})


def _is_word_already(term: str) -> bool:
    """Such a term is not searched for, so that 猫 does not cut 熊猫 in two, nor c cut c++."""
    if re.fullmatch(f"[{HAN}]{{2,}}", term):
        return chinese.is_known(term)
    return bool(re.fullmatch(f"[a-z0-9]+|[{HAN}]", term))


@dataclass(frozen=True)
class Tokeniser:
    """The settings that decide where words are cut."""

    terms: tuple[str, ...]
    chinese_terms: tuple[str, ...]
    hashtags: str
    simplified: bool
    segmenter: str
    capital_names: tuple[str, ...]
    regional_characters: bool
    long_emoticons: bool

    @classmethod
    def of(cls, preparation: Preparation) -> Tokeniser:
        dictionary = dictionary_terms(preparation)
        terms = tuple(term for term in dictionary if not _is_word_already(term))
        chinese_terms = tuple(sorted(listed(CHINESE_WORDS)))
        # The user's terms match in any case, so a name that is part of one must be folded too.
        taken = set(re.findall("[A-Z]+", " ".join(dictionary).upper()))
        names = tuple(name for name in CAPITAL_NAMES if preparation.keep_names and name not in taken)
        p = preparation
        return cls(
            terms, chinese_terms, p.hashtags, p.simplified, p.segmenter, names, p.regional_characters, p.long_emoticons
        )

    def __call__(self, texts: pa.Array, progress: Progress = SILENT) -> Tokens:
        has_chinese = pc.any(pc.match_substring_regex(texts, f"[{HAN}]")).as_py()
        wanted = *self.terms, *(self.chinese_terms if has_chinese else ())
        terms = Patterns.of_texts(wanted) if wanted else None
        batches = in_batches(lambda batch: self._tokenise(batch, terms), texts, progress, Message("Finding words"))
        words, numbers = numbered(pa.concat_arrays([batch.words for batch in batches]))
        # In sorted order, so that no number, and no hash of numbers, depends on where the batches were cut.
        order = pc.sort_indices(words).to_numpy()
        words, numbers = words.take(order), np.argsort(order).astype(np.int32)[numbers]
        for batch, first in zip(batches, starts_of(np.array([len(batch.words) for batch in batches])), strict=False):
            batch.ids[:] = looked_up(numbers[first:], batch.ids)
        return Tokens(
            words,
            np.concatenate([batch.ids for batch in batches]),
            starts_of(np.concatenate([batch.lengths for batch in batches])),
            np.concatenate([batch.gaps for batch in batches]),
        )

    def _tokenise(self, texts: pa.Array, terms: Patterns | None) -> Tokens:
        text = joined(self._mark_units(texts), POST_END)
        if self.simplified and chinese.HAS_HAN.search(text):
            text = self._simplified(text, texts)
        codes = fold(text, simplified=False)
        restore_capitals(text, codes, self.capital_names)
        pieces, piece_gaps, piece_starts = scan(codes, terms)
        distinct, piece_ids = numbered(pieces)
        pool, firsts, sizes = self._split(distinct)
        words, numbers = numbered(pool)
        sizes = sizes[piece_ids]
        token_starts = starts_of(sizes)
        gaps = np.zeros(token_starts[-1], np.uint8)
        gaps[token_starts[:-1]] = piece_gaps
        return Tokens(words, numbers[ranges(firsts[piece_ids], sizes)], token_starts[piece_starts], gaps)

    def _simplified(self, text: str, texts: pa.Array) -> str:
        """`text` is the texts in one. Japanese ones keep their characters."""
        simplified = chinese.to_simplified(text, self.regional_characters)
        if not self.regional_characters or not (kept := are_japanese(texts)).any():
            return simplified
        pairs = zip(simplified.split(POST_END), text.split(POST_END), [*kept.tolist(), False], strict=True)
        return POST_END.join(old if is_kept else new for new, old, is_kept in pairs)

    def _mark_units(self, texts: pa.Array) -> pa.Array:
        units = [_EMOTICON, _TRANSPORT_LINE, *[_LONG_EMOTICON] * self.long_emoticons]
        if self.hashtags == "whole":
            units.append(_HASHTAG)
        elif self.hashtags == "drop":
            texts = pc.replace_substring_regex(texts, _HASHTAG, "#")
        else:
            texts = pc.replace_substring_regex(texts, _TAG_ENDING_LIKE_C_SHARP, r"\1 #")
        return pc.replace_substring_regex(texts, "|".join(units), rf"{UNIT}\0{UNIT_END}")

    def _split(self, pieces: pa.Array) -> tuple[pa.Array, np.ndarray, np.ndarray]:
        """A pool of words, in which piece p is `sizes[p]` words from `firsts[p]` on."""
        is_plain = flags(pc.match_substring_regex(pieces, rf"^(?:{UNIT}|[a-z0-9_]+$)"))
        is_chinese = flags(pc.match_substring_regex(pieces, r"^\p{Han}"))
        is_compound = ~is_plain & ~is_chinese
        lines = [word for piece in pieces.filter(is_compound).to_pylist() for word in (*_split_compound(piece), "\n")]
        split = pa.array(lines, pa.string())
        if runs := joined(pieces.filter(is_chinese), "\n"):
            split = pa.concat_arrays([split, cut(runs, chinese.word_lengths(runs, self.segmenter)).cast(split.type)])
        line_ends = np.flatnonzero(flags(pc.equal(split, "\n")))
        line_starts = np.concatenate([[0], line_ends + 1])[:-1]
        firsts, sizes = np.empty(len(pieces), np.int64), np.ones(len(pieces), np.int64)
        order = np.concatenate([np.flatnonzero(is_compound), np.flatnonzero(is_chinese)])
        firsts[order], sizes[order] = line_starts, line_ends - line_starts
        firsts[is_plain] = len(split) + np.arange(is_plain.sum())
        return pa.concat_arrays([split, pc.ascii_ltrim(pieces.filter(is_plain), UNIT)]), firsts, sizes


def _split_compound(piece: str) -> list[str]:
    """The one or more words of a piece that is not Chinese: covid-19 and asp.net are words; cancer-causing is two."""
    words = [unicodedata.normalize("NFC", piece)]
    for mark, whole in (("&", _WHOLE_WITH_AMPERSAND), ("-", _WHOLE_WITH_HYPHENS), (".", _WHOLE_WITH_DOTS)):
        if mark in piece:
            words = [word.removesuffix("'s") for word in words]
            words = [part for word in words for part in ([word] if whole.fullmatch(word) else word.split(mark)) if part]
    return [word.removesuffix("'s") for word in words]


def in_batches(work: Callable[[pa.Array], Output], texts: pa.Array, progress: Progress, stage: str) -> list[Output]:
    """`work` on slices of the texts, which bounds its memory. There is at least one slice."""
    ends = np.cumsum(pc.binary_length(texts).to_numpy() + 1)
    cuts = [0, *(np.flatnonzero(np.diff(ends // BATCH_BYTES)) + 1).tolist(), len(texts)]
    batches = [texts[start:end] for start, end in pairwise(cuts)]
    outputs: list[Output] = []
    step = 6 * thread_count()
    for first in range(0, len(batches), step):
        progress(first / len(batches), stage)
        outputs += in_threads(work, batches[first : first + step])
    return outputs
