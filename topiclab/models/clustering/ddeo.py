"""DDEO: the UMAP dimension whose clusters have the best silhouette.

Every dimension is screened on a sample, some of them twice to show the noise. The best few are then tried in full.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from topiclab.executor import or_raise, run_tasks
from topiclab.language.message import Message
from topiclab.models.clustering.base import USUAL_DIMENSIONS, usual_cluster_size
from topiclab.models.clustering.density import Clusters, describe, find_clusters
from topiclab.models.clustering.neighbours import nearest
from topiclab.models.clustering.space import Space
from topiclab.models.clustering.umap_layout import MAX_DIMENSIONS, Layouts
from topiclab.progress import SILENT, Progress

DIMENSIONS = range(2, MAX_DIMENSIONS + 1)
_SAMPLE = 4000
_SCREENING_EPOCHS = 200
_REPEATED = (3, 5, 8, 11, 14, 18, 24, 32)
_FINALISTS = 3
_KINDS = ("final", "screening", "repeat")  # of trial; the place here also varies its seed


class _Setup(NamedTuple):
    """What all the trials of one round share."""

    layouts: Layouts
    min_size: int
    giant_share: float
    seed: int


def cluster_in(space: Space, dimensions: int) -> Clusters:
    return _trial(_full_setup(space), (dimensions, 0), SILENT)[0]


def search_dimensions(space: Space, progress: Progress) -> tuple[dict[int, Clusters], pd.DataFrame]:
    """The full clusterings by dimension, and a row for every trial, of which one is `chosen`."""
    rows: dict[tuple[int, int], dict[str, object]] = {}

    def table() -> pd.DataFrame:
        return pd.DataFrame([rows[task] for task in sorted(rows)])

    def run(setup: _Setup, tasks: list[tuple[int, int]], part: Progress, stage: str) -> Iterator[Clusters]:
        costs = [20.0 + dimensions for dimensions, _ in tasks]
        for place, output in run_tasks(_trial, setup, tasks, part, stage, costs=costs, locally="threads"):
            clusters, rows[tasks[place]] = or_raise(output)
            progress.preview("ddeo", table())
            yield clusters

    split = min(len(space), _SAMPLE) / (min(len(space), _SAMPLE) + 0.12 * len(space))
    tasks = sorted([(dimensions, 1) for dimensions in DIMENSIONS] + [(dimensions, 2) for dimensions in _REPEATED])
    list(run(_screening_setup(space), tasks, progress.part(0, split), Message("Searching the dimensions")))
    screened = merit(table(), space.model.giant_share).groupby(table()["dimensions"]).mean()
    best = screened.drop(USUAL_DIMENSIONS).sort_values(ascending=False, kind="stable").index[:_FINALISTS]

    # The usual dimension always takes part, so the search never ends below where it began.
    tasks = [(int(dimensions), 0) for dimensions in (USUAL_DIMENSIONS, *best)]
    finals = run(_full_setup(space), tasks, progress.part(split, 1), Message("Trying the best dimensions on all posts"))
    tried, curve = {clusters.points.shape[1]: clusters for clusters in finals}, table()
    chosen = merit(curve, space.model.giant_share)[curve["trial"] == "final"].fillna(-np.inf).idxmax()
    return tried, curve.assign(chosen=curve.index == chosen)


def merit(trials: pd.DataFrame, giant_share: float) -> pd.Series:
    """The silhouette, but lowest for a giant cluster that most trials divide: the silhouette would seek it out."""
    has_giant = trials["largest_share"] > giant_share
    return trials["silhouette"] - 2 * (has_giant & (has_giant.mean() < 0.5))


def _full_setup(space: Space) -> _Setup:
    return _Setup(space.layouts, space.min_size, space.model.giant_share, space.model.seed)


def _screening_setup(space: Space) -> _Setup:
    neighbours, min_size, seed = space.neighbours, space.min_size, space.model.seed
    if len(space) > _SAMPLE:
        sample = np.sort(np.random.default_rng(seed).permutation(len(space))[:_SAMPLE])
        neighbours = nearest(space.vectors[sample], space.model.neighbour_count(_SAMPLE))
        min_size = max(round(min_size * usual_cluster_size(_SAMPLE) / usual_cluster_size(len(space))), min(min_size, 5))
    return _Setup(Layouts(neighbours, _SCREENING_EPOCHS), min_size, space.model.giant_share, seed)


def _trial(setup: _Setup, task: tuple[int, int], _: Progress) -> tuple[Clusters, dict[str, object]]:
    dimensions, kind = task
    points = setup.layouts(dimensions, setup.seed, kind)
    labels = find_clusters(points, setup.min_size, setup.giant_share)
    facts = {"dimensions": dimensions, "trial": _KINDS[kind], "posts": len(points)}
    return Clusters(points, labels), facts | describe(points, labels)
