"""What a model is."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np

from topiclab.corpus import Corpus
from topiclab.errors import InputError
from topiclab.models.saved_arrays import SavedArrays
from topiclab.progress import Progress
from topiclab.result import TopicResult
from topiclab.settings import Settings, param

MAX_TOPICS = 1000


def topics_param(default: int | None, help: str = "How many topics to find.") -> Any:
    return param(default, "Number of topics", help=help, range=(1, MAX_TOPICS), basic=True)


@dataclass(frozen=True, kw_only=True)
class Model(Settings, ABC):
    """Settings that can be fitted. Neither method changes anything or prints anything."""

    seed: int = param(0, "Seed", help="The same posts, settings and seed give the same topics.", range=(0, 2**32 - 1))

    @abstractmethod
    def fit(self, corpus: Corpus, progress: Progress) -> TopicResult:
        """Find topics in these posts. The caller labels their copies and numbers the topics by size."""

    @abstractmethod
    def assign(self, result: TopicResult, corpus: Corpus) -> np.ndarray:
        """(D, K) shares of unseen posts over the fitted vocabulary. No post's shares depend on the other posts."""

    def libraries(self) -> tuple[str, ...]:
        """Those that a fit with these settings needs, and that some computers lack."""
        return ()

    def check_arrays(self, saved: SavedArrays) -> None:
        """Check each of the arrays that `fit` puts in its result. One that is not checked here is refused."""

    @abstractmethod
    def rough_seconds(self, posts: int, tokens: int) -> float:
        """About how long `fit` takes on two cores, within a factor of two or three."""


@dataclass(frozen=True)
class Entry:
    """A model as users pick it. Several entries can be one class with different settings."""

    name: str
    good_for: str
    defaults: Model
    place: int
    """Its order in lists."""


def require_posts(corpus: Corpus, topics: int) -> None:
    if topics > len(corpus):
        raise InputError(
            f"There are fewer distinct posts with words ({len(corpus):,}) than topics to find ({topics:,}). "
            "Lower 'Number of topics' (--topics), or load more posts."
        )
