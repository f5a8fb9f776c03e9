"""What the views of shares need to know about a set of categories."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Generic, TypeVar

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from topiclab.charts.style import Looks
from topiclab.features.coding.checks import Scheme
from topiclab.features.coding.result import Coded
from topiclab.features.emotions.result import Emotions
from topiclab.labels import Labels
from topiclab.language.translate import t
from topiclab.run import Run
from topiclab.ui.shell import inputs
from topiclab.ui.shell.inputs import kept

Result = TypeVar("Result", Emotions, Coded)


class Subject(ABC, Generic[Result]):
    name: str
    """It begins the keys of controls, and the names of files."""
    heading: str
    """The title of one category, as a message."""
    unpanelled: Sequence[str] = ()
    """Categories that get no panel over time."""

    def __init__(self, result: Result, scheme: Scheme) -> None:
        self.result: Result = result
        self.scheme = scheme

    @property
    @abstractmethod
    def kinds(self) -> Mapping[str, Labels]:
        """Its labels and any coarser ones, by the title of their button."""

    @abstractmethod
    def looks(self, names: Iterable[str]) -> Looks: ...

    @abstractmethod
    def of_run(self, run: Run) -> Subject[Result]:
        """The same categories for a run of other posts."""

    def pick_labels(self, key: str) -> Labels:
        kinds = {labels.kind: labels for labels in self.kinds.values()}
        titles = dict(zip(kinds, self.kinds, strict=True))
        return kinds[inputs.buttons(t("Show"), titles, kept(f"{key}.kind")) if len(kinds) > 1 else next(iter(kinds))]

    def clearest_first(self, labels: Labels, posts: np.ndarray) -> np.ndarray:
        """The rows of a mask: those that people answered for, then by the chance of their label."""
        rows, evidence = np.flatnonzero(posts), labels.evidence
        if evidence is None or evidence.chances is None:
            return rows
        is_own = evidence.as_labels(np.arange(evidence.chances.shape[1])) == labels.of_post[rows, None]
        return rows[np.lexsort((-(evidence.chances[rows] * is_own).sum(axis=1), evidence.answers[rows] < 0))]

    def reasons(self, rows: np.ndarray) -> Sequence[str]:
        """For each post, a few words on why it has its label."""
        return [""] * len(rows)

    def room_for_posts(self, posts: np.ndarray, category: str, key: str) -> DeltaGenerator:
        """Where the posts behind a point are to be listed, after drawing whatever stands beside them."""
        return st.container()
