"""Words to display in place of, or beside, the words of the posts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Glossary:
    entries: Mapping[str, str] = field(default_factory=dict)
    """Word, in lower case as preparation leaves it → word to display."""
    show: Literal["beside", "alone", "off"] = "beside"
    proposed_by: Mapping[str, str] = field(default_factory=dict)
    """Word → the language model that proposed its entry."""

    @property
    def is_used(self) -> bool:
        return bool(self.entries) and self.show != "off"

    def filled_from(self, other: Glossary) -> Glossary:
        """With the other's entries for the words that have none here."""
        credits = {word: model for word, model in other.proposed_by.items() if word not in self.entries}
        show = (self if self.entries else other).show
        return Glossary({**other.entries, **self.entries}, show, credits | dict(self.proposed_by))

    def shown(self, words: Sequence[str]) -> tuple[str, ...]:
        """How to display these distinct words. Two that would look the same keep their originals beside them."""
        if not self.is_used:
            return tuple(words)
        alone = [self.entries.get(word.lower(), word) for word in words]
        uses = Counter(alone)
        return tuple(
            display if display == word or (self.show == "alone" and uses[display] == 1) else f"{display} ({word})"
            for word, display in zip(words, alone, strict=True)
        )
