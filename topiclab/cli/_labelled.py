"""RUN and --of, for the commands that work on any kind of label."""

from __future__ import annotations

from functools import wraps
from pathlib import Path
from typing import Any

import click

from topiclab.cli._options import PATH, Command
from topiclab.store.workspace import Workspace
from topiclab.workflow.bundle import open_as_seen
from topiclab.workflow.labelled import KINDS, labels_of


def labelled_run(command: Command) -> Command:
    """The command gets `labels`, and `run`, whose `Surroundings` are those that the app or its sender shows it with."""

    @click.argument("run", type=PATH)
    @click.option("--of", default="topic", metavar="KIND", help=f"{', '.join(KINDS)}, or the name of your categories.")
    @wraps(command)
    def with_labels(run: Path, of: str, **others: Any) -> Any:
        workspace = Workspace.open()
        opened, seen = open_as_seen(run, workspace)
        opened = seen.around(opened)
        return command(run=opened, labels=labels_of(opened, of, workspace), **others)

    return with_labels
