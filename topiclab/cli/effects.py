"""topiclab effects"""

from __future__ import annotations

from pathlib import Path

import click

from topiclab.cli import _options as options
from topiclab.cli._labelled import labelled_run
from topiclab.export.tables import write_folder
from topiclab.features.effects.question import Question
from topiclab.labels import Labels
from topiclab.run import Run
from topiclab.store.workspace import Workspace
from topiclab.text.subset import Subset
from topiclab.workflow.effects import EffectTables, find_effects, series_of


@click.command()
@options.out("The folder to write effects.csv, overall.csv and effects.tex to.")
@options.settings(asked=Question())
@labelled_run
def command(run: Run, labels: Labels, out: Path, asked: Question) -> None:
    """Say how the topics of RUN differ by some columns, or how an outcome differs by topic."""
    subset = Subset.of(run)
    found = EffectTables.of(find_effects(labels, subset, asked, series_of(run, Workspace.open())), run)
    write_folder(found.files(subset, asked), out)
    click.echo("\n".join(found.summary))
    click.echo(f"Wrote {len(found.table):,} differences to {out}", err=True)
