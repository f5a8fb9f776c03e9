"""Running a Gibbs sampler, with progress and a convergence trace."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, Protocol

import pandas as pd

from topiclab.language.translate import t
from topiclab.models.diagnostics import Chart, Part, Section
from topiclab.progress import Progress
from topiclab.run import Run
from topiclab.settings import param

_TRACE_POINTS = 12


class Sampler(Protocol):
    def sweep(self) -> None: ...

    def log_likelihood(self) -> float: ...


def alpha_param(default: float, help: str = "Lower gives each post fewer topics.") -> Any:
    return param(default, "Alpha", help=help, range=(0.0001, 100.0))


def beta_param(default: float | None, help: str = "Lower gives each topic fewer words.") -> Any:
    return param(default, "Beta", help=help, range=(0.0001, 10.0))


def sweeps_param(default: int) -> Any:
    return param(default, "Sweeps", help="Passes of the sampler over the posts.", range=(1, 100_000))


def run_chain(
    sampler: Sampler, sweeps: int, progress: Progress, after_sweep: Callable[[int], None] = lambda done: None
) -> pd.DataFrame:
    """Sweep, and return the `convergence` table. Its points crowd the start, where the curve bends."""
    traced = {round(sweeps * (point / _TRACE_POINTS) ** 2) for point in range(1, _TRACE_POINTS + 1)}
    trace = []
    for done in range(1, sweeps + 1):
        sampler.sweep()
        if done in traced:
            trace.append((done, sampler.log_likelihood()))
        after_sweep(done)
        progress(done / sweeps, "Sampling topics")
    return pd.DataFrame(trace, columns=["sweep", "log_likelihood"])


def convergence(run: Run) -> Iterator[Part]:
    from topiclab.charts.plots import curve

    if (table := run.result.tables.get("convergence")) is not None:
        figure = curve(table, "sweep", "log_likelihood", t("Sweep"), t("Log-likelihood per word"))
        how_to_read = t("The curve should level off. If it still climbs at the right, fit again with more sweeps.")
        yield Section(t("Convergence"), [Chart("convergence", figure, how_to_read, table)])
