"""What a model is."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar

import numpy as np
import pandas as pd

from topiclab.corpus import Corpus
from topiclab.errors import InputError
from topiclab.language.message import Message
from topiclab.models.chain import convergence
from topiclab.models.diagnostics import Chart, Part
from topiclab.models.saved_arrays import SavedArrays
from topiclab.progress import SILENT, Progress
from topiclab.result import TopicResult
from topiclab.run import Run
from topiclab.settings import Settings, param

MAX_TOPICS = 1000
EMPTY_TOPICS = Message("{dropped} of the {topics} topics were empty and were dropped.")
FEWER_TOPICS = Message("These posts can be told apart into only {found} topics, not {topics}.")
Output = TypeVar("Output")


def topics_param(default: int | None, help: str = "How many topics to find.") -> Any:
    return param(default, "Number of topics", help=help, range=(1, MAX_TOPICS), basic=True)


@dataclass(frozen=True, kw_only=True)
class Model(Settings, ABC):
    """Settings that can be fitted, with all that is particular to them. No method changes or prints anything."""

    has_likelihood: ClassVar[bool] = True
    """Without one, its perplexity is only that of its topics' word frequencies."""
    has_windows: ClassVar[bool] = False
    """Whether it follows topics through windows of time, each of which has `topics` of them."""

    seed: int = param(0, "Seed", help="The same posts, settings and seed give the same topics.", range=(0, 2**32 - 1))
    if TYPE_CHECKING:
        topics: int | None = None
        """Every model declares this, by `topics_param`. None leaves the number to it."""

    @abstractmethod
    def fit(self, corpus: Corpus, progress: Progress = SILENT) -> TopicResult:
        """Find topics in these posts. The caller labels their copies and numbers the topics by size."""

    @abstractmethod
    def assign(self, result: TopicResult, corpus: Corpus) -> np.ndarray:
        """(D, K) shares of unseen posts over the fitted vocabulary. No post's shares depend on the other posts."""

    @abstractmethod
    def rough_seconds(self, posts: int, tokens: int) -> float:
        """About how long `fit` takes on two cores, within a factor of two or three."""

    @abstractmethod
    def methods(self) -> str:
        """How these settings find topics, for a paper in the spoken language. It cites only `export.references`."""

    def methods_behind(self, result: TopicResult) -> str:
        """`methods`, with what only the fit can tell, and as it was if this result is an earlier version's."""
        return self.methods()

    def count_methods(self, result: TopicResult) -> str:
        """How it chose the number of topics, if that was left to it."""
        return ""

    def grounds(self, run: Run) -> Iterator[Part]:
        """The diagnostics whose charts a report shows: those of what the fit chose, and of its convergence."""
        yield from convergence(run)

    def check_arrays(self, result: TopicResult) -> None:
        """Raises ValueError with the array of a saved result that is wrong."""
        saved = SavedArrays(result)
        self._check_arrays(saved)
        for name in saved.unchecked:
            saved.require(False, name)

    def _check_arrays(self, saved: SavedArrays) -> None:
        """Check each of the arrays that `fit` puts in its result. One that is not checked here is refused."""

    def libraries(self) -> tuple[str, ...]:
        """Those that a fit with these settings needs, and that some computers lack."""
        return ()

    @property
    def post_encoder(self) -> str | None:
        """The sentence encoder that reads the posts' text, if a fit needs more than their prepared words."""
        return None

    def wanted_words(self) -> list[str]:
        """Those that its settings name, and that preparation must therefore neither cut up nor leave out."""
        return []

    def narrowed_to(self, corpus: Corpus) -> Self:
        """The settings to save with a fit of this corpus."""
        return self

    def shareable(self, run: Run, with_imported: bool) -> Run:
        """A fitted run of these settings, without the words of an imported lexicon that is not to be passed on."""
        return run

    def scores(self, result: TopicResult) -> dict[str, float | None]:
        """Those that only this model has, and that its fit has worked out."""
        return {}

    def diagnostics(self, run: Run) -> Iterator[Part]:
        """What to show of a run of these settings. A run that was shared without its text may lack any table."""
        yield from ()

    def preview(self, name: str, table: pd.DataFrame) -> Chart | None:
        """The chart of a table that `fit` hands to `Progress.preview`."""
        return None

    def ablation(self) -> Ablation | None:
        return None

    def fit_variant(self, stages: Stages, progress: Progress) -> TopicResult:
        """`fit`, as one of several variants that are only scored: it may share their stages, and skip what is drawn."""
        return self.fit(stages.corpus, progress)


class Stages:
    """What fits of the same posts have worked out so far."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self._done: dict[tuple[Any, ...], Any] = {}

    def once(self, key: tuple[Any, ...], work: Callable[[], Output]) -> Output:
        """`key` names the stage, and every setting that it depends on."""
        if key not in self._done:
            self._done[key] = work()
        return self._done[key]


@dataclass(frozen=True, kw_only=True)
class Ablation:
    """A model with its parts switched off, and how to show the table of their scores."""

    variants: Mapping[str, Model]
    column: str
    """The column of the variants' names."""
    title: str
    """That column's."""
    digits: Mapping[str, int]
    """The columns to show, with their decimal places."""
    invitation: str
    how_to_read: str
    chosen: Callable[[TopicResult], dict[str, Any]] | None = None
    """If given, variants are also fitted on all posts, and this reads the settings that such a fit chose, which
    the fit for perplexity then keeps. If not, every score is that of the fit on nine tenths."""
    shared_work: float = 0
    """The time of the stages that all variants share, as a multiple of one variant's own."""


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
            "There are fewer distinct posts with words ({posts:,}) than topics to find ({topics:,}). Lower 'Number "
            "of topics' (--topics), or load more posts."
        ).format(posts=len(corpus), topics=topics)
