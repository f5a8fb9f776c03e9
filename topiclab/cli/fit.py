"""topiclab fit"""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click
import pandas as pd

from topiclab.cli import _models as models
from topiclab.cli import _options as options
from topiclab.dataset import Dataset
from topiclab.executor import on_cluster
from topiclab.export.tables import write_run_folder
from topiclab.models import make_model
from topiclab.progress import Progress
from topiclab.reading.disk import using_disk
from topiclab.run import Run
from topiclab.scores.scoring import Scoring
from topiclab.stopwatch import timed
from topiclab.store.workspace import Workspace
from topiclab.text import Preparation
from topiclab.text.subset import Subset
from topiclab.workflow.all_posts import AllPosts
from topiclab.workflow.fit import fit_dataset
from topiclab.workflow.parts import drawn, fits_in_memory, sample_size

_LABELLED_PER_FITTED = 3
"""Posts, in the same time."""
_ON_A_SAMPLE = (
    "posts.csv, topics.csv, `topiclab trends` and the counts here cover all posts. The topics' words, scores and "
    "flags, and all else that is made from this run, are those of the sample."
)


@click.command()
@options.posts
@options.out("The folder to write the run to.")
@models.name
@options.scheduler
@click.option(
    "--sample",
    type=click.IntRange(1),
    metavar="N",
    help="Fit on a random sample of so many posts, then label them all. If not set, only where they would not fit in "
    "memory.",
)
@options.settings(preparation=Preparation(), scoring=Scoring())
@models.flags()
def command(
    read: options.Reader,
    out: Path,
    model: str,
    scheduler: str | None,
    sample: int | None,
    preparation: Preparation,
    scoring: Scoring,
    **flags: Any,
) -> None:
    """Find the topics of the posts in FILES."""
    settings = models.chosen([model], flags)[model]
    seconds: dict[str, float] = {}

    def fit(posts: Dataset, progress: Progress) -> Run:
        return fit_dataset(posts, model, settings, preparation, scoring, progress, Workspace.open().cache, seconds)

    with using_disk(out), on_cluster(scheduler):
        with timed(seconds, "read"):
            dataset = read()
        if len(dataset) <= sample if sample else fits_in_memory(dataset):
            with options.progress_bar() as progress:
                run = fit(dataset, progress)
            _summarise(run, write_run_folder(run, out), run.info.rows)
        else:
            subset, seed = Subset.chosen(dataset, preparation), make_model(model, settings).seed
            some, rows = drawn(subset, sample or sample_size(dataset), seed)
            options.tell(f"Fitting on {len(some):,} of the {len(dataset):,} posts (--sample), then labelling all.")
            fitted = len(some) / (len(some) + len(subset) / _LABELLED_PER_FITTED)
            with options.progress_bar(is_long=True) as progress:
                run, rest = fit(some, progress.part(0, fitted)), progress.part(fitted, 1)
                found = AllPosts.labelled(run, subset, rest.part(0, 0.85))
                topics = found.write(out, rows, rest.part(0.85, 1))
            _summarise(run, topics, found.fates)
    click.echo(f"Wrote {run.info.topics} topics to {out}", err=True)


def _summarise(run: Run, topics: pd.DataFrame, fates: Mapping[str, int]) -> None:
    for topic, size in enumerate(topics["posts"]):
        click.echo(f"{topic + 1:3} {size:9,}  {', '.join(run.topic_words(topic))}")
    flagged = [f"Topic {row.topic} ({row.flags}): {row.flagged_because}" for row in topics.itertuples() if row.flags]
    notes = [note for note in run.info.notes if note not in run.dataset.sample_notes]
    notes += [_ON_A_SAMPLE] * run.dataset.is_sample
    for line in (*flagged, *notes, *(f"{count:,} {fate}" for fate, count in fates.items())):
        click.echo(line, err=True)
