"""Finding a sentence encoder's files: in a folder, among earlier downloads, or on the Hugging Face hub."""

from __future__ import annotations

import json
import os
import re
from pathlib import Path
from typing import Any

from topiclab.errors import InputError
from topiclab.progress import Progress
from topiclab.stopwatch import loading

# Each library reads these when it is first imported, which every path to one does after importing this module.
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")

_E5 = re.compile(r"(?<![a-z0-9])e5[-_](small|base|large)(?![-_]instruct)", re.IGNORECASE)


@loading
def model_folder(name: str, progress: Progress) -> Path:
    """The folder that holds the encoder `name`, which is downloaded if need be."""
    folder = Path(os.path.expanduser(name))  # noqa: PTH111  (Path.expanduser raises for an unknown user)
    if not (name.strip() and os.path.isdir(folder)):  # noqa: PTH112  (Path.is_dir raises for an overlong name)
        from topiclab.vectors.encoder.hub import from_hub

        folder = from_hub(name, progress)
    if not any((folder / file).is_file() for file in ("config.json", "modules.json")):
        raise InputError(
            "The folder '{name}' holds no sentence encoder: it has neither config.json nor modules.json. Name the "
            "folder that sentence-transformers saved the model in."
        ).format(name=name)
    if not all(module["type"].startswith("sentence_transformers.") for module in modules_of(folder)):
        raise InputError(
            "The encoder '{name}' needs program code of its own, which topiclab does not run. Choose another encoder."
        ).format(name=name)
    return folder.resolve()


def modules_of(folder: Path) -> list[dict[str, Any]]:
    """The steps of a sentence-transformers model, in order. None are listed for a bare transformer."""
    return read_json(folder / "modules.json") or []


def read_json(file: Path) -> Any:
    """The contents of one of a model's settings files; empty if it has none."""
    try:
        return json.loads(file.read_bytes()) if file.is_file() else {}
    except ValueError as error:
        raise InputError("The encoder's file '{file}' is damaged. Download or copy the encoder again.").format(
            file=file
        ) from error


def text_prefix(folder: Path) -> str:
    """The E5 models were trained with this before every text, and do not say so in their settings."""
    names = [*folder.parts[-3:], str(read_json(folder / "config.json").get("_name_or_path"))]
    has_own = read_json(folder / "config_sentence_transformers.json").get("default_prompt_name")
    return "query: " if not has_own and any(map(_E5.search, names)) else ""
