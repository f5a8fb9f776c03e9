"""A user's changes to the topics of a run, as a list that is replayed on top of the fit, which itself never changes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from topiclab.corpus import Corpus
from topiclab.errors import InputError
from topiclab.result import NO_TOPIC, labels_of


@dataclass(frozen=True)
class Edit:
    action: Literal["rename", "theme", "merge", "split", "hide", "unhide"]
    topics: tuple[int, ...]
    """The numbers that users see. They never shift: a merge keeps the lowest, and a split adds a new one."""
    text: str = ""
    """The name or theme. Empty takes it away."""
    word_weights: Mapping[str, float] = field(default_factory=dict)
    """For a split: a post goes to the new topic if its words' weights sum to more than `threshold`."""
    threshold: float = 0.0


@dataclass(eq=False)
class EditedTopics:
    """The topics of some posts after edits. Made by `replay`."""

    columns: dict[int, np.ndarray]
    """Number → each post's share of that topic, in order of number."""
    post_numbers: np.ndarray
    """Each post's topic number, or 0."""
    last_number: int
    names: dict[int, str] = field(default_factory=dict)
    themes: dict[int, str] = field(default_factory=dict)
    regrouped: set[int] = field(default_factory=set)
    """The topics whose posts are no longer those of the fit."""
    hidden: dict[int, tuple[np.ndarray, np.ndarray]] = field(default_factory=dict)
    """Number → a hidden topic's column, and which posts are its own."""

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
        shares = np.stack(list(self.columns.values()), axis=1)
        shares[self.hidden_posts] = 0
        return shares

    def _rename(self, edit: Edit, _: Corpus) -> None:
        self.names |= dict.fromkeys(edit.topics, " ".join(edit.text.split()))

    def _theme(self, edit: Edit, _: Corpus) -> None:
        self.themes |= dict.fromkeys(edit.topics, " ".join(edit.text.split()))

    def _merge(self, edit: Edit, _: Corpus) -> None:
        kept, *others = merged = sorted(set(edit.topics))
        if not others:
            raise InputError("Choose at least two topics to merge.")
        for number in others:
            self.columns[kept] = self.columns[kept] + self.columns.pop(number)
        self.post_numbers[np.isin(self.post_numbers, others)] = kept
        for texts in (self.names, self.themes):
            texts[kept] = next((texts[number] for number in merged if texts.get(number)), "")
        self.regrouped.add(kept)

    def _split(self, edit: Edit, corpus: Corpus) -> None:
        old = edit.topics[0]
        new = self.last_number = self.last_number + 1
        moves = (
            corpus.counts @ np.array([edit.word_weights.get(word, 0.0) for word in corpus.vocabulary]) > edit.threshold
        )
        self.columns[new], self.columns[old] = self.columns[old] * moves, self.columns[old] * ~moves
        self.post_numbers[moves & (self.post_numbers == old)] = new
        self.themes[new] = self.themes.get(old, "")
        self.regrouped |= {old, new}

    def _hide(self, edit: Edit, _: Corpus) -> None:
        if not self.columns.keys() - set(edit.topics):
            raise InputError("At least one topic must stay. Hide fewer topics.")
        for number in set(edit.topics):
            self.hidden[number] = self.columns.pop(number), self.post_numbers == number
        self.post_numbers[self.hidden_posts] = 0

    def _unhide(self, edit: Edit, _: Corpus) -> None:
        for number in set(edit.topics):
            self.columns[number], posts = self.hidden.pop(number)
            self.post_numbers[posts] = number
        self.columns = dict(sorted(self.columns.items()))


def topics_left(fitted: int, edits: Sequence[Edit]) -> int:
    for edit in edits:
        chosen = len(set(edit.topics))
        fitted += {"merge": 1 - chosen, "split": 1, "hide": -chosen, "unhide": chosen}.get(edit.action, 0)
    return fitted


def replay(edits: Sequence[Edit], corpus: Corpus, post_topic: np.ndarray) -> EditedTopics:
    """Apply edits to the fitted shares of any posts, old or new. No edit moves the posts of another topic."""
    columns = {topic + 1: post_topic[:, topic] for topic in range(post_topic.shape[1])}
    topics = EditedTopics(columns, labels_of(post_topic) + 1, len(columns))
    steps = {
        "rename": topics._rename,
        "theme": topics._theme,
        "merge": topics._merge,
        "split": topics._split,
        "hide": topics._hide,
        "unhide": topics._unhide,
    }
    for edit in edits:
        if edit.action not in steps or not edit.topics:
            raise InputError("An edit needs a topic, and one of these actions: {steps}.").format(steps=", ".join(steps))
        if missing := set(edit.topics) - (topics.hidden if edit.action == "unhide" else topics.columns).keys():
            raise InputError("There is no topic {missing} to edit. It may have been merged or hidden.").format(
                missing=min(missing)
            )
        steps[edit.action](edit, corpus)
    return topics
