"""Finding the handles of a dataset, and putting numbered stand-ins in their place in any text."""

from __future__ import annotations

import functools
import re
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from topiclab.corpus import Corpus
from topiclab.dataset import Dataset
from topiclab.export.people import is_common_word, names_accounts
from topiclab.kernels.threads import in_blocks
from topiclab.text.characters import fold, fold_terms
from topiclab.text.chinese import has_a_name
from topiclab.text.sequences import FREE, INSIDE, Patterns
from topiclab.text.tokens import flags
from topiclab.utf8 import joined, parted

ORDINARY_USES, ORDINARY_RATIO = 20, 10
"""A name of letters alone is also an ordinary word, as in @health, if it is written without @ this often, and this many
times as often as it names an account."""

Output = TypeVar("Output")
_SHORT_TEXT = 500
_LONGEST_NAME = 50
_EMAIL = r"[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[A-Za-z]{2,}"
_LINK = r"(?i)(?:https?://|\bwww\.|\b(?:[a-z0-9-]+\.)+[a-z]{2,}/)(?:/?[!-\"$-.0-?A-~])*"
_NAMED = re.compile(
    r"(?:@(?!user(?![a-z0-9_-]))|(?<![a-z0-9])u/|原始用户: ?)([\w·-]{1,30}[a-z0-9_]*(?:\.[a-z0-9_]+)*)"
    r"|(?<![\w·-])(l?([\w·-]{2,30}))的(?:微博视频|秒拍视频|微博直播)"
)
_SIGNS = "@", "u/", "原始用户", "的微博", "的秒拍"
"""A text without any of these names nobody, and is quicker to pass over than to search."""
_MIXED = re.compile(r"([a-z0-9_]{4,})[^\x00-\x7f]")
_CHINESE_PART = re.compile(r"(?<![\u3400-\u9fff])[\u3400-\u9fff]{2,4}(?![\u3400-\u9fff])")
_ONLY_A_HANDLE = re.compile(rf"^(?:@|u/|{_MIXED.pattern})|_")
_MARKS = re.compile(r"[\W_]+")
_IN_A_WORD = np.array([chr(code).isalnum() or chr(code) == "_" for code in range(128)] + [False])


class Handles:
    """Stand-ins count up in order of first appearance, so that none can be worked out from a guessed name."""

    def __init__(self, dataset: Dataset, groups: Iterable[str] = ()) -> None:
        """`groups` are those that may be people."""
        self._texts = texts = _without_addresses(dataset.text_array)
        uses = Counter(_names_in(texts))
        authors = Counter(_as_names(groups))
        for column in dataset.table.columns.drop(dataset.text_column):
            cells = dataset.table[column]
            uses.update(_names_in(_without_addresses(cells[cells.str.contains("[@＠]|u/")].tolist())))
            if column == dataset.author_column or names_accounts(column):
                authors.update(_as_names(cells.tolist()))
        names = list(uses + authors)
        finder = _Finder(names)
        written = np.bincount(
            np.concatenate(_in_blocks(lambda block: finder.find(block)[2], texts)), minlength=len(names)
        )
        self._stand_ins: dict[str, str] = {}
        for number, (name, simplified) in enumerate(zip(names, fold_terms(names, True), strict=True), 1):
            bare = written[number - 1] - uses[name]
            is_word = name.isalpha() and bare >= max(ORDINARY_USES, ORDINARY_RATIO * (uses[name] + authors[name]))
            is_word = is_word or len(name) < 2 or name.isdigit() or is_common_word(simplified)
            for spelling in (name, simplified):
                for sign in ("@", "u/") if is_word else ("@", "u/", ""):
                    self._stand_ins.setdefault(sign + spelling, f"{sign}user{number}")
        self._count, self._finder = len(names), _Finder(list(self._stand_ins))

    def masked(self, texts: Sequence[str]) -> list[str]:
        """The texts with stand-ins for handles, and without links and mail addresses, which often hold one."""
        return _replaced(_without_addresses(texts), self._finder, self._stand_ins).to_pylist()

    @functools.cached_property
    def masked_posts(self) -> pa.Array:
        """The dataset's own texts."""
        return _replaced(self._texts, self._finder, self._stand_ins)

    def masked_if_plain(self, texts: Sequence[str]) -> list[str]:
        """For the user's own words, where "NIH" need not mean @NIH: only what can be nothing but a handle goes."""
        unknown = {
            sign + name: f"{sign}user" for name in _names_in(pa.array(texts, pa.string())) for sign in ("@", "u/")
        }
        plain = unknown | {name: user for name, user in self._stand_ins.items() if _ONLY_A_HANDLE.search(name)}
        return _replaced(_without_addresses(texts), _Finder(list(plain)), plain).to_pylist()

    def add_pieces(self, corpus: Corpus, listed: Iterable[str]) -> None:
        """Also mask the words, of the corpus or of the user's word lists, that mostly come from handles.

        "mary lou" does from mary-lou, and 陈思思 from @Vicky陈思思 wherever cleaning took that half for text.
        """
        masked, count = self.masked_posts, self._count
        for word in fold_terms([*self._pieces_in(corpus, masked), *self._pieces_among(listed, masked)], False):
            if len(word) > 1 and word not in self._stand_ins:
                self._count += 1
                self._stand_ins[word] = f"user{self._count}"
        if self._count > count:
            self._finder = _Finder(list(self._stand_ins))
            del self.masked_posts

    def _pieces_in(self, corpus: Corpus, masked: pa.Array) -> list[str]:
        counts, lost = corpus.counts, Counter[int]()
        posts = np.flatnonzero(flags(pc.not_equal(self._texts, masked))[corpus.rows])
        spelt = _unmarked(corpus.vocabulary)
        befores, afters = (_unmarked(texts.take(corpus.rows[posts]).to_pylist()) for texts in (self._texts, masked))
        for post, before, after in zip(posts.tolist(), befores, afters, strict=True):
            words = counts.indices[counts.indptr[post] : counts.indptr[post + 1]].tolist()
            lost.update([word for word in words if spelt[word] not in after and spelt[word] in before])
        holders = np.bincount(counts.indices, minlength=corpus.n_words)
        return [corpus.vocabulary[word] for word, posts in lost.items() if 2 * posts > holders[word]]

    def _pieces_among(self, words: Iterable[str], masked: pa.Array) -> list[str]:
        names = "\0".join(self._stand_ins)
        inside = [word for word in fold_terms(list(words), False) if word in names and not is_common_word(word)]
        if not inside:
            return []
        before, after = fold_terms([joined(self._texts, " "), joined(masked, " ")], False)
        return [word for word in inside if 2 * after.count(word) < max(before.count(word), 1)]


