"""topiclab label"""

from __future__ import annotations

from pathlib import Path

import click

from topiclab.cli import _options as options
from topiclab.errors import InputError
from topiclab.executor import on_cluster
from topiclab.export.tables import write_csv
from topiclab.store.files import written_aside
from topiclab.store.output import check_writable
from topiclab.store.workspace import Workspace
from topiclab.workflow.edits import open_run
from topiclab.workflow.label import label_dataset, summary


def _check_new(out: Path) -> None:
    if out.exists():
        raise InputError(f"'{out}' exists already. Give --out a new file name.")
    check_writable(out)


@click.command()
@click.argument("run", type=options.PATH)
@options.posts
@options.out("The new CSV file to write.", _check_new)
@options.scheduler
def command(run: Path, read: options.Reader, out: Path, scheduler: str | None) -> None:
    """Give the new posts in FILES the topics of the run in the folder RUN."""
    fitted, posts = open_run(run, Workspace.open().cache), read(every_row=True)
    with on_cluster(scheduler), options.progress_bar() as progress:
        labelled = label_dataset(fitted, posts, progress)
    with written_aside(out) as aside:
        write_csv(labelled, aside)
    for line in (*summary(labelled, posts), f"Wrote {len(labelled):,} rows to {out}"):
        click.echo(line, err=True)
