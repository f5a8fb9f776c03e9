"""The Evolution page's tab for building a domain dictionary, and for tuning how topics are scored with it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from topiclab.features.evolution import charts, dictionary
from topiclab.features.evolution.tables import saved_evidence
from topiclab.features.experiments.windows import online_variant
from topiclab.language.translate import t
from topiclab.reading import Upload
from topiclab.reading.marks import read_marks
from topiclab.run import Run
from topiclab.ui.shell import state, work
from topiclab.ui.shell.plain import show_errors
from topiclab.ui.shell.visitor import workspace
from topiclab.ui.widgets.charts import show_chart
from topiclab.ui.widgets.downloads import download_csv
from topiclab.workflow.fit import fit_task

_FEWEST_LABELS = 5


def dictionary_builder(run: Run) -> None:
    """Marks and labels belong to the run, and start from the lists that it was fitted with."""
    item = state.run_id()
    marks_key, labels_key = f"marks.{item}", f"topic_labels.{item}"
    marks = workspace().recall(marks_key, dictionary.marks_of(run.info.settings))
    model = online_variant("psolda", {**run.info.settings, **dictionary.lists_of(marks)})
    polarity = model.polarity(run.corpus)

    st.subheader(t("1. Mark words"))
    _mark_words(run, marks_key, marks, polarity)
    st.subheader(t("2. Label topics, to tune the scoring"))
    labels = {int(row): sign for row, sign in workspace().recall(labels_key, {}).items()}
    _label_topics(run, labels_key, labels)
    tuned = _tune(run, polarity, labels)
    st.subheader(t("3. Fit again"))
    if st.button(t("Fit PSOLDA with this dictionary"), type="primary", disabled=work.is_busy("fit")):
        settings = model.changed(tuned).as_dict()
        dataset = workspace().add_dataset(run.dataset)
        work.start_job(
            "fit", fit_task, dataset=dataset, model="psolda", settings=settings, preparation=run.info.preparation
        )


def _sign_names() -> dict[int, str]:
    return {1: t("Positive"), -1: t("Negative"), 0: t("Neither")}


def _mark_words(run: Run, key: str, marks: dict[str, int], polarity: np.ndarray) -> None:
    st.caption(
        t(
            "The topics' top words and their nearest words, the weightiest first. They start from the built-in "
            "lexicon, so correct only what this domain means otherwise. Changes are saved as you go."
        )
    )
    table = _proposed(state.run_id(), run)
    table = table.assign(mark=pd.Series(polarity[table.index], table.index).map(_sign_names()))
    _choice_editor(
        table[["word", "mark", "topics", "near"]],
        table["word"].tolist(),
        key,
        marks,
        {
            "word": t("Word"),
            "mark": st.column_config.SelectboxColumn(t("Mark"), options=list(_sign_names().values()), required=True),
            "topics": t("Top word of topics"),
            "near": t("Or near to"),
        },
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(t("Words with your mark: {count:,}", count=len(marks)), width="content")
        download_csv(dictionary.marks_table(marks), "domain_dictionary", t("Your marks"))
        with st.popover(t("Add marks from a file"), icon=":material/upload:", type="tertiary"), show_errors():
            file = st.file_uploader(t("A table with the columns word and polarity"), key=f"{key}.file")
            if file and st.button(t("Add these marks")):
                _save(key, {**marks, **read_marks(Upload(file.name, file.getvalue()))})
                st.session_state[f"{key}.version"] = st.session_state.get(f"{key}.version", 0) + 1
                st.rerun()


def _label_topics(run: Run, key: str, labels: dict[int, int]) -> None:
    st.caption(t("Optional. Label topics that are clearly positive or negative, in any window, and leave the rest."))
    topics = run.result.tables["window_topics"]
    # Shuffled, so that whoever labels from the top covers all windows. S is not shown, as it would sway them.
    table = topics.assign(mark=topics.index.map(labels).map(_sign_names()).astype("str")).sample(frac=1, random_state=0)
    _choice_editor(
        table[["mark", "words", "window", "topic"]],
        table.index.tolist(),
        key,
        labels,
        {
            "mark": st.column_config.SelectboxColumn(t("Label"), options=list(_sign_names().values()), width=90),
            "words": st.column_config.TextColumn(t("Words"), width=700),
            "window": t("Window"),
            "topic": t("Topic"),
        },
    )


def _choice_editor(
    table: pd.DataFrame, names: list[Any], key: str, saved: Mapping[Any, int], columns: dict[str, Any]
) -> None:
    """A table whose column `mark` is saved under `key`, by each row's name, whenever it is changed."""
    widget = f"{key}.editor.{st.session_state.get(f'{key}.version', 0)}"
    if widget not in st.session_state:
        # The editor keeps its place only while it is given the same table, on top of which it holds its edits.
        st.session_state[f"{key}.start"] = table, saved
    table, saved = st.session_state[f"{key}.start"]

    def save() -> None:
        signs = {name: sign for sign, name in _sign_names().items()}
        edits = st.session_state[widget]["edited_rows"].items()
        changed = {**saved, **{names[int(row)]: signs.get(edit.get("mark")) for row, edit in edits}}
        _save(key, {name: sign for name, sign in changed.items() if sign is not None})

    disabled = [name for name in table if name != "mark"]
    st.data_editor(
        table,
        key=widget,
        on_change=save,
        hide_index=True,
        height=320,
        disabled=disabled,
        column_config=columns,
        placeholder="",
    )


def _save(key: str, signs: Mapping[Any, int]) -> None:
    workspace().remember(**{key: signs})


def _tune(run: Run, polarity: np.ndarray, labels: dict[int, int]) -> dict[str, Any]:
    """Draw the accuracy curves, and return the w_h and n_w that the user chooses."""
    evidence, labels = saved_evidence(run.result), {row: sign for row, sign in labels.items() if sign}
    if not evidence.nearest.size:
        st.info(t("This run has no word vectors, so no nearest words. Fit PSOLDA below to get them, and the curves."))
        return {}
    if len(labels) < _FEWEST_LABELS:
        st.caption(t("The accuracy curves appear from {count} labelled topics.", count=_FEWEST_LABELS))
        return {}
    table, settings = dictionary.accuracy_table(evidence, polarity, labels), run.info.settings
    best = dictionary.best_setting(table, settings["dictionary_weight"], settings["nearest_for_sentiment"])
    left, right = st.columns(2, gap="large")
    weight = left.select_slider(t("Dictionary weight (w_h)"), dictionary.DICTIONARY_WEIGHTS.tolist(), best[0])
    nearest = right.slider(t("Nearest words (n_w)"), 1, evidence.nearest.shape[2], best[1])
    positive = sum(sign > 0 for sign in labels.values())
    with left:
        show_chart(
            charts.accuracy_curves(table, "weight", nearest),
            "accuracy_by_weight",
            t(
                "The share of your {count:,} labelled topics that are scored rightly. Always giving the commoner label "
                "would score {chance:.0%}.",
                count=len(labels),
                chance=max(positive, len(labels) - positive) / len(labels),
            ),
            table,
        )
    with right:
        show_chart(
            charts.accuracy_curves(table, "nearest", weight),
            "accuracy_by_nearest",
            t("The sliders start at the best pair. It is chosen on these same labels, so its accuracy flatters it."),
        )
    return {"dictionary_weight": weight, "nearest_for_sentiment": nearest}


@st.cache_data(max_entries=4, show_spinner=False)
def _proposed(run_id: str | None, _run: Run) -> pd.DataFrame:
    return dictionary.proposed_words(saved_evidence(_run.result), _run.corpus.vocabulary)
