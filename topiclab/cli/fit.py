"""topiclab fit"""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from topiclab.cli._options import (
    files_argument,
    flags_for,
    model_flags,
    model_option,
    out_option,
    progress_bar,
    read_posts,
    scheduler_option,
    take_flags,
)
from topiclab.executor import on_cluster
from topiclab.export.run_folder import write_run_folder
from topiclab.models import registry
from topiclab.models.fitting import timed
from topiclab.reading import ReadOptions
from topiclab.scores.scoring import Scoring
from topiclab.store.output import check_output_folder
from topiclab.store.workspace import Workspace
from topiclab.text import Preparation
from topiclab.workflow.fit import fit_dataset


@click.command()
@files_argument
@out_option("The folder to write the run to.")
@model_option()
@scheduler_option
@flags_for(ReadOptions, Preparation, Scoring, *(type(entry.defaults) for entry in registry().values()))
def command(files: tuple[Path, ...], out: Path, model: str, scheduler: str | None, **flags: Any) -> None:
    """Find the topics of the posts in FILES."""
    reading = ReadOptions.take_from(flags)
    preparation, scoring = Preparation(**take_flags(Preparation, flags)), Scoring(**take_flags(Scoring, flags))
    settings = model_flags(model, flags)
    check_output_folder(out)

    seconds: dict[str, float] = {}
    with timed(seconds, "read"):
        dataset = read_posts(files, reading)
    with on_cluster(scheduler), progress_bar() as progress:
        run = fit_dataset(dataset, model, settings, preparation, scoring, progress, Workspace.open().cache, seconds)
    write_run_folder(run, out)

    for topic, size in enumerate(run.result.sizes):
        click.echo(f"{topic + 1:3} {size:9,}  {', '.join(run.topic_words(topic))}")
    for line in (*run.info.notes, *(f"{count:,} {fate}" for fate, count in run.info.rows.items())):
        click.echo(line, err=True)
    click.echo(f"Wrote {run.info.topics} topics to {out}", err=True)
