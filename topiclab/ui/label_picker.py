"""The control by which a page of findings is turned to topics, themes, emotions or the user's own categories."""

from __future__ import annotations

import dataclasses
from typing import NamedTuple

import pandas as pd

from topiclab.charts.style import Looks
from topiclab.correction import FEWEST_CHECKS
from topiclab.errors import InputError
from topiclab.features.topics.labels import as_filed
from topiclab.labels import Labels
from topiclab.language.translate import t
from topiclab.run import Run
from topiclab.text.subset import Subset
from topiclab.ui.categories.code_state import coded, own_schemes
from topiclab.ui.emotions import emotion_state
from topiclab.ui.shell import inputs, state
from topiclab.ui.shell.inputs import kept
from topiclab.workflow.labelled import labels_of, looks_of


class Picked(NamedTuple):
    labels: Labels
    looks: Looks
    """Of all its categories."""
    subset: Subset
    run: Run | None

    def filed(self, table: pd.DataFrame) -> pd.DataFrame:
        """A table with the column `category`, as the commands write it."""
        return as_filed(table, self.labels, self.run)


def pick_labels(run: Run | None, key: str) -> Picked:
    """Those of the run's posts, or without a run those of the Data page. The page says which posts they are."""
    subset = Subset.of(run) if run else state.subset()
    titles = {"topic": t("Topics")} if run else {}
    titles |= {"theme": t("Themes")} if run and any(run.themes) else {}
    if not run or run.info.has_text:
        schemes = own_schemes(subset.dataset)
        titles |= {"emotion": t("Emotions"), "polarity": t("Polarity")}
        titles |= {item: scheme.name for item, scheme in schemes.items()}
    kind = inputs.select(
        t("Labels"), titles, kept(f"{key}.{state.run_id() if run else state.dataset_id()}.of"), width=200
    )
    if run and kind in ("topic", "theme"):
        labels = labels_of(run, kind)
    elif kind in ("emotion", "polarity"):
        found = emotion_state.emotions_of_run(run) if run else emotion_state.emotions(subset, str(state.dataset_id()))
        labels = found.labels if kind == "emotion" else found.polarities
    else:
        labels = coded(subset, schemes[kind]).labels
        if not labels.is_corrected and (count := labels.evidence.examples if labels.evidence else 0) < FEWEST_CHECKS:
            raise InputError("Shares are shown from {fewest} checks on. There are {count:,} so far.").format(
                fewest=FEWEST_CHECKS, count=count
            )
    if labels.dataset is not subset.dataset:  # The same posts on the Data page can have other columns for their roles.
        labels = dataclasses.replace(labels, dataset=subset.dataset)
    return Picked(labels, looks_of(labels, run), subset, run)
