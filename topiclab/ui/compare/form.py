"""Setting up a comparison."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from topiclab.dataset import Dataset
from topiclab.features.experiments.grid import (
    Trial,
    check_size,
    cross,
    each_period,
    parse_topics,
    split_list,
    variable_settings,
)
from topiclab.features.experiments.presets import PRESETS
from topiclab.features.experiments.runner import rough_seconds
from topiclab.language.translate import t
from topiclab.models import DEFAULT_MODEL, registry
from topiclab.text.subset import Subset
from topiclab.ui.shell import inputs, state, work
from topiclab.ui.shell.coverage import show_coverage
from topiclab.ui.shell.inputs import Slot, kept, kept_in
from topiclab.ui.shell.plain import literal
from topiclab.ui.shell.visitor import may_name_sources
from topiclab.ui.widgets.controls import pick_known_categories
from topiclab.ui.widgets.forms import setting_fields
from topiclab.ui.widgets.model_form import model_slots, with_lexicon
from topiclab.workflow.compare import compare_task
from topiclab.workflow.fit import rough_size

_OWN = "own"


def comparison_form() -> None:
    subset = show_coverage(state.subset())
    titles = {_OWN: t("My own choice"), **{name: t(preset.title) for name, preset in PRESETS.items()}}
    choice = inputs.buttons(t("What to compare"), titles, kept("preset"))
    preset, slot = PRESETS.get(choice), partial(kept_in, f"compare.{state.dataset_id()}.{choice}")
    first, second, third = st.columns([5, 3, 2])
    with first:
        if preset:
            st.write(t(preset.about))
            counts = ", ".join(map(str, preset.arms[0].topics))
        else:
            models = inputs.select_many(t("Models"), list(registry()), slot("models", [DEFAULT_MODEL, "lda"]))
            counts = "5, 10, 15, 20, 30"
    with second:
        how = t("Such as 5, 10, 20. 10-50:10 goes from 10 to 50 in tens; auto leaves the number to each model.")
        typed = inputs.text(t("Numbers of topics"), slot("topics", counts), help=how)
    with third:
        why = t("Each fit is repeated with this many seeds, to tell a real difference from chance.")
        seeds = range(inputs.whole_number(t("Seeds"), slot("seeds", 1 if preset else 3), 1, 50, help=why))
    with st.expander(t("More settings")):
        options = _options(subset.dataset, choice, slot)
        changes = {} if preset else _changes(models, slot)
    topics = parse_topics(typed)
    trials = preset.trials(seeds, topics) if preset else cross(models, topics, seeds, **changes)
    _start(subset, trials, options | {"preset": choice if preset else None})


def _options(dataset: Dataset, choice: str, slot: Callable[..., Slot]) -> dict[str, Any]:
    preset = PRESETS.get(choice)
    first, second, third = st.columns(3)
    with first:
        label_column = pick_known_categories(dataset, slot("label_column"))
    periods: dict[str | None, str] = {None: t("All posts together")}
    if dataset.is_dated:
        periods |= {"year": t("Each year"), "quarter": t("Each quarter"), "month": t("Each month")}
    with second:
        period = inputs.select(t("Fit to"), periods, slot("period", preset and preset.period))
    if may_name_sources():
        why = t("The address of a Dask scheduler that you trust. The posts are sent there. Leave empty to work here.")
        with third:
            inputs.text(t("Cluster"), _scheduler_slot(), placeholder="tcp://127.0.0.1:8786", help=why)
    why = t("Fit a second time on nine tenths of the posts, and score the other tenth.")
    perplexity = inputs.checkbox(
        t("Held-out perplexity"), slot("perplexity", not preset or preset.perplexity), help=why
    )
    scoring = {"perplexity": perplexity, "label_column": label_column}
    return {"scoring": scoring, "period": period, "scheduler": named_scheduler()}


def named_scheduler() -> str | None:
    return (may_name_sources() and _scheduler_slot().value) or None


def _scheduler_slot() -> Slot:
    """Each dataset has its own, so that no posts go to a cluster that was named for others."""
    return kept(f"scheduler.{state.dataset_id()}")


def _changes(models: list[str], slot: Callable[..., Slot]) -> dict[str, Any]:
    """The settings to vary, and each model's fixed ones."""
    known = {name: setting for model in models for name, setting in variable_settings(model).items()}
    known = {name: setting for name, setting in known.items() if setting.source is None or may_name_sources()}
    vary: dict[str, list[Any]] = {}
    labels = {name: t(setting.label) for name, setting in known.items()}
    for name in inputs.select_many(t("Also vary"), labels, slot("vary")):
        setting, label = known[name], t("Values of '{name}'", name=t(known[name].label))
        if options := list(setting.choices or ((True, False) if setting.kind is bool else ())):
            vary[name] = inputs.select_many(label, options, slot(f"vary.{name}", options), help=t(setting.help))
        else:
            hint = t("With commas between them")
            vary[name] = split_list(inputs.text(label, slot(f"vary.{name}"), placeholder=hint, help=t(setting.help)))
    settings = {}
    for model, tab in zip(models, st.tabs(models) if models else (), strict=True):
        with tab:
            defaults = with_lexicon(registry()[model].defaults, state.require_dataset())
            names = [name for name in defaults.as_dict() if name not in ("topics", "seed", *vary)]
            slots = model_slots(f"compare.{state.dataset_id()}.{model}")
            settings[model] = defaults.as_dict() | setting_fields(defaults, names, slots)
    return {"vary": {name: values for name, values in vary.items() if values}, "settings": settings}


def _start(subset: Subset, trials: list[Trial], options: dict[str, Any]) -> None:
    periods = len(each_period(subset, options["period"])) if options["period"] else 1
    check_size(periods * len(trials))
    posts, tokens = (amount // periods for amount in rough_size(subset))
    seconds = 3 + periods * sum(rough_seconds(x, posts, tokens, options["scoring"]["perplexity"]) for x in trials)
    with st.container(horizontal=True, vertical_alignment="center"):
        asked = st.button(t("Compare"), type="primary", disabled=work.is_busy("compare"), width=120)
        st.caption(
            t(
                "Fits: {count:,}. Roughly {time}; you can cancel, and go on later.",
                count=periods * len(trials),
                time=work.duration(seconds),
            )
        )
    if scheduler := options["scheduler"]:
        st.caption(literal(t("The posts will be sent to the cluster at {address}.", address=scheduler)))
    if asked:
        work.start_job(
            "compare",
            compare_task,
            dataset=state.dataset_id(),
            trials=[dataclasses.asdict(trial) for trial in trials],
            preparation=state.preparation().as_dict(),
            **options,
        )
