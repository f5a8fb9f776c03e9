"""The templates and scripts of our HTML pages. What is put into one is escaped, unless it is marked as ours."""

from __future__ import annotations

import functools
from importlib.resources import files
from pathlib import Path
from typing import Any

from topiclab.language.translate import t

PLOTLY_URL = "/scripts/plotly.min.js"


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(t=t, **values)


def script(name: str) -> str:
    return (files(__package__) / "templates" / name).read_text("utf-8")


def plotly_script() -> Path:
    """The one in the plotly package, so that figures are drawn with no network."""
    return Path(str(files("plotly") / "package_data" / "plotly.min.js"))


@functools.cache
def _environment() -> Any:
    import jinja2

    return jinja2.Environment(
        loader=jinja2.ChoiceLoader([jinja2.PackageLoader("topiclab.export"), jinja2.PackageLoader("topiclab", ".")]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
        lstrip_blocks=True,
    )
