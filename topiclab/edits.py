"""A user's changes to the topics of a run, as a list that is replayed on top of the fit, which itself never changes."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from topiclab.corpus import Corpus
from topiclab.errors import InputError
from topiclab.grouping import Grouping, Piece
from topiclab.result import NO_TOPIC, labels_of
from topiclab.tree import Division, Tree


@dataclass(frozen=True)
class Edit:
    action: Literal["rename", "theme", "merge", "split", "hide", "unhide", "level", "propose"]
    topics: tuple[int, ...]
    """The numbers that users see. They never shift: a merge keeps the lowest, and a split adds a new one."""
    text: str = ""
    """The name or theme. Empty takes it away."""
    word_weights: Mapping[str, float] = field(default_factory=dict)
    threshold: float = 0.0
    sharpness: float | None = None
    """With the two before it, a split's `Division`."""
    level: int = 0
    tree: Tree = field(default=(), repr=False)
    """For a level. Only the first such edit of a list needs it."""
    theme_words: tuple[tuple[str, ...], ...] = ()
    """For a proposal: the words that name the theme of each of `topics`."""
    description: str = ""
    """For a name: a line on what the topic is about."""
    proposed_by: str = ""
    """For a name: the language model that proposed it."""

    @property
    def division(self) -> Division:
        return Division(self.word_weights, self.threshold, self.sharpness)

    def reworded(self, words: Mapping[str, str]) -> Edit:
        """With another form of each word that was taken from the posts."""
        return dataclasses.replace(
            self,
            word_weights=self.division.reworded(words).word_weights,
            tree=tuple(dataclasses.replace(b, division=b.division and b.division.reworded(words)) for b in self.tree),
            theme_words=tuple(tuple(words[word] for word in name if word in words) for name in self.theme_words),
        )


@dataclass(frozen=True, eq=False)
class EditedTopics:
    """The topics of some posts after edits. Made by `replay`."""

    grouping: Grouping
    columns: dict[int, np.ndarray]
    """Number → each post's share of that topic, in order of number."""
    post_numbers: np.ndarray
    """Each post's topic number, or 0."""
    hidden: dict[int, tuple[np.ndarray, np.ndarray]]
    """Number → a hidden topic's column, and which posts are its own."""

    @cached_property
    def names(self) -> dict[int, str]:
        """Of hidden topics too."""
        topics = self.grouping.hidden | self.grouping.shown
        return {number: topic.name for number, topic in topics.items() if topic.name}

    @cached_property
    def themes(self) -> dict[int, str]:
        return {number: giver.theme for number, giver in self.grouping.themes().items() if giver.theme}

    @cached_property
    def regrouped(self) -> set[int]:
        """The topics whose posts are no longer those of the fit."""
        fitted, hidden = set(self.grouping.fitted), self.grouping.hidden_pieces
        topics = self.grouping.shown.values()
        return {topic.number for topic in topics if topic not in fitted or topic.pieces & hidden}

    @property
    def hidden_posts(self) -> np.ndarray:
        return np.any([np.zeros(len(self.post_numbers), bool), *(posts for _, posts in self.hidden.values())], axis=0)

    @property
    def labels(self) -> np.ndarray:
        """Each post's topic as a position in `columns`, or NO_TOPIC."""
        places = np.searchsorted(list(self.columns), self.post_numbers)
        return np.where(self.post_numbers > 0, places, NO_TOPIC).astype(np.int32)

    @property
    def post_topic(self) -> np.ndarray:
        shares = np.ascontiguousarray(np.stack(list(self.columns.values())).T)
        shares[self.hidden_posts] = 0
        return shares


def grouping_after(fitted: int, edits: Iterable[Edit]) -> Grouping:
    """What these edits make of that many fitted topics. Raises InputError if one of them cannot be made."""
    grouping = Grouping(fitted)
    steps: dict[str, Callable[[Edit], None]] = {
        "rename": lambda edit: grouping.rename(
            edit.topics, " ".join(edit.text.split()), edit.description, edit.proposed_by
        ),
        "theme": lambda edit: grouping.set_theme(edit.topics, " ".join(edit.text.split())),
        "merge": lambda edit: grouping.merge(edit.topics),
        "split": lambda edit: grouping.split(edit.topics[0], edit.division),
        "hide": lambda edit: grouping.hide(edit.topics),
        "unhide": lambda edit: grouping.unhide(edit.topics),
        "level": lambda edit: grouping.go_to(edit.level, edit.tree),
        "propose": lambda edit: grouping.propose_themes(
            dict(zip(edit.topics, map(" · ".join, edit.theme_words), strict=False))
        ),
    }
    for edit in edits:
        if edit.action not in steps or not (edit.topics or edit.action == "level"):
            raise InputError("An edit needs a topic, and one of these actions: {steps}.").format(steps=", ".join(steps))
        steps[edit.action](edit)
    return grouping


