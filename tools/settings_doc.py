"""Writes docs/settings.md from the settings themselves."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from topiclab.models import registry
from topiclab.reading import ReadOptions
from topiclab.scores.scoring import Scoring
from topiclab.settings import Setting, Settings
from topiclab.text import Preparation

PAGE = Path(__file__).parent.parent / "docs" / "settings.md"
HEAD = """# Settings

Each setting is a field of the app's forms, a flag of the commands, and with `_` for `-` a keyword of `topiclab.fit`.
A switch is turned off with `--no-`. A list takes a file with one entry a line, or entries with commas.
This page is written by `tools/settings_doc.py`.
"""


def shown(value: object) -> str:
    return "not set" if value in (None, (), "") else {"True": "on", "False": "off"}.get(str(value), str(value))


def table(owners: Mapping[str, Settings]) -> Iterator[str]:
    """A row for each setting, with the defaults of the owners that have it."""
    defaults: dict[Setting, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for name, owner in owners.items():
        for setting in owner.describe():
            defaults[setting][shown(getattr(owner, setting.name))].append(name)
    yield "| Flag | Meaning | Values | Default |\n| --- | --- | --- | --- |"
    for setting in sorted(defaults, key=lambda setting: setting.name) if len(owners) > 1 else defaults:
        values = ", ".join(setting.choices) or ("{:,} to {:,}".format(*setting.range) if setting.range else "")
        default = "; ".join(
            value if len(names) == len(owners) else f"{value} ({', '.join(names)})"
            for value, names in defaults[setting].items()
        )
        cells = f"`{setting.flag}`", f"**{setting.label}.** {setting.help}", values, default
        yield "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def page() -> str:
    sections: dict[str, Mapping[str, Settings]] = {
        "Reading": {"": ReadOptions()},
        "Preparing text": {"": Preparation()},
        "Scores": {"": Scoring()},
        "Models": {name: entry.defaults for name, entry in registry().items()},
    }
    return HEAD + "".join(f"\n## {title}\n\n" + "\n".join(table(owners)) + "\n" for title, owners in sections.items())


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
