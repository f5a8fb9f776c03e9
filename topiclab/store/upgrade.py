"""Bringing what an earlier version saved up to date. It is done in memory at each reading, and changes no file."""

from typing import Any

from topiclab.run import OUTLIER

# As format 1 stored them. They are data here, and must never be reworded or translated.
_MASKED = "Handles in this copy of the run were replaced by numbered stand-ins, and links and mail addresses removed."
_WITHOUT_TEXT = "This copy of the run holds neither the text of the posts nor the order of their words."
_FAR = "far from every topic"


def from_format_1(info: dict[str, Any]) -> dict[str, Any]:
    """A run.json of format 1 said only in its notes what had been taken out of a shared run."""
    return {**info, "has_text": _WITHOUT_TEXT not in info["notes"], "is_masked": _MASKED in info["notes"]}


def with_every_setting(preparation: dict[str, Any]) -> dict[str, Any]:
    """A saved preparation. Steps that were added since it was saved were not taken, whatever their default is now."""
    added = "keep_names", "word_forms", "floods", "regional_characters", "long_emoticons"
    return dict.fromkeys(added, False) | preparation


def with_every_model_setting(settings: dict[str, Any]) -> dict[str, Any]:
    """A saved model's settings. A clustering run that does not name `avoid_giants` selected clusters as published."""
    return {"avoid_giants": False, **settings} if "min_cluster_size" in settings else settings


def with_present_fates(rows: dict[str, int]) -> dict[str, int]:
    """A run's count of rows by their fate, in the words that its table of posts now uses."""
    return {OUTLIER if fate == _FAR else fate: count for fate, count in rows.items()}
