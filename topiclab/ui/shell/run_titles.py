"""Telling saved runs of the same model and posts apart."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from topiclab.language.translate import t
from topiclab.models import registry
from topiclab.run import RunInfo
from topiclab.settings import Setting, Settings
from topiclab.text.preparation import DEFAULTS
from topiclab.text.subset import DROPPED_TOPICS

_UNSAID = ("topics", "seed", "lexicon_words", "lexicon_may_travel")
"""Every title has the first two, and the lexicon's name stands for the others."""
_MOST_WORDS = 3


def differences(runs: Mapping[str, RunInfo]) -> dict[str, str]:
    """For each run, its settings and subset, where those of its like are not all the same."""
    alike: dict[tuple[str, str], dict[str, RunInfo]] = {}
    for item, info in runs.items():
        alike.setdefault((info.model, info.dataset), {})[item] = info
    found: dict[str, list[str]] = {item: [] for item in runs}
    for (model, _), infos in alike.items():
        if len(infos) > 1 and model in registry():
            for item, words in (
                *_differing(registry()[model].defaults, {item: info.settings for item, info in infos.items()}),
                *_differing(DEFAULTS, {item: info.preparation for item, info in infos.items()}),
            ):
                found[item].append(words)
    return {item: "; ".join(words) for item, words in found.items()}


def _differing(defaults: Settings, runs: Mapping[str, Mapping[str, Any]]) -> Iterator[tuple[str, str]]:
    """A default goes without saying, unless it is one of several choices."""
    for setting in defaults.describe(recorded=True):
        default = getattr(defaults, setting.name)
        values = [own.get(setting.name, default) for own in runs.values()]
        if setting.kind is tuple:
            values = [tuple(value or ()) for value in values]
        if setting.name not in _UNSAID and len(set(values)) > 1:
            for item, value in zip(runs, values, strict=True):
                if value != default or setting.choices:
                    yield item, t("{setting}: {value}", setting=t(setting.label), value=_shown(setting, value, values))


def _shown(setting: Setting, value: Any, values: Sequence[Any]) -> str:
    if setting.kind is tuple:
        common = set(value).intersection(*filter(None, values))
        words = sorted(value, key=common.__contains__)
        words = [t("not in a dropped topic") if word == DROPPED_TOPICS else word for word in words]
        return ", ".join(words[:_MOST_WORDS]) + (f", … ({len(words):,})" if words[_MOST_WORDS:] else "")
    if value is None or setting.kind is bool:
        return {None: t("Automatic"), True: t("Yes"), False: t("No")}[value]
    return t(value) if setting.choices else str(value)
