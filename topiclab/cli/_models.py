"""The flags of the models. They are apart from the others, so that `topiclab read` starts without numba."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import click

from topiclab.cli._options import Command, Decorator, flags_for, take_flags, tell
from topiclab.errors import InputError
from topiclab.models import DEFAULT_MODEL, make_model, registry
from topiclab.models.online.polarity import PolarModel, lexicon_settings
from topiclab.workflow.seen import EmotionFlags, given_lexicon

name = click.option(
    "--model", default=DEFAULT_MODEL, help="`topiclab models` lists them; `topiclab models NAME` its flags."
)
lexicon_flags = flags_for(EmotionFlags, without=("scorer", "mute", "reposted_text"))


def flags(without: Iterable[str] = ()) -> Decorator:
    """Those of every model, for `chosen`."""
    own = flags_for(*(type(entry.defaults) for entry in registry().values()), without=without)
    return lambda command: own(lexicon_flags(command))


def take_lexicon(flags: dict[str, Any]) -> dict[str, Any]:
    """Move `lexicon_flags` out of `flags`, and return the settings of an online model that they stand for."""
    lexicon = given_lexicon(EmotionFlags(**take_flags(EmotionFlags, flags)), tell)
    return lexicon_settings(lexicon, lexicon) if lexicon else {}


def chosen(names: Sequence[str], given: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """Each model's share of the flags, checked. One that was given, and that none of them has, is refused."""
    shares = {model: take_flags(type(make_model(model, {})), dict(given)) for model in names}
    is_polar = any(isinstance(make_model(model, {}), PolarModel) for model in names)
    of_lexicon = EmotionFlags().as_dict() if is_polar else {}
    for key, value in given.items():
        if value is not None and not any(key in own for own in shares.values()) and key not in of_lexicon:
            flag, models = "--" + key.replace("_", "-"), " or ".join(names)
            raise InputError(f"{flag} is not a setting of {models}. `topiclab models NAME` lists a model's settings.")
    lexicon = take_lexicon(dict(given))
    for model, own in shares.items():
        if isinstance(make_model(model, own), PolarModel):
            own |= lexicon
    return shares


def sources(command: Command) -> Command:
    """A flag for each setting that names a file or an encoder."""
    named = {s.name: s for entry in registry().values() for s in entry.defaults.describe() if s.source}
    for setting in named.values():
        help = f"Allow the run its {setting.label.lower()}, by naming it or your own copy of it."
        command = click.option(setting.flag, setting.name, metavar="TEXT", help=help)(command)
    return command
