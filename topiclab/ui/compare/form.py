"""Setting up a comparison."""

from __future__ import annotations

import dataclasses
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
from topiclab.ui.shell import state, work
from topiclab.ui.shell.plain import literal
from topiclab.ui.shell.visitor import may_name_sources
from topiclab.ui.widgets.controls import pick_many
from topiclab.ui.widgets.forms import setting_widgets
from topiclab.workflow.compare import compare_task
from topiclab.workflow.fit import rough_size

_OWN = "own"


def comparison_form() -> None:
    dataset = state.require_dataset()
    st.caption(literal(t("{name}: {posts:,} posts", name=dataset.name, posts=len(dataset))))
    titles = {_OWN: t("My own choice"), **{name: t(preset.title) for name, preset in PRESETS.items()}}
    choice = st.pills(
        t("What to compare"), list(titles), default=_OWN, required=True, format_func=titles.__getitem__, key="preset"
    )
    preset = PRESETS.get(str(choice))
    first, second, third = st.columns([5, 3, 2])
    if preset:
        first.write(t(preset.about))
        counts = ", ".join(map(str, preset.arms[0].topics))
    else:
        with first:
            models = pick_many(t("Models"), list(registry()), [DEFAULT_MODEL, "lda"], key="compare_models")
        counts = "5, 10, 15, 20, 30"
    typed = second.text_input(
        t("Numbers of topics"),
        counts,
        key=f"compare_topics.{choice}",
        help=t("Such as 5, 10, 20. 10-50:10 goes from 10 to 50 in tens; auto leaves the number to each model."),
    )
    why = t("Each fit is repeated with this many seeds, to tell a real difference from chance.")
    seeds = range(third.number_input(t("Seeds"), 1, 50, 1 if preset else 3, help=why, key=f"compare_seeds.{choice}"))
    with st.expander(t("More settings")):
        options = _options(dataset, str(choice))
        changes = {} if preset else _changes(models)
    topics = parse_topics(typed)
    trials = preset.trials(seeds, topics) if preset else cross(models, topics, seeds, **changes)
    _start(dataset, trials, options | {"preset": choice if preset else None})


def _options(dataset: Dataset, choice: str) -> dict[str, Any]:
    preset = PRESETS.get(choice)
    first, second, third = st.columns(3)
    columns = [column for column in dataset.table if column != dataset.text_column]
    why = t("Score how well the topics agree with this column (NMI).")
    label_column = first.selectbox(t("Column of known categories"), columns, None, help=why, placeholder=t("None"))
    periods: dict[str | None, str] = {None: t("All posts together")}
    if dataset.is_dated:
        periods |= {"year": t("Each year"), "quarter": t("Each quarter"), "month": t("Each month")}
    start = list(periods).index(preset.period) if preset and preset.period in periods else 0
    period = second.selectbox(t("Fit to"), list(periods), start, periods.__getitem__, key=f"compare_period.{choice}")
    scheduler = ""
    if may_name_sources():
        why = t("The address of a Dask scheduler that you trust. The posts are sent there. Leave empty to work here.")
        scheduler = third.text_input(t("Cluster"), placeholder="tcp://127.0.0.1:8786", help=why, key="scheduler")
    perplexity = st.checkbox(
        t("Held-out perplexity"),
        preset.perplexity if preset else True,
        key=f"compare_perplexity.{choice}",
        help=t("Fit a second time on nine tenths of the posts, and score the other tenth."),
    )
    scoring = {"perplexity": perplexity, "label_column": label_column}
    return {"scoring": scoring, "period": period, "scheduler": scheduler.strip() or None}


def _changes(models: list[str]) -> dict[str, Any]:
    """The settings to vary, and each model's fixed ones."""
    known = {name: setting for model in models for name, setting in variable_settings(model).items()}
    known = {name: setting for name, setting in known.items() if setting.source is None or may_name_sources()}
    vary: dict[str, list[Any]] = {}
    for name in pick_many(t("Also vary"), list(known), format_func=lambda name: t(known[name].label)):
        setting, label = known[name], t("Values of '{name}'", name=t(known[name].label))
        if options := list(setting.choices or ((True, False) if setting.kind is bool else ())):
            vary[name] = pick_many(label, options, options, help=t(setting.help))
        else:
            hint = t("With commas between them")
            vary[name] = split_list(st.text_input(label, placeholder=hint, help=t(setting.help)))
    settings = {}
    for model, tab in zip(models, st.tabs(models) if models else (), strict=True):
        defaults = registry()[model].defaults
        names = [name for name in defaults.as_dict() if name not in ("topics", "seed", *vary)]
        with tab:
            settings[model] = setting_widgets(defaults, names, f"compare.{model}")
    return {"vary": {name: values for name, values in vary.items() if values}, "settings": settings}


def _start(dataset: Dataset, trials: list[Trial], options: dict[str, Any]) -> None:
    periods = len(each_period(dataset.times, options["period"])) if options["period"] else 1
    check_size(periods * len(trials))
    posts, tokens = (amount // periods for amount in rough_size(dataset))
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
    if asked:
        work.start_job(
            "compare",
            compare_task,
            dataset=state.dataset_id(),
            trials=[dataclasses.asdict(trial) for trial in trials],
            preparation=state.preparation().as_dict(),
            **options,
        )