def topics_left(fitted: int, edits: Iterable[Edit]) -> int:
    return len(grouping_after(fitted, edits).shown)


def replay(edits: Iterable[Edit], corpus: Corpus, post_topic: np.ndarray) -> EditedTopics:
    """Apply edits to the fitted shares of any posts, old or new. No edit moves the posts of another topic."""
    grouping = grouping_after(post_topic.shape[1], edits)
    # A hidden topic goes by its negative number here, since one that is shown can have the same number.
    owners = {piece: number for number, topic in grouping.shown.items() for piece in topic.pieces}
    owners |= {piece: -number for number, topic in grouping.hidden.items() for piece in topic.pieces}
    columns: dict[int, np.ndarray] = {}
    numbers = np.zeros(len(post_topic), np.int32)
    for number, shares, posts in _portions(owners, grouping.divisions, corpus, post_topic):
        columns[number] = columns[number] + shares if number in columns else shares
        numbers[posts] = number
    return EditedTopics(
        grouping,
        {number: columns[number] for number in grouping.shown},
        np.maximum(numbers, 0),
        {number: (columns[-number], numbers == -number) for number in grouping.hidden},
    )


def _portions(
    owners: Mapping[Piece, int], divisions: Sequence[Division], corpus: Corpus, post_topic: np.ndarray
) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
    """An owner, every post's share and the posts that go there, for each fitted topic or each part that is needed."""
    labels, (owners_within, cut_by) = labels_of(post_topic), _wholes(owners)
    needed = sorted({step for piece, step in cut_by.items() if len(owners_within[piece]) > 1})
    leads = dict(zip(needed, _leads([divisions[step] for step in needed], corpus), strict=True)) if needed else {}
    for topic in range(post_topic.shape[1]):
        waiting = [(Piece(topic + 1), post_topic[:, topic], labels == topic)]
        while waiting:
            piece, shares, posts = waiting.pop()
            if len(owners_within[piece]) == 1:
                yield min(owners_within[piece]), shares, posts
                continue
            step = cut_by[piece]
            second, moves = shares * divisions[step].chances(leads[step]), leads[step] > 0
            waiting.append((piece.side(step, False), shares - second, posts & ~moves))
            waiting.append((piece.side(step, True), second, posts & moves))


def _wholes(owners: Mapping[Piece, int]) -> tuple[dict[Piece, set[int]], dict[Piece, int]]:
    """For the pieces and all that they were cut from: who owns a part of each, and which division cut it."""
    owners_within, cut_by = {piece: {owner} for piece, owner in owners.items()}, {}
    for piece, owner in owners.items():
        for depth, (step, _) in enumerate(piece.turns):
            whole = Piece(piece.fitted, piece.turns[:depth])
            owners_within.setdefault(whole, set()).add(owner)
            cut_by[whole] = step
    return owners_within, cut_by


def _leads(divisions: Sequence[Division], corpus: Corpus) -> np.ndarray:
    """(divisions, D): how far each post's sum of weights is above each threshold. One product serves them all."""
    weighed = {word for division in divisions for word in division.word_weights}
    columns = [column for column, word in enumerate(corpus.vocabulary) if word in weighed]
    rows = {corpus.vocabulary[column]: row for row, column in enumerate(columns)}
    weights = np.zeros((len(columns) + 1, len(divisions)))  # the last row is for words that the corpus lacks
    for own, division in zip(weights.T, divisions, strict=True):
        own[[rows.get(word, -1) for word in division.word_weights]] = list(division.word_weights.values())
    sums = corpus.counts[:, columns] @ weights[:-1]
    return np.subtract(sums.T, [[division.threshold] for division in divisions], order="C")
