"""topiclab label"""

from __future__ import annotations

from pathlib import Path

import click

from topiclab.cli import _options as options
from topiclab.errors import InputError
from topiclab.executor import on_cluster
from topiclab.export.tables import write_csv_parts
from topiclab.reading.disk import using_disk
from topiclab.store.files import written_aside
from topiclab.store.output import check_writable
from topiclab.store.workspace import Workspace
from topiclab.text.subset import Subset
from topiclab.workflow.edits import open_run
from topiclab.workflow.label import label_rows, labelled_parts, summary_of
from topiclab.workflow.parts import fits_in_memory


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
    fitted = open_run(run, Workspace.open().cache)
    with using_disk(out), on_cluster(scheduler):
        posts = read(every_row=True)
        with options.progress_bar(is_long=not fits_in_memory(posts)) as progress:
            topics, _ = label_rows(fitted, Subset(posts), progress.part(0, 0.9))
            with written_aside(out) as aside:
                write_csv_parts(labelled_parts(fitted, posts, topics, progress.part(0.9, 1)), aside)
    for line in (*summary_of(topics["left_out"], posts), f"Wrote {len(posts):,} rows to {out}"):
        click.echo(line, err=True)