def _unmarked(texts: Sequence[str]) -> list[str]:
    return [_MARKS.sub("", text) for text in fold_terms(texts, True)]


def _replaced(texts: pa.Array, finder: _Finder, stand_ins: Mapping[str, str]) -> pa.Array:
    def replaced(block: str) -> pa.Array:
        pieces: list[str] = []
        done = 0
        for start, end, name in zip(*(part.tolist() for part in finder.find(block)), strict=True):
            pieces += block[done:start], stand_ins[finder.names[name]]
            done = end
        return parted("".join([*pieces, block[done:]]), "\0")

    return pa.concat_arrays([texts[:0], *_in_blocks(replaced, texts)])


def _without_addresses(texts: pa.Array | Sequence[str]) -> pa.Array:
    def cleaned(block: slice) -> pa.Array:
        cells = whole[block]
        for pattern, mark in ((r"\x00", " "), (_EMAIL, "<email>"), (_LINK, "<url>")):
            cells = pc.replace_substring_regex(cells, pattern, mark)
        return cells

    whole = texts if isinstance(texts, pa.Array) else pa.array(texts, pa.large_string())
    return pa.concat_arrays([whole[:0], *in_blocks(cleaned, len(whole))])


def _in_blocks(work: Callable[[str], Output], texts: pa.Array) -> list[Output]:
    """`work` on a few thousand texts at a time, each ended by \\0."""
    return in_blocks(lambda block: work(joined(texts[block], "\0")), len(texts))


def _names_in(texts: pa.Array) -> Iterator[str]:
    def with_signs(block: str) -> str:
        folded = fold(block, False).tobytes().decode("utf-32-le").split("\0")
        return "\0".join(text for text in folded if any(sign in text for sign in _SIGNS))

    for block in _in_blocks(with_signs, texts):
        for found in _NAMED.finditer(block):
            yield (name := found[1] or found[3])
            # The L before a video's owner is its icon, or the first letter of her name.
            if found[2] and found[2][:2].isascii():
                yield found[2]
            # Nothing shows where a handle ends if Chinese follows it without a space.
            if mixed := _MIXED.match(name):
                yield mixed[1]
            yield from (part for part in _CHINESE_PART.findall(name) if part != name and has_a_name(part))


def _as_names(cells: Iterable[str]) -> Iterator[str]:
    names = (name.lstrip("@") for name in fold_terms([cell for cell in cells if len(cell) <= _LONGEST_NAME], False))
    return (name for name in names if any(map(str.isalpha, name)))


class _Finder:
    """Finds names in any case and width, but not inside a longer Latin word."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = names
        self._all = functools.cache(lambda: Patterns.of_texts(names))
        self._lock = threading.Lock()

    def find(self, text: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Start, end and number of each name in the text."""
        codes = fold(text, False).view(np.int32)
        in_word = _IN_A_WORD.take(codes, mode="clip")
        joints = np.full(len(codes), FREE, np.uint8)
        joints[1:][in_word[1:] & in_word[:-1]] = INSIDE
        if len(text) > _SHORT_TEXT:
            with self._lock:
                patterns = self._all()
            return patterns.longest_matches(codes, joints)
        # Indexing every name would take longer than reading a short text.
        folded = codes.tobytes().decode("utf-32-le")
        present = [number for number, name in enumerate(self.names) if name in folded]
        starts, ends, found = Patterns.of_texts(self.names[number] for number in present).longest_matches(codes, joints)
        return starts, ends, np.array(present, int)[found]
