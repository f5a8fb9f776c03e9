"""The controls that make a question, and its answer."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from topiclab.dataset import Dataset
from topiclab.export.surroundings import BY, IN_REPORT, OUTCOME, RUN
from topiclab.features.effects.columns import Groups, Numbers, read_column, usable_columns
from topiclab.features.effects.estimating import Effects
from topiclab.features.effects.question import Question
from topiclab.features.trends.overlays import Series, shown_series
from topiclab.language.translate import t
from topiclab.ui.label_picker import Picked
from topiclab.ui.shell import inputs, state
from topiclab.ui.shell.inputs import Slot, kept_in
from topiclab.ui.shell.visitor import workspace
from topiclab.workflow.effects import find_effects


@dataclass(frozen=True)
class Form:
    """For one of the two questions about some labels."""

    picked: Picked
    is_of_outcome: bool

    @property
    def owner(self) -> str:
        """The id of the run, or else of the posts."""
        return str(state.run_id() if self.picked.run else state.dataset_id())

    def slot(self, name: str, default: Any = None) -> Slot:
        return kept_in((OUTCOME if self.is_of_outcome else BY).replace(RUN, self.owner), name, default)

    def ask(self) -> Question | None:
        """None if the posts have no column for it. Call it in a horizontal container."""
        dataset = self.picked.subset.dataset
        usable = _usable(dataset.digest, dataset)
        names = [name for name, is_number in usable.items() if is_number or not self.is_of_outcome]
        if self.is_of_outcome and dataset.is_dated and (series := shown_series(workspace())):
            names = [*dict.fromkeys([*names, series.name])]
        if not names:
            return None
        field, label = ("outcome", t("Outcome")) if self.is_of_outcome else ("by", t("Compare by"))
        name = inputs.select(label, names, self.slot(field), width=200)
        with st.popover(t("Adjust"), icon=":material/tune:"):
            values = self._adjustments([other for other in usable if other != name])
            if self.is_of_outcome or usable[name]:
                values["read_as"] = self._reading()
            asked = Question().changed({field: name, **values})
            if isinstance(groups := None if self.is_of_outcome else self.column(asked), Groups):
                largest = groups.largest(asked.most_groups, self.picked.subset.holds).names
                versus: dict[str | None, str] = {None: t("All other posts"), **{group: group for group in largest}}
                asked = asked.changed({"reference": inputs.select(t("Compared with"), versus, self.slot("reference"))})
        return asked

    def column(self, asked: Question) -> Groups | Numbers:
        """The one that is compared by."""
        dataset = self.picked.subset.dataset
        return _column(dataset.digest, asked.by[0], asked.read_as, dataset)

    def answer(self, asked: Question) -> Effects:
        labels, subset = self.picked.labels, self.picked.subset
        series = [own] if self.is_of_outcome and (own := shown_series(workspace())) else []
        arrays = labels.of_post, labels.clusters.originals, subset.holds, *(own.points.to_records() for own in series)
        digest = hashlib.sha256(b"".join(array.tobytes() for array in arrays)).hexdigest()
        key = subset.dataset.digest, digest, labels.kind, *labels.names
        return _effects(key, asked.as_dict(), self.picked, series)

    def offer_for_report(self, asked: Question) -> None:
        """The column is saved with the choice, since its menu saves nothing until it is changed."""
        wanted, column = self.slot(IN_REPORT), self.slot("outcome" if self.is_of_outcome else "by")
        save = partial(_save_both, wanted, column, asked.outcome or asked.by[0])
        why = t("The report then has what you choose here, against all other posts. It always has the group column.")
        inputs.toggle(t("In the report"), wanted._replace(save=save), help=why)

    def _adjustments(self, others: list[str]) -> dict[str, Any]:
        values: dict[str, Any] = {}
        if others:
            why = t("Compare posts that are alike in these columns.")
            values["adjust"] = inputs.select_many(t("Adjust for"), others, self.slot("adjust"), help=why)
        if self.picked.subset.is_dated:
            why = t("Compare posts of the same time, since groups can be active at different times.")
            values["adjust_for_time"] = inputs.toggle(
                t("Adjust for time"), self.slot("adjust_for_time", True), help=why
            )
        return values

    def _reading(self) -> str | None:
        ways = {None: t("As suits them"), "numbers": t("As they are"), "logarithms": t("As logarithms")}
        ways |= {} if self.is_of_outcome else {"groups": t("As groups")}
        return inputs.select(t("Read numbers"), ways, self.slot("read_as"))


def _save_both(wanted: Slot, column: Slot, name: str, is_wanted: bool) -> None:
    column.save(name)
    wanted.save(is_wanted)


@st.cache_resource(max_entries=3, show_spinner=False)
def _usable(posts: str, _dataset: Dataset) -> dict[str, bool]:
    return usable_columns(_dataset)


@st.cache_resource(max_entries=4, show_spinner=False)
def _column(posts: str, name: str, read_as: str | None, _dataset: Dataset) -> Groups | Numbers:
    return read_column(_dataset, name, read_as)


@st.cache_resource(max_entries=8, show_spinner=False)
def _effects(key: tuple[str, ...], asked: Mapping[str, Any], _picked: Picked, _series: list[Series]) -> Effects:
    return find_effects(_picked.labels, _picked.subset, Question(**asked), _series)
