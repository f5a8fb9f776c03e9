"""One language's wordings, and finding the template behind a message that was filled in as English.

A wording marks what to do with each place of its template. Unmarked, the value is the user's and is copied.

    {0!t}  our own words: translated, or else this is not the message's template
    {0!o}  perhaps our own words: translated if they are
    {0!n}  a count with its noun, such as "3 rows": only the number is kept
    {0!x}  dropped, such as the s of a plural
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from string import Formatter

# Past these a message stays English, so that no text can hold up a page.
LONGEST_MESSAGE = 4000
MOST_ATTEMPTS = 40
MOST_JOINTS = 8

_JOINT = re.compile(r"[.:] ")
_COUNTED = re.compile(r"([\d,]+) [a-z]+")
_NUMBER = re.compile(r"[\d,]+")


@dataclass(frozen=True)
class Template:
    literals: tuple[str, ...]
    """The text before, between and after the places."""
    places: tuple[str, ...]
    wording: str

    @classmethod
    def parse(cls, english: str, wording: str) -> Template:
        literals, places = [""], []
        for literal, place, _, _ in Formatter().parse(english.strip()):
            literals[-1] += literal
            if place is not None:
                places.append(place)
                literals.append("")
        return cls(tuple(literals), tuple(places), wording)

    def values_in(self, text: str) -> dict[str, str] | None:
        """Each place ends where the next literal first occurs, so there is one pass and no backtracking."""
        first, *middle, last = self.literals
        start, end = len(first), len(text) - len(last)
        if start > end or not text.startswith(first) or not text.endswith(last):
            return None
        values = []
        for literal in middle:
            if (found := text.find(literal, start, end)) < 0:
                return None
            values.append(text[start:found])
            start = found + len(literal)
        return dict(zip(self.places, [*values, text[start:end]], strict=True))


class Catalogue:
    def __init__(self, wordings: Mapping[str, str]) -> None:
        self.wordings = {english.strip(): wording for english, wording in wordings.items()} | dict(wordings)
        # Text with named places reaches `t` unfilled, unless its wording says otherwise with a mark.
        templates = [
            Template.parse(english, wording)
            for english, wording in wordings.items()
            if "{0}" in english or re.search(r"![tonx]\}", wording)
        ]
        self.templates = sorted(templates, key=lambda template: -sum(map(len, template.literals)))

    def wording(self, english: str) -> str:
        return self.wordings.get(english, english)

    def message(self, text: str) -> str:
        if text in self.wordings or len(text) > LONGEST_MESSAGE:
            return self.wording(text)
        return _Search(self).translation(text) or text


@dataclass
class _Search:
    catalogue: Catalogue
    tried: dict[str, str | None] = field(default_factory=dict)

    def translation(self, text: str) -> str | None:
        if text in self.catalogue.wordings:
            return self.catalogue.wordings[text]
        if text not in self.tried and len(self.tried) < MOST_ATTEMPTS:
            self.tried[text] = None
            # Joined messages first: the last place of one template would swallow those that follow it.
            self.tried[text] = self._joined(text) or self._filled(text) or self._after_name(text)
        return self.tried.get(text)

    def _whole(self, text: str) -> str | None:
        return self.catalogue.wordings.get(text) or self._filled(text)

    def _joined(self, text: str) -> str | None:
        """Several sentences, or a list such as "no words: 3; no date: 5"."""
        for joint in list(_JOINT.finditer(text))[:MOST_JOINTS]:
            before, mark, after = text[: joint.start()], joint[0][0], text[joint.end() :]
            if mark == "." and (first := self._whole(before + ".")) and (rest := self.translation(after)):
                return first + rest
            if mark == ":" and (reason := self.catalogue.wordings.get(before)):
                count, _, after = after.partition("; ")
                if _NUMBER.fullmatch(count) and (rest := after and self.translation(after)) is not None:
                    return f"{reason}：{count}" + (rest and f"；{rest}")
        return None

    def _after_name(self, text: str) -> str | None:
        """A message about a file or a sheet, after its name."""
        name, joint, message = text.partition(": ")
        return f"{name}：{rest}" if joint and message.endswith(".") and (rest := self.translation(message)) else None

    def _filled(self, text: str) -> str | None:
        for template in self.catalogue.templates:
            if (values := template.values_in(text)) is None:
                continue
            parts = [
                (literal, "" if place is None else self._value(values[place], mark))
                for literal, place, _, mark in Formatter().parse(template.wording)
            ]
            if all(value is not None for _, value in parts):
                return "".join(f"{literal}{value}" for literal, value in parts)
        return None

    def _value(self, value: str, mark: str | None) -> str | None:
        match mark:
            case "t":
                return self.translation(value)
            case "o":
                return self.translation(value) or value
            case "n":
                return counted[1] if (counted := _COUNTED.fullmatch(value)) else None
            case "x":
                return ""
        return value
