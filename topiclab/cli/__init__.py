"""The command line. A module here that is not private is a command of that name, and calls it `command`."""

from __future__ import annotations

import atexit
import gc
import importlib
import os
import pkgutil
import signal
import sys
from typing import Any

import click

from topiclab.errors import FIXABLE, explained
from topiclab.version import __version__


class _Commands(click.Group):
    """Imports only the command that is asked for."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [module.name for module in pkgutil.iter_modules(__path__) if not module.name.startswith("_")]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        known = cmd_name in self.list_commands(ctx)
        return importlib.import_module(f"{__name__}.{cmd_name}").command if known else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (BrokenPipeError, click.exceptions.NoArgsIsHelpError):
            raise
        except click.UsageError as error:
            message = error.format_message()
        except FIXABLE as error:
            message = explained(error)
        click.echo(f"Error: {message}", err=True)
        raise click.exceptions.Exit(2)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="topiclab")
def topiclab() -> None:
    """Topics, trends and emotions in short Chinese and English posts."""


def main() -> None:
    # The app inherits this. A page's many small products would each wait for a second thread on a busy machine.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Redirected output on Windows is otherwise in a code page that cannot hold the posts.
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    # Being told to stop, or a closed terminal, then cleans up as Ctrl-C does.
    for name in {"SIGTERM", "SIGHUP"} & set(dir(signal)):
        if signal.getsignal(number := getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(number, lambda number, _: sys.exit(128 + number))
    # Searching the libraries' many objects for cycles, as they load and again at the end, would take half a second.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    topiclab(prog_name="topiclab")
