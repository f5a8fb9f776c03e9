"""topiclab label"""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from topiclab.cli._options import (
    files_argument,
    flags_for,
    out_option,
    progress_bar,
    read_posts,
    run_argument,
    scheduler_option,
)
from topiclab.errors import InputError
from topiclab.executor import on_cluster
from topiclab.export.tables import write_csv
from topiclab.reading import ReadOptions
from topiclab.store.files import written_aside
from topiclab.store.output import check_writable
from topiclab.store.workspace import Workspace
from topiclab.workflow.edits import open_run
from topiclab.workflow.label import label_dataset


@click.command()
@run_argument
@files_argument
@out_option("The new CSV file to write.")
@scheduler_option
@flags_for(ReadOptions)
def command(run: Path, files: tuple[Path, ...], out: Path, scheduler: str | None, **flags: Any) -> None:
    """Give the new posts in FILES the topics of the run in the folder RUN."""
    if out.exists():
        raise InputError(f"'{out}' exists already. Give --out a new file name.")
    check_writable(out)
    fitted, posts = open_run(run, Workspace.open().cache), read_posts(files, flags)
    with on_cluster(scheduler), progress_bar() as progress:
        labelled = label_dataset(fitted, posts, progress)
    with written_aside(out) as aside:
        write_csv(labelled, aside)
    click.echo(f"Wrote {len(labelled):,} posts to {out}", err=True)
