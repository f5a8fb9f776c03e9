"""Pick a model, tune it and fit it; and the saved runs."""

from functools import partial

import streamlit as st

from topiclab.language.translate import t
from topiclab.models import registry
from topiclab.scores.scoring import Scoring
from topiclab.text.subset import Subset
from topiclab.ui.shell import state, work
from topiclab.ui.shell.coverage import show_coverage
from topiclab.ui.shell.inputs import kept, kept_in
from topiclab.ui.shell.plain import show_errors
from topiclab.ui.topics.diagnostics import show_preview
from topiclab.ui.widgets.controls import pick_known_categories, pick_model
from topiclab.ui.widgets.forms import setting_fields
from topiclab.ui.widgets.model_form import model_form
from topiclab.ui.widgets.saved import saved_runs
from topiclab.vectors.libraries import require
from topiclab.workflow.fit import rough_size


def show_page() -> None:
    if state.dataset_id() is None:
        state.show_first_step()
    else:
        with show_errors():
            _fit_form(show_coverage(state.subset()))
    saved_runs()


def _fit_form(subset: Subset) -> None:
    item, size = state.dataset_id(), rough_size(subset)
    name = pick_model(registry(), kept("model"))
    with show_errors():
        model = model_form(name, f"settings.{item}.{name}")
        require(*model.libraries())
        with st.expander(t("More scores")):
            scoring = setting_fields(Scoring(), ["perplexity"], partial(kept_in, f"scoring.{item}"))
            scoring["label_column"] = pick_known_categories(subset.dataset, kept_in(f"scoring.{item}", "label_column"))
        with st.container(horizontal=True, vertical_alignment="center"):
            fit = st.button(t("Fit"), type="primary", disabled=work.is_busy("fit"), width=120)
            seconds = 2 + model.rough_seconds(*size) * (1 + scoring["perplexity"])
            st.caption(t("Roughly {time} for these posts.", time=work.duration(seconds)))
        if fit:
            work.start_fit(name, model.as_dict(), scoring)
    work.follow_fit(show_preview)

    with st.expander(t("Which model?")):
        rows = [
            {
                t("Model"): entry.name,
                t("Good for"): t(entry.good_for),
                t("Roughly"): work.duration(2 + entry.defaults.rough_seconds(*size)),
            }
            for entry in registry().values()
        ]
        st.table(rows)
