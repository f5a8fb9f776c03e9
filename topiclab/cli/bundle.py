"""topiclab bundle"""

from __future__ import annotations

from pathlib import Path

import click

from topiclab.cli import _options as options
from topiclab.export.sharing import Sharing
from topiclab.store.output import write_output_file
from topiclab.store.workspace import Workspace
from topiclab.workflow.bundle import check_bundle_file, make_bundle, what_it_holds
from topiclab.workflow.edits import open_run


@click.command()
@click.argument("run", type=options.PATH)
@options.out("The zip file to write.", check_bundle_file)
@options.settings(sharing=Sharing())
def command(run: Path, out: Path, sharing: Sharing) -> None:
    """Pack the run in the folder RUN into one file that a colleague can open and repeat."""
    write_output_file(make_bundle(open_run(run), Workspace.open(), sharing), out, check_bundle_file)
    click.echo(f"Wrote {out}. {what_it_holds(sharing)}", err=True)
