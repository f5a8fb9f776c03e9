"""topiclab effects"""

from __future__ import annotations

from pathlib import Path

import click

from topiclab.cli import _options as options
from topiclab.cli._labelled import labelled_run, opened
from topiclab.export.tables import write_folder
from topiclab.features.effects.question import Question
from topiclab.store.workspace import Workspace
from topiclab.text.subset import Subset
from topiclab.workflow.effects import EffectTables, find_effects, series_of
from topiclab.workflow.labelled import labels_of


@click.command()
@options.out("The folder to write effects.csv, overall.csv and effects.tex to.")
@options.settings(asked=Question())
@labelled_run
def command(run: Path, of: str, out: Path, asked: Question) -> None:
    """Say how the topics of RUN differ by some columns, or how an outcome differs by topic."""
    fitted = opened(run, workspace := Workspace.open())
    labels, subset = labels_of(fitted, of, workspace), Subset.of(fitted)
    found = EffectTables.of(find_effects(labels, subset, asked, series_of(fitted, workspace)), fitted)
    write_folder(found.files(subset, asked), out)
    click.echo("\n".join(found.summary))
    click.echo(f"Wrote {len(found.table):,} differences to {out}", err=True)
