"""The one way to fit variants: trials are made by a measure, and each outcome is stored as it ends.

A measure is a top-level function `measure(trial, posts, progress)` that returns `Fitted` or plain JSON.
"""

from __future__ import annotations

import contextlib
import dataclasses
import hashlib
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from topiclab.corpus import Corpus
from topiclab.dataset import Dataset
from topiclab.errors import InputError
from topiclab.executor import Failure, Locally, cache_here, is_on_cluster, or_raise, run_tasks
from topiclab.features.experiments.grid import Trial
from topiclab.features.experiments.store import Fitted, Store
from topiclab.models.base import Stages
from topiclab.models.fitting import fit_prepared
from topiclab.progress import SILENT, Progress
from topiclab.scores.evaluator import split_held_out
from topiclab.scores.scoring import Scoring, known_categories
from topiclab.store.files import remove_whole
from topiclab.text import Preparation
from topiclab.vectors.encoder import encode
from topiclab.version import __version__

Measure = Callable[[Trial, "Posts", Progress], Any]

_WORTH_A_POOL = 20
"""Rough seconds of work, under which starting processes costs more than it saves."""


@dataclass(frozen=True, eq=False)
class Posts:
    """What trials are fitted to and scored on, with the work that they share."""

    corpus: Corpus
    dataset: Dataset | None = None
    """For measures that account for its rows, or read its known categories."""
    preparation: Preparation = Preparation()
    scoring: Scoring = Scoring()

    @cached_property
    def stages(self) -> Stages:
        return Stages(self.corpus.distinct)

    @cached_property
    def held_out(self) -> tuple[Stages, Corpus]:
        """The stages of nine tenths of the distinct posts, and the other tenth."""
        fitted, held_out = split_held_out(self.corpus.distinct)
        return Stages(fitted), held_out

    def digest(self) -> str:
        corpus, dataset = self.corpus, self.dataset
        content = hashlib.sha256(repr((corpus.vocabulary, self.preparation, self.scoring)).encode())
        arrays = [corpus.words, corpus.starts, corpus.opens_sentence, corpus.times, corpus.rows, corpus.originals]
        for array in arrays:
            content.update(array.tobytes())
        for buffer in filter(None, corpus.texts.buffers()):
            content.update(buffer)
        if dataset is not None:
            left_out = {reason: rows.tolist() for reason, rows in corpus.left_out.items()}
            known = known_categories(dataset, self.scoring.label_column)
            content.update(
                repr((dataset.name, dataset.skipped, left_out, None if known is None else list(known))).encode()
            )
        return content.hexdigest()

    def packed(self) -> Posts:
        """For another process: without what the corpus has cached, or the user's columns that no score reads."""
        dataset, column = self.dataset, self.scoring.label_column
        if dataset is not None:
            dataset = dataclasses.replace(dataset, table=dataset.table[[] if column is None else [column]])
        return dataclasses.replace(self, corpus=dataclasses.replace(self.corpus), dataset=dataset)


def run_trials(
    store: Store | None,
    measure: Measure,
    todo: Mapping[str, tuple[Trial, Posts]],
    progress: Progress,
    spread_as: str | None = None,
    costs: Sequence[float] | None = None,
) -> Iterator[tuple[str, Any]]:
    """Make these trials, store each outcome under its key, and yield both.

    With `spread_as`, the caption of the progress, trials are spread over processes or a cluster, and one that fails
    yields a `Failure`. Without, they run here in turn: they can then share stages, report their own, and raise.
    """
    keys, tasks = list(todo), list(todo.values())
    costs = costs or [rough_seconds(x, len(p.corpus), len(p.corpus.words), p.scoring.perplexity) for x, p in tasks]
    if spread_as is None:
        done = np.cumsum([0, *costs]) / (sum(costs) or 1)
        outcomes: Iterator[tuple[int, Any]] = (
            (place, measure(*task, progress.part(done[place], done[place + 1]))) for place, task in enumerate(tasks)
        )
    else:
        outcomes = _spread(measure, tasks, progress, spread_as, costs)
    for place, outcome in outcomes:
        if store and not isinstance(outcome, Failure):
            store.add(keys[place], outcome)
        yield keys[place], outcome


