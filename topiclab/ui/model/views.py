"""Pick a model, tune it and fit it; and the saved runs."""

import streamlit as st

from topiclab.language.translate import t
from topiclab.models import registry
from topiclab.scores.scoring import Scoring
from topiclab.ui.shell import state, work
from topiclab.ui.shell.plain import literal, show_errors
from topiclab.ui.shell.visitor import workspace
from topiclab.ui.topics.diagnostics import show_preview
from topiclab.ui.widgets.forms import setting_widgets, settings_form
from topiclab.ui.widgets.saved import saved_runs
from topiclab.vectors.libraries import require
from topiclab.workflow.fit import rough_size


def show_page() -> None:
    dataset = state.require_dataset()
    st.caption(literal(t("{name}: {posts:,} posts", name=dataset.name, posts=len(dataset))))

    names, size = list(registry()), rough_size(dataset)
    name = st.selectbox(
        t("Model"),
        names,
        format_func=lambda name: f"{name}: {t(registry()[name].good_for)}",
        key="model",
        persist_state="session",
    )
    with show_errors():
        remembered = f"settings.{state.dataset_id()}.{name}"
        model = settings_form(registry()[name].defaults.changed(workspace().recall(remembered, {})), name)
        require(*model.libraries())
        with st.expander(t("More scores")):
            scoring = setting_widgets(Scoring(), ["perplexity"], "scoring")
            scoring["label_column"] = st.selectbox(
                t("Column of known categories"),
                [column for column in dataset.table if column != dataset.text_column],
                None,
                placeholder=t("None"),
                help=t("Score how well the topics agree with this column (NMI)."),
            )
        with st.container(horizontal=True, vertical_alignment="center"):
            fit = st.button(t("Fit"), type="primary", disabled=work.is_busy("fit"), width=120)
            seconds = 2 + model.rough_seconds(*size) * (1 + scoring["perplexity"])
            st.caption(t("Roughly {time} for these posts.", time=work.duration(seconds)))
        if fit:
            workspace().remember(**{remembered: model.as_dict()})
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
    saved_runs()
