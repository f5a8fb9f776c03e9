"""Finding the handles of a dataset, and putting numbered stand-ins in their place in any text."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from topiclab.corpus import Corpus
from topiclab.dataset import Dataset
from topiclab.text.characters import code_points, fold, fold_terms
from topiclab.text.sequences import FREE, INSIDE, longest_matches

ORDINARY_USES, ORDINARY_RATIO = 20, 10
"""A name of letters alone is also an ordinary word, as in @health or @武汉, if it is written without @ this often,
and this many times as often as it names an account."""

_BLOCK = 50_000
_LONGEST_NAME = 50
_EMAIL = r"[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[A-Za-z]{2,}"
_LINK = r"(?i)(?:https?://|\bwww\.|\b(?:[a-z0-9-]+\.)+[a-z]{2,}/)(?:/?[!-\"$-.0-?A-~])*"
_NAMED = re.compile(
    r"(?:@|(?<![a-z0-9])u/|原始用户: ?)([\w·-]{1,30}[a-z0-9_]*(?:\.[a-z0-9_]+)*)"
    r"|(?<![\w·-])l?([\w·-]{2,20})的(?:微博视频|秒拍视频|微博直播)"
)
_LATIN_BEFORE_CHINESE = re.compile(r"[a-z0-9_]{4,}(?=[^\x00-\x7f])")
_ACCOUNT_COLUMN = re.compile(r"(?i)user|author|name|handle|nick|account|poster|sender|用户|昵称|作者|博主|账号|发布者")
_NOT_AN_ACCOUNT = re.compile(
    r"(?i)loc|place|city|country|province|lang|gender|sex|type|verif|desc|topic|file|product|brand|地|性别|类型|认证|简介"
)
_MARKS = re.compile(r"[\W_]+")
_LIKE_A_HANDLE = re.compile(r"^@|_|[A-Za-z]\d")
_IN_A_WORD = np.array([chr(code).isalnum() or chr(code) == "_" for code in range(128)] + [False])


class Handles:
    """Stand-ins count up in order of first appearance, so that none can be worked out from a guessed name."""

    def __init__(self, dataset: Dataset, corpus: Corpus | None = None) -> None:
        texts = _without_addresses(dataset.texts.tolist())
        uses = Counter(_names_in(texts))
        for column in dataset.table.columns.drop(dataset.text_column):
            cells = dataset.table[column]
            uses.update(_names_in(_without_addresses(cells[cells.str.contains("[@＠]")].tolist())))
        authors = Counter(_authors(dataset))
        names = list(uses + authors)
        written, finder = np.zeros(len(names), int), _Finder(names)
        for block in _blocks(texts):
            written += np.bincount(finder.find(block)[2], minlength=len(names))
        self._stand_ins: dict[str, str] = {}
        for number, (name, simplified) in enumerate(zip(names, fold_terms(names, True), strict=True), 1):
            bare = written[number - 1] - uses[name]
            is_word = name.isalpha() and bare >= max(ORDINARY_USES, ORDINARY_RATIO * (uses[name] + authors[name]))
            for spelling in (name, simplified):
                for sign in ("@", "u/") if is_word or len(name) < 2 or name.isdigit() else ("@", "u/", ""):
                    self._stand_ins.setdefault(sign + spelling, f"{sign}user{number}")
        self._finder = _Finder(list(self._stand_ins))
        if corpus is not None and names:
            for number, word in enumerate(self._pieces(corpus), len(names) + 1):
                self._stand_ins.setdefault(fold_terms([word], False)[0], f"user{number}")
            self._finder = _Finder(list(self._stand_ins))

    def masked(self, texts: Sequence[str]) -> list[str]:
        """The texts with stand-ins for handles, and without links and mail addresses, which often hold one."""
        stand_ins, masked = list(self._stand_ins.values()), []
        for block in _blocks(_without_addresses(texts)):
            pieces: list[str] = []
            done = 0
            for start, end, name in zip(*(part.tolist() for part in self._finder.find(block)), strict=True):
                pieces += block[done:start], stand_ins[name]
                done = end
            masked += "".join([*pieces, block[done:]]).split("\0")
        return masked

    def _pieces(self, corpus: Corpus) -> list[str]:
        """The words that mostly come from handles written without @, as "mary lou" does from mary-lou."""
        texts, lost = corpus.texts.to_pylist(), Counter[int]()
        counts = corpus.counts
        for post, (text, masked) in enumerate(zip(texts, self.masked(texts), strict=True)):
            if masked != text:
                before, after = (_MARKS.sub("", folded) for folded in fold_terms([text, masked], True))
                words = counts.indices[counts.indptr[post] : counts.indptr[post + 1]].tolist()
                spelt = fold_terms([_MARKS.sub("", corpus.vocabulary[word]) for word in words], True)
                lost.update(w for w, s in zip(words, spelt, strict=True) if s in before and s not in after)
        holders = np.bincount(counts.indices, minlength=corpus.n_words)
        pieces = (corpus.vocabulary[word] for word, posts in lost.items() if 2 * posts > holders[word])
        return [word for word in pieces if len(word) > 1]


def _without_addresses(texts: Sequence[str]) -> list[str]:
    cells = pa.array(texts, pa.large_string())
    for pattern, mark in ((r"\x00", " "), (_EMAIL, "<email>"), (_LINK, "<url>")):
        cells = pc.replace_substring_regex(cells, pattern, mark)
    return cells.to_pylist()


def _blocks(texts: Sequence[str]) -> Iterator[str]:
    return ("\0".join(texts[start : start + _BLOCK]) for start in range(0, len(texts), _BLOCK))


def _names_in(texts: Sequence[str]) -> Iterator[str]:
    for block in _blocks(texts):
        for found in _NAMED.finditer(fold(block, False).tobytes().decode("utf-32-le")):
            yield (name := found[1] or found[2])
            # Nothing shows where a handle ends if Chinese follows it without a space.
            if latin := _LATIN_BEFORE_CHINESE.match(name):
                yield latin[0]


def _authors(dataset: Dataset) -> Iterator[str]:
    """The cells of the columns whose heading speaks of accounts, and the groups that look like handles."""
    for column in dataset.table.columns.drop(dataset.text_column):
        cells = dataset.table[column]
        if not _ACCOUNT_COLUMN.search(column) or _NOT_AN_ACCOUNT.search(column):
            if column != dataset.group_column:
                continue
            cells = cells[cells.str.contains(_LIKE_A_HANDLE.pattern)]
        names = (name.lstrip("@") for name in fold_terms(cells[cells.str.len() <= _LONGEST_NAME].tolist(), False))
        yield from (name for name in names if any(map(str.isalpha, name)))


class _Finder:
    """Finds names in any case and width, but not inside a longer Latin word."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names = names
        self._is_short = np.array([len(name) < 3 for name in names], bool)
        self._endings = _triples(code_points("".join(name[-3:].rjust(3) for name in names)))[::3]

    def find(self, text: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Start, end and number of each name in the text."""
        codes = fold(text, False).astype(np.int32)
        in_word = _IN_A_WORD[np.minimum(codes, 128)]
        joints = np.full(len(codes), FREE, np.uint8)
        joints[1:][in_word[1:] & in_word[:-1]] = INSIDE
        # Indexing every name would take longer than reading a short text, so those that cannot be in it are left out.
        possible = np.flatnonzero(self._is_short | pd.Series(self._endings).isin(_triples(codes)).to_numpy())
        patterns = [list(map(ord, self._names[number])) for number in possible.tolist()]
        starts, ends, found = longest_matches(codes, joints, patterns)
        return starts, ends, possible[found]


def _triples(codes: np.ndarray) -> np.ndarray:
    """Each three characters in a row as one number."""
    wide = codes.astype(np.int64)
    return wide[:-2] << 42 | wide[1:-1] << 21 | wide[2:]
