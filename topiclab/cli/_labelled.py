"""RUN and --of, for the commands that work on any kind of label."""

from __future__ import annotations

from pathlib import Path

import click

from topiclab.cli._options import PATH, Command
from topiclab.run import Run
from topiclab.store.workspace import Workspace
from topiclab.workflow.bundle import open_as_seen
from topiclab.workflow.labelled import KINDS


def labelled_run(command: Command) -> Command:
    of = click.option(
        "--of", default="topic", metavar="KIND", help=f"{', '.join(KINDS)}, or the name of your categories."
    )
    return click.argument("run", type=PATH)(of(command))


def opened(run: Path, workspace: Workspace) -> Run:
    """Its `Surroundings` are those that the app or its sender shows it with."""
    fitted, seen = open_as_seen(run, workspace)
    return seen.around(fitted)
