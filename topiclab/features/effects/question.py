"""What the user asks about differences."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Literal

from topiclab.settings import Settings, param


@dataclass(frozen=True, kw_only=True)
class Question(Settings):
    by: tuple[str, ...] = param(
        (), "Compare by", entry=None, help="Columns of groups or numbers, each adjusted for the others."
    )
    outcome: str | None = param(
        None, "Outcome", help="A column of numbers, such as a rating or likes, or the name of the outside series."
    )
    adjust: tuple[str, ...] = param((), "Adjust for", entry=None, help="Compare posts that are alike in these columns.")
    adjust_for_time: bool = param(
        True, "Adjust for time", help="Compare posts of the same time, since groups can be active at different times."
    )
    reference: str | None = param(None, "Compared with", help="One group. If not set, all the other posts.")
    read_as: Literal["groups", "numbers", "logarithms"] | None = param(
        None,
        "Read numbers as",
        help="If not set, up to ten values are groups, and counts with a long tail, such as likes, are logarithms.",
    )
    most_groups: int = param(40, "Most groups", range=(2, 200), help="Smaller groups count among the other posts.")

    def singly(self) -> list[Question]:
        """One for `by` and one for the outcome, as far as anything is asked."""
        if self.by and self.outcome:
            return [replace(self, outcome=None), replace(self, by=())]
        return [self] if self != Question() else []
