"""topiclab trends"""

from __future__ import annotations

from pathlib import Path

import click

from topiclab.cli import _options as options
from topiclab.cli._labelled import labelled_run
from topiclab.export.tables import write_folder
from topiclab.features.trends.question import TrendQuestion
from topiclab.labels import Labels
from topiclab.run import Run
from topiclab.workflow.trends import find_trends


@click.command()
@options.out("The folder to write trends.csv, shares.csv and the other tables to.")
@options.settings(asked=TrendQuestion())
@labelled_run
def command(run: Run, labels: Labels, out: Path, asked: TrendQuestion) -> None:
    """Say which topics of RUN rose, fell or peaked, with the mix of authors or groups held constant."""
    found = find_trends(run, labels, asked)
    write_folder(found.files(), out)
    click.echo("\n".join(found.summary))
    click.echo(f"Wrote {len(found.table):,} trends to {out}", err=True)
