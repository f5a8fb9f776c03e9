"""The Evolution page's tab for building a domain dictionary, and for tuning how topics are scored with it."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from topiclab.features.evolution import charts, dictionary
from topiclab.features.evolution.tables import saved_evidence
from topiclab.features.experiments.windows import online_variant
from topiclab.language.translate import t
from topiclab.models.online.polarity import folded
from topiclab.reading.marks import read_marks
from topiclab.run import Run
from topiclab.ui.shell import inputs, state, work
from topiclab.ui.shell.inputs import Slot, kept, kept_in
from topiclab.ui.shell.inputs.files import take_files
from topiclab.ui.shell.plain import literal, show_errors
from topiclab.ui.shell.visitor import workspace
from topiclab.ui.widgets.charts import show_chart
from topiclab.ui.widgets.controls import page_of
from topiclab.ui.widgets.downloads import download_csv
from topiclab.ui.widgets.model_form import with_lexicon
from topiclab.workflow.fit import fit_task
from topiclab.workflow.polarity import change_marks, marks_for

_FEWEST_LABELS = 5
_ROWS_A_PAGE = 15


def dictionary_builder(run: Run) -> None:
    """Marks belong to the posts, and so hold for all their runs. Labels are of this run's topics."""
    labels_key, marks = f"topic_labels.{state.run_id()}", marks_for(workspace(), run.dataset)
    st.subheader(t("1. Mark words"))
    model = with_lexicon(online_variant("psolda", {**run.info.settings, **dictionary.lists_of(marks)}), run.dataset)
    polarity = model.polarity(run.fitted.corpus)
    _mark_words(run, marks, polarity)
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


def _mark_words(run: Run, marks: dict[str, int], polarity: np.ndarray) -> None:
    st.caption(
        t(
            "The topics' top words and their nearest words, the weightiest first, and then your other marks. They "
            "start from the lexicon, so correct only what this domain means otherwise. To mark any other word, find "
            "it. Marks are saved as you go, and hold for every fit of these posts."
        )
    )
    own, key = workspace(), f"marks.{state.run_id()}"
    signs = dict(zip(run.fitted.corpus.vocabulary, polarity.tolist(), strict=True))
    wanted = inputs.text(t("Find a word"), kept(f"marks_find.{run.dataset.digest}"), width=260)
    [wanted] = folded([wanted])
    proposed = _proposed(state.run_id(), run.fitted).set_index("word")
    words = [word for word in dict.fromkeys([*proposed.index, *marks, wanted]) if word and wanted in word.lower()]
    words.sort(key=lambda word: word != wanted)
    rows = st.container(key="rows-marks", gap="xsmall")

    def mark(new: Mapping[str, int]) -> None:
        change_marks(own, run.dataset, lambda saved: {**saved, **new})

    def mark_one(word: str, sign: int) -> None:
        mark({word: sign})

    def about(word: str) -> str:
        if word not in proposed.index:
            return t("in no topic's top words") if word in signs else t("not among this run's words")
        near, count = proposed.loc[word, ["near", "topics"]]
        return t("near to {word}", word=near) if near else t("a top word of {count} topics", count=count)

    for word in words[page_of(len(words), _ROWS_A_PAGE, "marks")]:
        slot = Slot(f"{key}.word.{word}", signs.get(word, marks.get(word, 0)), partial(mark_one, word))
        with rows:
            _sign_row(f"{run.glossary.shown([word])[0]} · {about(word)}", slot)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(t("Words with your mark: {count:,}", count=len(marks)), width="content")
        download_csv(dictionary.marks_table(marks), "domain_dictionary", t("Your marks"))
        with st.popover(t("Add marks from a file"), icon=":material/upload:", type="tertiary"), show_errors():
            label = t("A table with the columns word and polarity")
            take_files(label, key, lambda file: mark(read_marks(file)))


def _label_topics(run: Run, key: str, labels: dict[int, int]) -> None:
    st.caption(t("Optional. Label topics that are clearly positive or negative, in any window, and leave the rest."))
    topics = run.result.tables["window_topics"]
    # Shuffled, so that whoever labels from the top covers all windows. S is not shown, as it would sway them.
    table = topics.sample(frac=1, random_state=0)
    own, rows = workspace(), st.container(key="rows-labels", gap="xsmall")

    def label(row: int, sign: int) -> None:
        own.revise(key, lambda saved: {**(saved or {}), str(row): sign})

    for row in table[page_of(len(table), _ROWS_A_PAGE, "topic_labels")].itertuples():
        with rows:
            text = t("Window {window}, topic {topic}: {words}", window=row.window, topic=row.topic, words=row.words)
            _sign_row(text, Slot(f"{key}.{row.Index}", labels.get(row.Index, 0), partial(label, row.Index)))


def _sign_row(text: str, slot: Slot) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        inputs.buttons(literal(text), _sign_names(), slot, label_visibility="collapsed")
        st.text(text, width="stretch")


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
    slot = partial(kept_in, f"tuned.{state.run_id()}")
    with left:
        weight = inputs.slider(
            t("Dictionary weight (w_h)"), dictionary.DICTIONARY_WEIGHTS.tolist(), slot("weight", best[0])
        )
    with right:
        nearest = inputs.slider(
            t("Nearest words (n_w)"), range(1, evidence.nearest.shape[2] + 1), slot("nearest", best[1])
        )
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
