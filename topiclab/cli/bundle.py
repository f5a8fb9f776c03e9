"""topiclab bundle"""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from topiclab.cli._options import flags_for, out_option, run_argument, take_flags
from topiclab.export.sharing import Sharing
from topiclab.store.workspace import Workspace
from topiclab.workflow.bundle import check_bundle_file, make_bundle, what_it_holds, write_bundle
from topiclab.workflow.edits import open_run


@click.command()
@run_argument
@out_option("The zip file to write.")
@flags_for(Sharing)
def command(run: Path, out: Path, **flags: Any) -> None:
    """Pack the run in the folder RUN into one file that a colleague can open and repeat."""
    sharing = Sharing(**take_flags(Sharing, flags))
    check_bundle_file(out)
    write_bundle(make_bundle(open_run(run), Workspace.open(), sharing), out)
    click.echo(f"Wrote {out}. {what_it_holds(sharing)}", err=True)
