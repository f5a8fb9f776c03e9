"""topiclab fit"""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import Any

import click

from topiclab.cli import _models as models
from topiclab.cli import _options as options
from topiclab.executor import on_cluster
from topiclab.export.tables import write_run_folder
from topiclab.models import make_model
from topiclab.reading.disk import using_disk
from topiclab.scores.scoring import Scoring
from topiclab.stopwatch import timed
from topiclab.store.workspace import Workspace
from topiclab.text import Preparation
from topiclab.text.subset import Subset
from topiclab.workflow.all_posts import AllPosts
from topiclab.workflow.fit import fit_dataset
from topiclab.workflow.parts import drawn, fits_in_memory, sample_size

_ON_SAMPLE = (
    "posts.csv, topics.csv, `topiclab trends` and the counts here cover all posts. The topics' words, scores and "
    "flags, and all else that is made from this run, are those of the sample.",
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
    with using_disk(out), on_cluster(scheduler):
        with timed(seconds, "read"):
            dataset = read()
        fit = partial(fit_dataset, model_name=model, settings=settings, preparation=preparation, scoring=scoring)
        fit = partial(fit, cache=Workspace.open().cache, seconds=seconds)
        if len(dataset) <= sample if sample else fits_in_memory(dataset):
            with options.progress_bar() as progress:
                run = fit(dataset, progress=progress)
            topics, fates, notes = write_run_folder(run, out), run.info.rows, run.info.notes
        else:
            subset = Subset.chosen(dataset, preparation)
            some, rows = drawn(subset, sample or sample_size(dataset), make_model(model, settings).seed)
            options.tell(f"Fitting on {len(some):,} of the {len(dataset):,} posts (--sample), then labelling them all.")
            split = len(some) / (len(some) + len(subset) / 3)
            with options.progress_bar(is_long=True) as progress:
                run = fit(some, progress=progress.part(0, split))
                found = AllPosts.labelled(run, subset, progress.part(split, 0.1 * split + 0.9))
                topics, fates = found.write(out, rows, progress.part(0.1 * split + 0.9, 1)), found.fates
            notes = (
                *(note for note in run.info.notes if note not in some.sample_notes),
                *_ON_SAMPLE * (len(some) < len(subset)),
            )

    for topic, size in enumerate(topics["posts"]):
        click.echo(f"{topic + 1:3} {size:9,}  {', '.join(run.topic_words(topic))}")
    flagged = [f"Topic {row.topic} ({row.flags}): {row.flagged_because}" for row in topics.itertuples() if row.flags]
    for line in (*flagged, *notes, *(f"{count:,} {fate}" for fate, count in fates.items())):
        click.echo(line, err=True)
    click.echo(f"Wrote {run.info.topics} topics to {out}", err=True)
