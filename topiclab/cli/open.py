"""topiclab open"""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from topiclab.cli import _models as models
from topiclab.cli import _options as options
from topiclab.export.tables import write_run_folder
from topiclab.store.workspace import Workspace
from topiclab.workflow.bundle import keep_run, read_bundle, with_sources
from topiclab.workflow.surroundings import differences


@click.command()
@click.argument("bundle", type=options.PATH)
@options.out("Write the run to this folder, as `fit` does, instead.", required=False)
@models.sources
def command(bundle: Path, out: Path | None, **sources: Any) -> None:
    """Add the run in the zip file BUNDLE to the app's saved runs."""
    workspace = Workspace.open()
    run = with_sources(read_bundle(bundle, workspace), sources)
    for note in (*run.dataset.sample_notes, *differences(run, None if out else workspace)):
        click.echo(note, err=True)
    if out:
        write_run_folder(run, out)
    else:
        keep_run(run, workspace)
    place = f"Wrote it to {out}" if out else "It is now the current run of `topiclab app`."
    click.echo(f"The run has {run.result.n_topics:,} topics in {len(run.dataset):,} posts. {place}", err=True)
