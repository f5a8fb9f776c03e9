"""topiclab trends"""

from __future__ import annotations

from functools import partial
from pathlib import Path

import click

from topiclab.cli import _options as options
from topiclab.cli._labelled import labelled_run, opened
from topiclab.executor import on_cluster
from topiclab.export.tables import write_folder
from topiclab.features.trends.question import TrendQuestion
from topiclab.reading.disk import using_disk
from topiclab.store.workspace import Workspace
from topiclab.workflow.all_labels import Counted, new_labels, saved_labels
from topiclab.workflow.labelled import labels_of
from topiclab.workflow.parts import SAMPLE_POSTS, fits_in_memory
from topiclab.workflow.trends import find_trends


@click.command()
@labelled_run
@options.out("The folder to write trends.csv, shares.csv and the other tables to.")
@options.settings(asked=TrendQuestion())
@options.scheduler
@partial(options.posts, required=False)
def command(
    run: Path, of: str, out: Path, asked: TrendQuestion, scheduler: str | None, read: options.Reader | None
) -> None:
    """Say which topics of RUN rose, fell or peaked, with the mix of authors or groups held constant.

    With FILES, their posts are labelled by the run and counted in place of its own.
    """
    fitted = opened(run, workspace := Workspace.open())
    with using_disk(out), on_cluster(scheduler):
        counted: Counted | None
        if read:
            posts = read()
            with options.progress_bar(is_long=not fits_in_memory(posts)) as progress:
                counted = new_labels(fitted, posts, of, workspace, progress)
        else:
            counted = saved_labels(fitted, run, of)
        if counted:
            labels, subset, corpus = counted
            options.tell(f"Counting {len(subset):,} posts.")
            with options.progress_bar(is_long=len(subset) > SAMPLE_POSTS) as progress:
                found = find_trends(fitted, labels, asked, subset, corpus, progress)
        else:
            found = find_trends(fitted, labels_of(fitted, of, workspace), asked)
            if fitted.dataset.is_sample:
                options.tell("Only the run's sample is counted. To count all posts, name their files after the run.")
    write_folder(found.files(), out)
    click.echo("\n".join(found.summary))
    click.echo(f"Wrote {len(found.table):,} trends to {out}", err=True)
