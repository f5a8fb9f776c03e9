"""Which fits an experiment holds: its trials, and the periods that they are repeated in."""

from __future__ import annotations

import itertools
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from topiclab import typed
from topiclab.dataset import Dataset
from topiclab.errors import InputError
from topiclab.limits import in_force
from topiclab.models import make_model
from topiclab.models.base import Model
from topiclab.periods import require_days
from topiclab.settings import Setting
from topiclab.text import Preparation
from topiclab.text.subset import Subset

_AUTOMATIC = "auto"


@dataclass(frozen=True)
class Trial:
    """One fit. All of it is plain JSON."""

    model: str
    settings: Mapping[str, Any]
    """Every setting of the model, the number of topics and the seed among them."""
    varied: Mapping[str, Any] = field(default_factory=dict)
    """The settings, of the model or the preparation, that tell it from the model's other trials."""
    preparation: Mapping[str, Any] = field(default_factory=dict)
    """Its changes to the comparison's preparation."""
    period: str = ""

    def make(self) -> Model:
        return make_model(self.model, self.settings)


class Period(NamedTuple):
    """Its posts are prepared and fitted with no regard to the others. All of it is plain JSON."""

    name: str
    partial: bool
    posts: int
    first_day: str
    last_day: str

    def of(self, dataset: Dataset) -> Dataset:
        times = dataset.times
        rows = np.flatnonzero((times >= np.datetime64(self.first_day)) & (times < np.datetime64(self.last_day) + 1))
        return replace(dataset.part(rows), name=f"{dataset.name}, {self.name}", skipped={}, notes=(), not_held={})


def each_period(subset: Subset, period: str) -> list[Period]:
    """Those that have posts of the subset, each from its first post's day to its last's."""
    periods = subset.periods(require_days(period))
    spans = pd.Series(subset.times).groupby(periods.of_post).agg(["min", "max"])
    return [
        Period(row.period, bool(row.partial), int(row.posts), str(row.min.date()), str(row.max.date()))
        for row in periods.table.join(spans, how="inner").itertuples()
    ]


def cross(
    models: Sequence[str],
    topics: Sequence[int | None] = (None,),
    seeds: Sequence[int] = (0,),
    vary: Mapping[str, Sequence[Any]] | None = None,
    settings: Mapping[str, Mapping[str, Any]] | None = None,
) -> list[Trial]:
    """Every model at every number of topics, seed and combination of the values in `vary`.

    A number of None leaves it to the model. A model that lacks a varied setting is fitted without it. `settings`
    holds each model's fixed changes, by its name. A wrong name or value is refused here, before any work.
    """
    if not models or not topics or not seeds:
        raise InputError("There is nothing to compare. Choose at least one model, number of topics and seed.")
    vary, defaults = vary or {}, {name: make_model(name, (settings or {}).get(name, {})) for name in models}
    _check_varied(vary, models)
    own = {name: {key: known for key, known in variable_settings(name).items() if key in vary} for name in defaults}
    variants = sum(math.prod(len(vary[key]) for key in own[name]) for name in defaults)
    check_size(variants * len(topics) * len(seeds))
    trials, preparing = [], Preparation().as_dict()
    for name, model in defaults.items():
        axes = [[s.accept(s.parse(x) if isinstance(x, str) else x) for x in vary[key]] for key, s in own[name].items()]
        for values, count, seed in itertools.product(itertools.product(*axes), topics, seeds):
            varied = dict(zip(own[name], values, strict=True))
            preparation = {key: value for key, value in varied.items() if key in preparing}
            Preparation().changed(preparation)
            changes = {key: value for key, value in varied.items() if key not in preparing} | {"seed": seed}
            changes |= {} if count is None else {"topics": count}
            trials.append(Trial(name, model.changed(changes).as_dict(), varied, preparation))
    return list({repr(trial): trial for trial in trials}.values())


def variable_settings(model: str) -> dict[str, Setting]:
    """What a grid can vary besides the number of topics and the seed. Lists of words are not among them."""
    described = (*make_model(model, {}).describe(), *Preparation.describe())
    return {s.name: s for s in described if s.name not in ("topics", "seed") and s.kind is not tuple}


def check_size(fits: int) -> None:
    if fits > (limit := in_force().fits):
        raise InputError(
            "That makes {fits:,} fits, and the limit is {limit:,}. Try fewer models, values or seeds."
        ).format(fits=fits, limit=limit)


def split_list(text: str) -> list[str]:
    return [part.strip() for part in re.split(r"[,，;；、]", text) if part.strip()]


def parse_topics(text: str) -> list[int | None]:
    """'5, 10', a range with its step such as '10-50:10', or 'auto' for each model's own choice or default."""
    counts: list[int | None] = []
    text = re.sub(r"\s*(?:[-~〜到至]+|\bto\b)\s*", "-", typed.plain(text).lower().replace("自动", _AUTOMATIC))
    for part in " ".join(split_list(re.sub(r"\s*:\s*", ":", text))).split() or [_AUTOMATIC]:
        found = re.fullmatch(r"(\d{1,4})(?:-(\d{1,4})(?::([1-9]\d{0,3}))?)?", part)
        if found and int(found[1]) <= int(found[2] or found[1]):
            counts += range(int(found[1]), int(found[2] or found[1]) + 1, int(found[3] or 1))
        elif part == _AUTOMATIC:
            counts.append(None)
        else:
            raise InputError(
                "'{part}' is not a number of topics. Give whole numbers such as 5,10,20, a range and its step such "
                "as 10-50:10, or auto."
            ).format(part=part)
    return sorted(set(counts), key=lambda count: count or 0)


def parse_topic_counts(text: str) -> list[int]:
    """The same, as numbers to choose among. For 'auto', which cannot be one of several, there are none."""
    counts = parse_topics(text)
    if None in counts and len(counts) > 1:
        raise InputError("'{text}' is not a list of numbers of topics. Give whole numbers, such as 5,10,20.").format(
            text=text
        )
    check_size(len(counts))
    return [count for count in counts if count is not None]


def _check_varied(vary: Mapping[str, Sequence[Any]], models: Sequence[str]) -> None:
    known = {name: None for model in models for name in variable_settings(model)}
    for name, values in vary.items():
        if name not in known:
            raise InputError("'{name}' cannot be varied for these models. What can: {known}.").format(
                name=name, known=", ".join(known)
            )
        if not len(values):
            raise InputError("There are no values to try for '{name}'. Give some, with commas between them.").format(
                name=name
            )
