"""Emotion lexicons: words with an emotion, an intensity and a polarity."""

from __future__ import annotations

import dataclasses
import functools
import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from topiclab.bundled import ASSETS
from topiclab.text.characters import fold_terms

EMOTIONS = ("joy", "love", "surprise", "sadness", "disgust", "fear", "anger")
NO_EMOTION = "none"
POLARITIES = {"positive": 1, "neutral": 0, "negative": -1}
POLARITY_OF = {
    "joy": "positive",
    "love": "positive",
    "surprise": "neutral",
    "sadness": "negative",
    "disgust": "negative",
    "fear": "negative",
    "anger": "negative",
    NO_EMOTION: "neutral",
}
USUAL_INTENSITY = 5
BUILT_IN = "built-in"
LEARNED, LEXICON_ALONE = SCORERS = "learned", "lexicon"
FOLDER = ASSETS / "lexicons"


class Entry(NamedTuple):
    """The emotion `none` marks a word with only a polarity (涨停), or a phrase that merely holds a word (开心果)."""

    word: str
    emotion: str
    intensity: float
    """1 to 9."""
    polarity: int
    """1, 0 or -1."""
    muted: bool = False
    """Still recognised, so that its parts are not read instead, but worth nothing."""


@dataclass(frozen=True, eq=False)
class Lexicon:
    """A word has one entry for each of its emotions."""

    name: str
    entries: tuple[Entry, ...]
    may_travel: bool = True
    """False for DUTIR, which may not be redistributed."""
    scorer: str = LEXICON_ALONE
    """How emotions are read with it: one of SCORERS."""

    @cached_property
    def digest(self) -> str:
        """Changes whenever an entry does."""
        return hashlib.sha256(repr(self.entries).encode()).hexdigest()[:16]

    @cached_property
    def polarities(self) -> dict[str, int]:
        """Word → 1 or -1. Neutral and muted words are not here, nor those whose entries cancel out."""
        sums: dict[str, int] = {}
        for entry in self.entries:
            if not entry.muted:
                sums[entry.word] = sums.get(entry.word, 0) + entry.polarity
        return {word: 1 if total > 0 else -1 for word, total in sums.items() if total}

    @property
    def is_model_labelled(self) -> bool:
        return self.scorer == LEARNED or BUILT_IN in self.name

    @property
    def muted(self) -> list[str]:
        return list(dict.fromkeys(entry.word for entry in self.entries if entry.muted))

    def entries_of(self, word: str) -> list[Entry]:
        return [entry for entry in self.entries if entry.word.casefold() == word.casefold()]

    def muting(self, words: Iterable[str], muted: bool = True) -> Lexicon:
        """A word that it lacks gets an entry without an emotion, since the learned scorer knows more words."""
        chosen = {word.casefold(): word for word in words}
        entries = [entry._replace(muted=muted) if entry.word.casefold() in chosen else entry for entry in self.entries]
        listed = {entry.word.casefold() for entry in entries}
        entries += (Entry(word, NO_EMOTION, 0, 0, muted) for key, word in chosen.items() if key not in listed)
        return dataclasses.replace(self, entries=tuple(entries))

    def read_by(self, scorer: str | None) -> Lexicon:
        """None leaves the scorer that it implies."""
        return self if scorer in (None, self.scorer) else dataclasses.replace(self, scorer=str(scorer))

    def replacing(self, words: Iterable[str], entries: Iterable[Entry]) -> Lexicon:
        """Without `words`, and with `entries` in place of whatever it had for their words."""
        entries = tuple(entries)
        gone = {word.casefold() for word in words} | {entry.word.casefold() for entry in entries}
        kept = tuple(entry for entry in self.entries if entry.word.casefold() not in gone)
        return dataclasses.replace(self, entries=entries + kept)

    def edits_to(self, edited: Lexicon) -> dict[str, list[Entry]]:
        """Each word that differs there → its entries, of which a removed word has none."""
        before, after = _by_word(self.entries), _by_word(edited.entries)
        return {word: after.get(word, []) for word in after | before if before.get(word) != after.get(word)}

    def with_edits(self, edits: Mapping[str, Sequence[Sequence[Any]]]) -> Lexicon:
        return (
            self.replacing(edits, (Entry(*entry) for entries in edits.values() for entry in entries)) if edits else self
        )


def _by_word(entries: Iterable[Entry]) -> dict[str, list[Entry]]:
    words: dict[str, list[Entry]] = {}
    for entry in entries:
        words.setdefault(entry.word.casefold(), []).append(entry)
    return words


def sections(name: str) -> Iterator[tuple[list[str], str]]:
    """Each item of a bundled list, with the words of the heading that it stands under."""
    heading: list[str] = []
    for line in (FOLDER / f"{name}.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("= "):
            heading = line.split()[1:]
        elif line and not line.startswith("# "):
            yield from ((heading, item) for item in line.split(", "))


def bundled_entries(name: str) -> Iterator[Entry]:
    for (emotion, intensity, *polarity), word in sections(name):
        yield Entry(word, emotion, float(intensity), POLARITIES[polarity[0] if polarity else POLARITY_OF[emotion]])


@functools.cache
def built_in_lexicon() -> Lexicon:
    """Chinese, English and symbols together, since posts mix them. Model-labelled."""
    entries = tuple(entry for name in ("chinese", "english", "symbols") for entry in bundled_entries(name))
    return Lexicon(BUILT_IN, entries, scorer=LEARNED)


def with_built_in(lexicon: Lexicon) -> Lexicon:
    """The lexicon's words, and the built-in entries for all other words."""
    as_scored = fold_terms([entry.word for entry in lexicon.entries], simplified=True)
    entries = built_in_lexicon().replacing(as_scored, lexicon.entries).entries
    return dataclasses.replace(lexicon, name=f"{lexicon.name} + {BUILT_IN}", entries=entries)
