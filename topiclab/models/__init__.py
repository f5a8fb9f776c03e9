"""The topic models. A module here offers models by listing them in `ENTRIES`."""

import functools
import importlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from topiclab.errors import InputError
from topiclab.models.base import Entry, Model

DEFAULT_MODEL = "fusion"
_HERE = Path(__file__).parent


def _offering() -> list[Path]:
    """Found by reading, since importing every module would load torch."""
    return [path for path in _HERE.rglob("*.py") if b"\nENTRIES = " in path.read_bytes()]


@functools.cache
def registry() -> dict[str, Entry]:
    names = [".".join([__name__, *path.relative_to(_HERE).with_suffix("").parts]) for path in _offering()]
    modules = [importlib.import_module(name.removesuffix(".__init__")) for name in names]
    entries = [entry for module in modules for entry in module.ENTRIES]
    return {entry.name: entry for entry in sorted(entries, key=lambda entry: entry.place)}


def make_model(name: str, settings: Mapping[str, Any]) -> Model:
    if name not in registry():
        raise InputError(f"There is no model '{name}'. The models are: {', '.join(registry())}.")
    return registry()[name].defaults.changed(settings)
