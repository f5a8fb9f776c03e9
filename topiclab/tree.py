"""A run's topics at every level: joined above the fit, and divided below it. `features/topics/tree.py` grows one."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np


@dataclass(frozen=True)
class Division:
    """A post goes to the second side if its words' weights sum to more than `threshold`."""

    word_weights: Mapping[str, float]
    threshold: float
    sharpness: float | None = None
    """What turns the sum's lead over the threshold into log odds. Without it, a post's share goes whole to its side."""

    def chances(self, leads: np.ndarray) -> np.ndarray:
        """float32: how likely each post is to belong to the second side."""
        if self.sharpness is None:
            return (leads > 0).astype(np.float32)
        return 0.5 + 0.5 * np.tanh(leads.astype(np.float32) * (self.sharpness / 2))

    def reworded(self, words: Mapping[str, str]) -> Division:
        weights = {words[word]: weight for word, weight in self.word_weights.items() if word in words}
        return dataclasses.replace(self, word_weights=weights)


@dataclass(frozen=True)
class Branch:
    """A topic and its two parts. The K fitted topics have their own numbers, and all others higher ones."""

    whole: int
    parts: tuple[int, int]
    division: Division | None = None
    """None above the fit, where the whole is simply the sum of its parts."""


Tree: TypeAlias = tuple[Branch, ...]
"""The broadest first. Level n is what the first n − 1 branches leave: n topics."""


def cut(tree: Tree, level: int) -> list[int]:
    """The topics of a level, with the parts of each whole side by side."""
    topics = [tree[0].whole if tree else 1]
    for branch in tree[: level - 1]:
        place = topics.index(branch.whole)
        topics[place : place + 1] = branch.parts
    return topics


def is_sound(tree: Tree, fitted: int) -> bool:
    """Whether it is a tree at all, with these fitted topics as one of its levels."""
    try:
        numbers = [*cut(tree, 1), *(part for branch in tree for part in branch.parts)]
        return (
            len(set(numbers)) == len(numbers) == 2 * len(cut(tree, len(tree) + 1)) - 1
            and min(numbers) == 1
            and sorted(cut(tree, fitted)) == list(range(1, fitted + 1))
            and all((branch.division is None) == (step < fitted) for step, branch in enumerate(tree, 1))
        )
    except ValueError:
        return False
