"""What judges read. Each picks their own language, whatever the analyst's interface uses."""

from __future__ import annotations

import functools
import tomllib
from pathlib import Path
from typing import Any

LANGUAGES = {"en": "English", "zh": "中文"}


@functools.cache
def wording(language: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"wording_{language}.toml").read_text(encoding="utf-8"))
