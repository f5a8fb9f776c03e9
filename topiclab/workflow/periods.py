"""Fitting each period on its own, with any model."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from topiclab.dataset import Dataset
from topiclab.errors import InputError
from topiclab.models import make_model
from topiclab.models.online.sliding import LEAST_POSTS_PER_TOPIC
from topiclab.periods import split_periods
from topiclab.progress import SILENT, Progress
from topiclab.run import Run
from topiclab.store.damage import read_record
from topiclab.store.files import write_json, written_aside
from topiclab.store.runs import load_run, save_run
from topiclab.store.workspace import Listing, Workspace, new_id
from topiclab.text import Preparation, prepare
from topiclab.workflow.fit import fit_prepared, held_out_perplexity

TOPIC_COUNTS = (5, 10, 15, 20, 30)
MAX_FITTED_PERIODS = 400
KIND = "periods"


class PeriodFit(NamedTuple):
    period: str
    partial: bool
    posts: int
    run: Run | None
    choice: dict[int, float]
    """Number of topics → held-out perplexity. Empty where there was nothing to choose."""
    why_not: str = ""

    @property
    def folder_name(self) -> str:
        return re.sub(r"[^\w-]+", "_", self.period)

    def summary(self) -> dict[str, Any]:
        scores = self.run.info.scores if self.run else {}
        return {
            "period": self.period,
            "partial": self.partial,
            "posts": self.posts,
            "topics": self.run.result.n_topics if self.run else None,
            "perplexity": min(self.choice.values(), default=None),
            "npmi": scores.get("npmi"),
            "diversity": scores.get("diversity"),
            "folder": self.folder_name if self.run else "",
            "note": self.why_not or self._edge_note(),
        }

    def _edge_note(self) -> str:
        if len(self.choice) > 1 and min(self.choice, key=self.choice.__getitem__) == max(self.choice):
            return "Perplexity was least at the most topics tried. More may be better."
        return ""


def parse_topic_counts(text: str) -> list[int]:
    counts = [count for count in re.split(r"[,，;；、\s]+", text) if count]
    if not counts or not all(re.fullmatch(r"\d{1,9}", count) for count in counts):
        raise InputError(f"'{text}' is not a list of numbers of topics. Give whole numbers, such as 5,10,20.")
    return sorted({int(count) for count in counts})


def has_topic_count(model_name: str) -> bool:
    return hasattr(make_model(model_name, {}), "topics")


def fit_periods(
    dataset: Dataset,
    model_name: str,
    settings: Mapping[str, Any],
    preparation: Preparation = Preparation(),
    period: str = "month",
    topic_counts: Sequence[int] = TOPIC_COUNTS,
    progress: Progress = SILENT,
    cache: Path | None = None,
) -> Iterator[PeriodFit]:
    """Prepare and fit each period's posts with no regard to the others. Posts without a date are in no period.

    Of `topic_counts`, each period gets the one with the least held-out perplexity; with none, the model chooses. A
    period that cannot be fitted says why, and the others go on.
    """
    topic_counts = topic_counts if has_topic_count(model_name) else ()
    for values in [{}, *({"topics": count} for count in topic_counts)]:
        make_model(model_name, {**settings, **values})
    periods = split_periods(dataset.times, period)
    filled = periods.table[periods.table["posts"] > 0]
    if len(filled) > MAX_FITTED_PERIODS:
        raise InputError(
            f"{len(filled):,} periods have posts, and the limit is {MAX_FITTED_PERIODS}. Choose a longer period."
        )
    done = np.concatenate([[0], filled["posts"].cumsum() / filled["posts"].sum()])
    failures = []
    for place, row in enumerate(filled.itertuples()):
        own = _only_rows(dataset, np.flatnonzero(periods.of_post == row.Index), row.period)
        facts = row.period, bool(row.partial), len(own)
        try:
            report = progress.part(done[place], done[place + 1])
            fit = PeriodFit(*facts, *_fit_period(own, model_name, settings, preparation, topic_counts, report, cache))
        except InputError as error:
            fit = PeriodFit(*facts, None, {}, str(error))
            failures.append(fit)
        yield fit
    if len(failures) == len(filled):
        fullest = max(failures, key=lambda fit: fit.posts)
        raise InputError(f"No period could be fitted. In the fullest, {fullest.period}: {fullest.why_not}")


def _only_rows(dataset: Dataset, rows: np.ndarray, period: str) -> Dataset:
    return dataclasses.replace(
        dataset,
        name=f"{dataset.name}, {period}",
        table=dataset.table.iloc[rows],
        times=dataset.times[rows],
        utc_offsets=dataset.utc_offsets[rows],
        skipped={},
        notes=(),
    )


def _fit_period(
    dataset: Dataset,
    model_name: str,
    settings: Mapping[str, Any],
    preparation: Preparation,
    topic_counts: Sequence[int],
    progress: Progress,
    cache: Path | None,
) -> tuple[Run, dict[int, float]]:
    corpus = prepare(dataset, preparation, progress.part(0, 0.1), cache)
    possible = [count for count in topic_counts if count * LEAST_POSTS_PER_TOPIC <= len(corpus.distinct)]
    if topic_counts and not possible:
        raise InputError(
            f"{min(topic_counts)} topics need {min(topic_counts) * LEAST_POSTS_PER_TOPIC} distinct posts with words, "
            f"and there are {len(corpus.distinct)}. Choose a longer period, or fewer topics."
        )
    tried = possible if len(possible) > 1 else []
    done = np.linspace(0.1, 1, len(tried) + 2)
    choice = {}
    for place, count in enumerate(tried):
        model = make_model(model_name, {**settings, "topics": count})
        choice[count] = held_out_perplexity(model, corpus, progress.part(done[place], done[place + 1]))
    if possible:
        settings = {**settings, "topics": min(possible, key=lambda count: choice.get(count, 0))}
    return fit_prepared(dataset, corpus, model_name, settings, preparation, progress=progress.part(done[-2], 1)), choice


def summary_table(summaries: Iterable[Mapping[str, Any]]) -> pd.DataFrame:
    numbers = {"topics": "Int64", "perplexity": float, "npmi": float, "diversity": float}
    return pd.DataFrame(list(summaries)).astype(numbers)


def choice_rows(fit: PeriodFit) -> list[dict[str, Any]]:
    return [{"period": fit.period, "topics": count, "perplexity": score} for count, score in fit.choice.items()]


def periods_task(
    workspace: Workspace,
    progress: Progress,
    *,
    dataset: str,
    model: str,
    settings: Mapping[str, Any],
    preparation: Mapping[str, Any],
    period: str,
    topic_counts: Sequence[int],
) -> str:
    """The job behind 'Fit each period': one saved set, with a run for each period."""
    posts, item = workspace.dataset(dataset), new_id()
    fits = fit_periods(
        posts, model, settings, Preparation().changed(preparation), period, topic_counts, progress, workspace.cache
    )
    summaries, choices = [], []
    with written_aside(workspace.folder(KIND, item)) as aside:
        for fit in fits:
            if fit.run:
                save_run(fit.run, aside / fit.folder_name)
            summaries.append(fit.summary())
            choices += choice_rows(fit)
        facts = {"dataset": posts.name, "model": model, "period": period, "undated": int(np.isnat(posts.times).sum())}
        write_json(aside / "periods.json", {**facts, "periods": summaries, "choices": choices})
    return item


def saved_periods(workspace: Workspace) -> Listing[dict[str, Any]]:
    """Each saved set's dataset, model, period, undated (posts), periods (summaries) and choices. Newest first."""
    return workspace.listing(KIND, lambda folder: read_record(folder / "periods.json", "periods", "choices"))


def period_run(workspace: Workspace, item: str, folder: str) -> Run:
    return load_run(workspace.folder(KIND, item) / Path(folder).name, workspace.cache)
