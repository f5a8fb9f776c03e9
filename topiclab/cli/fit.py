"""topiclab fit"""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from topiclab.cli import _models as models
from topiclab.cli import _options as options
from topiclab.executor import on_cluster
from topiclab.export.tables import write_run_folder
from topiclab.scores.scoring import Scoring
from topiclab.stopwatch import timed
from topiclab.store.workspace import Workspace
from topiclab.text import Preparation
from topiclab.workflow.fit import fit_dataset


@click.command()
@options.posts
@options.out("The folder to write the run to.")
@models.name
@options.scheduler
@options.settings(preparation=Preparation(), scoring=Scoring())
@models.flags()
def command(
    read: options.Reader,
    out: Path,
    model: str,
    scheduler: str | None,
    preparation: Preparation,
    scoring: Scoring,
    **flags: Any,
) -> None:
    """Find the topics of the posts in FILES."""
    settings = models.chosen([model], flags)[model]
    seconds: dict[str, float] = {}
    with timed(seconds, "read"):
        dataset = read()
    with on_cluster(scheduler), options.progress_bar() as progress:
        run = fit_dataset(dataset, model, settings, preparation, scoring, progress, Workspace.open().cache, seconds)
    topics = write_run_folder(run, out)

    for topic, size in enumerate(run.result.sizes):
        click.echo(f"{topic + 1:3} {size:9,}  {', '.join(run.topic_words(topic))}")
    flagged = [f"Topic {row.topic} ({row.flags}): {row.flagged_because}" for row in topics.itertuples() if row.flags]
    for line in (*flagged, *run.info.notes, *(f"{count:,} {fate}" for fate, count in run.info.rows.items())):
        click.echo(line, err=True)
    click.echo(f"Wrote {run.info.topics} topics to {out}", err=True)
