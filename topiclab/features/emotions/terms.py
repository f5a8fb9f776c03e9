"""A lexicon and the grammar words as one trie, in the flat arrays that the kernels walk."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from topiclab.features.emotions import kernels
from topiclab.kernels.trie import trie_of
from topiclab.text.characters import fold_terms
from topiclab.text.lexicon import EMOTIONS, Lexicon, sections

_ROLES = {
    "negation": kernels.NEGATION,
    "cancelling": kernels.CANCELLING,
    "negation after": kernels.NEGATION_AFTER,
    "bridge": kernels.BRIDGE,
    "or": kernels.OR,
    "degree": kernels.DEGREE,
    "degree after": kernels.DEGREE_AFTER,
    "ending": kernels.ENDING,
    "alone": kernels.ALONE,
    "plain": 0,
}
_DRAWN_OUT = re.compile(r"([a-z])\1{2,}")
_SHORT_CHINESE = re.compile(rf"[\u3400-\u9fff]{{1,{kernels.UNAMBIGUOUS_LENGTH - 1}}}")
_UNICODE = 0x110000


@dataclass(frozen=True, eq=False)
class Terms:
    """The W distinct words of a lexicon, and the trie that finds their spellings."""

    words: tuple[str, ...]
    numbers: dict[str, int]
    """Each spelling and regular form → its word."""
    intensities: np.ndarray
    """float32, (W, 7)."""
    trie: kernels.TermTrie


def variants(spelling: str) -> Iterator[str]:
    """Other ways to type it, and the regular English forms."""
    yield spelling.replace("\ufe0f", "")
    if not (spelling.isascii() and spelling[:1].isalpha()):
        return
    yield from (spelling.replace("'", ""), spelling.replace(" ", "-"), spelling.replace("-", " "))
    if len(spelling) < 3 or not spelling.isalpha():
        return
    if re.search("[^aeiou]y$", spelling):
        yield from (spelling[:-1] + "ies", spelling[:-1] + "ied", spelling + "ing")
        return
    yield spelling + ("es" if spelling.endswith(("s", "x", "z", "ch", "sh")) else "s")
    if re.fullmatch("[^aeiou]+[aeiou][^aeiouwxy]", spelling):
        stem = spelling + spelling[-1]
    else:
        stem = spelling.removesuffix("e")
    if len(stem) > 2:  # Not "awing", nor "thing" from "the".
        yield from (stem + "ed", stem + "ing")


@functools.lru_cache(maxsize=4)
def terms_of(lexicon: Lexicon) -> Terms:
    numbers: dict[str, int] = {}
    words: list[str] = []
    intensities = np.zeros((len(lexicon.entries), len(EMOTIONS)), np.float32)
    spellings = fold_terms([entry.word for entry in lexicon.entries], simplified=True)
    for entry, spelling in zip(lexicon.entries, spellings, strict=True):
        number = numbers.setdefault(_DRAWN_OUT.sub(r"\1\1", spelling), len(words))
        if number == len(words):
            words.append(entry.word)
        if entry.emotion in EMOTIONS and not entry.muted:
            if not intensities[number].any():
                words[number] = entry.word  # Of 開心 and 开心, show one that is still to be muted.
            cell = number, EMOTIONS.index(entry.emotion)
            intensities[cell] = max(intensities[cell], entry.intensity)
    for spelling, number in list(numbers.items()):
        for variant in variants(spelling):
            if variant not in grammar():
                numbers.setdefault(variant, number)
    numbers.pop("", None)
    intensities = intensities[: len(words)]
    return Terms(tuple(words), numbers, intensities, _trie(numbers, intensities.sum(axis=1) > 0))


@functools.cache
def grammar() -> dict[str, tuple[int, float]]:
    """Spelling → its roles as bits, and its factor as a degree word."""
    words: dict[str, tuple[int, float]] = {}
    for heading, word in sections("grammar"):
        role = _ROLES[" ".join(part for part in heading if part.isalpha())]
        for spelling in {word, word.replace("'", "")}:
            roles, factor = words.get(spelling, (0, 1.0))
            words[spelling] = roles | role, float(heading[1]) if heading[0] == "degree" else factor
    return words


def _trie(numbers: dict[str, int], is_felt: np.ndarray) -> kernels.TermTrie:
    spellings = [*numbers, *grammar()]
    trie, nodes = trie_of((map(ord, spelling) for spelling in spellings), _UNICODE)
    ends, n_nodes = dict(zip(spellings, nodes, strict=True)), trie.n_nodes
    word, roles = np.full(n_nodes, -1, np.int32), np.zeros(n_nodes, np.int32)
    factor = np.ones(n_nodes, np.float32)
    for spelling, number in numbers.items():
        node = ends[spelling]
        roles[node] = kernels.TERM
        if is_felt[number]:
            word[node] = number
            roles[node] |= kernels.SHORT_CHINESE if _SHORT_CHINESE.fullmatch(spelling) else 0
    for spelling, (role, degree) in grammar().items():
        roles[ends[spelling]] |= role if role == kernels.ALONE else role | kernels.TERM
        factor[ends[spelling]] = degree
    return kernels.TermTrie(trie, word, roles, factor)
