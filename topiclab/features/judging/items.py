"""What judges are shown, what they answer, and the order in which each sees it."""

from __future__ import annotations

import hmac
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

EMOTION, WORD_INTRUSION, TOPIC_INTRUSION, PRECISION = "emotion", "word_intrusion", "topic_intrusion", "precision"
TASKS = (EMOTION, WORD_INTRUSION, TOPIC_INTRUSION, PRECISION)
"""In the order of judging: a topic's top 20 words would give its intruders away, so they come last."""

BAD, GOOD = 0, 1
RIGHT, WRONG, UNSURE = "r", "w", "?"


@dataclass(frozen=True, kw_only=True)
class Item:
    """One question. Judges see `text` and `options`, and nothing else of it."""

    task: str
    options: tuple[str, ...]
    """A topic's words, best first; the words or topics among which one intrudes; or the emotions."""
    text: str = ""
    """The post, if the question is about one."""
    model: str = ""
    number: int
    """The topic, or the post's place in its dataset, from 1."""
    key: int | None = None
    """The option that is the intruder, or the lexicon's emotion."""
    shares: tuple[float, ...] = ()
    """In topic intrusion, each option's share of the post."""


@dataclass(frozen=True)
class Answer:
    choice: int | None
    """An option, or GOOD or BAD; None if the judge skipped the item."""
    marks: str = ""
    """For a good topic, RIGHT, WRONG or UNSURE for each word."""
    finished: bool = True
    """False from calling a topic good until confirming its marks, which do not count before that."""


def marks_of(words: int, wrong: Iterable[int], unsure: Iterable[int]) -> str:
    given = dict.fromkeys(wrong, WRONG) | dict.fromkeys(unsure, UNSURE)
    return "".join(given.get(word, RIGHT) for word in range(words))


@dataclass(frozen=True)
class Judge:
    id: int
    name: str
    token: str | None
    """The secret in their link; None once it is revoked."""
    seed: str
    """Decides their order. It never leaves the study, and outlasts a new link."""
    counted: bool
    language: str | None

    def order(self, items: Sequence[Item]) -> list[int]:
        """The items as this judge meets them: task by task, with the models mixed."""
        return sorted(range(len(items)), key=lambda item: (TASKS.index(items[item].task), self._lot(f"order {item}")))

    def option_order(self, item_id: int, item: Item) -> list[int]:
        options = list(range(len(item.options)))
        if item.task in (WORD_INTRUSION, TOPIC_INTRUSION):
            options.sort(key=lambda option: self._lot(f"option {item_id} {option}"))
        return options

    def code(self, item_id: int) -> str:
        """Names this judge's item on a spreadsheet. The letter keeps it from being read as a number."""
        return "q" + self._lot(f"code {item_id}")[:11]

    def _lot(self, purpose: str) -> str:
        return hmac.digest(self.seed.encode(), purpose.encode(), "sha256").hex()


def rough_minutes(items: Sequence[Item]) -> int:
    """A guess at one judge's time, for planning."""
    seconds = {EMOTION: 10, WORD_INTRUSION: 8, TOPIC_INTRUSION: 20, PRECISION: 30}
    return max(round(sum(seconds[item.task] for item in items) / 60), 1)