class Experiment:
    """Trials that are kept in the cache until the `with` block ends well, so that work cut short resumes."""

    def __init__(self, cache: Path | None) -> None:
        self._store = None if cache is None else Store(cache / "trials")
        self._keys: list[str] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        if self._store and error is None:
            for key in self._keys:
                remove_whole(self._store.part(key))

    def run(
        self,
        measure: Measure,
        trials: Sequence[Trial],
        posts: Posts,
        progress: Progress,
        spread_as: str | None = None,
        shared_work: float | None = None,
    ) -> list[Any]:
        """The outcomes in order. The first failure is raised. `shared_work` is that of `Ablation`."""
        name = digest(__version__, measure.__name__, posts.digest())
        keys = [trial_key(name, trial, posts.scoring) for trial in trials]
        self._keys += keys
        found = {key: self._store and self._store.outcome(key) for key in keys}
        todo = {key: (trial, posts) for key, trial in zip(keys, trials, strict=True) if found[key] is None}
        costs = None if shared_work is None else [1 + shared_work * (place == 0) for place in range(len(todo))]
        for key, outcome in run_trials(self._store, measure, todo, progress, spread_as, costs):
            found[key] = or_raise(outcome)
        return [found[key] for key in keys]


def whole_fit(trial: Trial, posts: Posts, progress: Progress) -> Fitted:
    """The measure that gives what `topiclab fit` would, but for held-out perplexity."""
    assert posts.dataset is not None
    scoring = posts.scoring.changed({"perplexity": False})
    run = fit_prepared(posts.dataset, posts.corpus, trial.model, trial.settings, posts.preparation, scoring, progress)
    return Fitted.of(run)


def rough_seconds(trial: Trial, n_posts: int, tokens: int, perplexity: bool) -> float:
    return 0.2 + trial.make().rough_seconds(n_posts, tokens) * (1 + perplexity)


def trial_key(posts_digest: str, trial: Trial, scoring: Scoring) -> str:
    """A fit from a file that has changed since is another fit."""
    names = [trial.settings.get(setting.name) for setting in trial.make().describe() if setting.source == "file"]
    paths = [Path(name).expanduser() for name in names if name]
    files = [(path.stat().st_size, path.stat().st_mtime_ns) for path in paths if path.is_file()]
    return digest(posts_digest, trial.model, trial.settings, scoring.as_dict(), files)


def digest(*facts: Any) -> str:
    return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()[:20]


def _spread(
    measure: Measure, tasks: Sequence[tuple[Trial, Posts]], progress: Progress, spread_as: str, costs: Sequence[float]
) -> Iterator[tuple[int, Any]]:
    places = {posts: place for place, posts in enumerate(dict.fromkeys(posts for _, posts in tasks))}
    shared, items = (measure, [posts.packed() for posts in places]), [(x, places[posts]) for x, posts in tasks]
    progress = progress.part(_encode_beforehand(tasks, progress), 1)
    locally: Locally = "processes" if sum(costs) > _WORTH_A_POOL else "in turn"
    return run_tasks(_work, shared, items, progress, spread_as, costs=costs, locally=locally)


def _work(shared: tuple[Measure, Sequence[Posts]], item: tuple[Trial, int], progress: Progress) -> Any:
    (measure, all_posts), (trial, place) = shared, item
    corpus = all_posts[place].corpus
    corpus = dataclasses.replace(corpus, cache=cache_here(corpus.cache))
    # Before the clock starts, so that the first fit to use an encoder does not look slower than the next.
    _encode(trial.make().post_encoder, corpus, SILENT)
    return measure(trial, dataclasses.replace(all_posts[place], corpus=corpus), progress)


def _encode_beforehand(tasks: Sequence[tuple[Trial, Posts]], progress: Progress) -> float:
    """Fill the cache once, or each process of the pool would encode the same posts. Returns the progress made."""
    needed = {(encoder, posts): None for trial, posts in tasks if (encoder := trial.make().post_encoder)}
    if not needed or is_on_cluster():
        return 0
    done = np.linspace(0, 0.3, len(needed) + 1)
    for place, (encoder, posts) in enumerate(needed):
        with contextlib.suppress(InputError):  # each fit that needs this encoder will say the same
            _encode(encoder, posts.corpus, progress.part(done[place], done[place + 1]))
    return 0.3


def _encode(encoder: str | None, corpus: Corpus, progress: Progress) -> None:
    if encoder and corpus.cache:
        encode(corpus.distinct.texts, encoder, corpus.cache, progress)
