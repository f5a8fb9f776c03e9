"""The topic models. Each of `MODULES` offers models by listing them in its `ENTRIES`."""

import dataclasses
import functools
import importlib
from collections.abc import Mapping
from typing import Any

from topiclab.errors import InputError
from topiclab.models.base import Entry, Model
from topiclab.run import RunInfo

DEFAULT_MODEL = "fusion"
# Named, since importing every module to look would load torch.
MODULES = (
    *("fusion", "ps_wetm", "online.model", "clustering.bertopic", "clustering.bertopic_teen"),
    *("counts.lda", "counts.weighted_lda", "counts.dmm", "counts.pseudo", "counts.wetm", "counts.nmf"),
)


@functools.cache
def registry() -> dict[str, Entry]:
    entries = [entry for name in MODULES for entry in importlib.import_module(f"{__name__}.{name}").ENTRIES]
    return {entry.name: entry for entry in sorted(entries, key=lambda entry: entry.place)}


def make_model(name: str, settings: Mapping[str, Any]) -> Model:
    if name not in registry():
        raise InputError("There is no model '{name}'. The models are: {models}.").format(
            name=name, models=", ".join(registry())
        )
    return registry()[name].defaults.changed(settings)


def model_of(info: RunInfo) -> Model:
    """To check or describe a run. To fit or label, use `make_model`, which in a classroom refuses a visitor's files."""
    return dataclasses.replace(make_model(info.model, {}), **info.settings)
