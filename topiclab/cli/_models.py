"""The flags of the models. They are apart from the others, so that `topiclab read` starts without numba."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import click

from topiclab.cli._options import Command, Decorator, flags_for, take_flags
from topiclab.errors import InputError
from topiclab.models import DEFAULT_MODEL, make_model, registry

name = click.option(
    "--model", default=DEFAULT_MODEL, help="`topiclab models` lists them; `topiclab models NAME` its flags."
)


def flags(without: Iterable[str] = ()) -> Decorator:
    """Those of every model, for `chosen`."""
    return flags_for(*(type(entry.defaults) for entry in registry().values()), without=without)


def chosen(names: Sequence[str], given: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """Each model's share of the flags, checked. One that was given, and that none of them has, is refused."""
    shares = {model: take_flags(type(make_model(model, {})), dict(given)) for model in names}
    for key, value in given.items():
        if value is not None and not any(key in own for own in shares.values()):
            flag, models = "--" + key.replace("_", "-"), " or ".join(names)
            raise InputError(f"{flag} is not a setting of {models}. `topiclab models NAME` lists a model's settings.")
    for model, own in shares.items():
        make_model(model, own)
    return shares


def sources(command: Command) -> Command:
    """A flag for each setting that names a file or an encoder."""
    named = {s.name: s for entry in registry().values() for s in entry.defaults.describe() if s.source}
    for setting in named.values():
        help = f"Allow the run its {setting.label.lower()}, by naming it or your own copy of it."
        command = click.option(setting.flag, setting.name, metavar="TEXT", help=help)(command)
    return command
