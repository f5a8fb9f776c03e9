"""What the commands that share a run, or take someone else's, have in common."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from topiclab.models import registry

run_argument = click.argument("run", type=click.Path(path_type=Path))
bundle_argument = click.argument("bundle", type=click.Path(path_type=Path))


def source_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """A flag for each setting that names a file or an encoder."""
    sources = {s.name: s for entry in registry().values() for s in entry.defaults.describe() if s.source}
    for setting in sources.values():
        help = f"Allow the run its {setting.label.lower()}, by naming it or your own copy of it."
        command = click.option(setting.flag, setting.name, metavar="TEXT", help=help)(command)
    return command
