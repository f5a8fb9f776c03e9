"""Empty files in the user's cache folder, whose names state something learned about a model."""

import contextlib
from pathlib import Path

import platformdirs


def has_note(name: str) -> bool:
    return _file(name).exists()


def leave_note(name: str) -> None:
    with contextlib.suppress(OSError):
        _file(name).parent.mkdir(parents=True, exist_ok=True)
        _file(name).touch()


def _file(name: str) -> Path:
    return platformdirs.user_cache_path("topiclab") / "encoders" / name
