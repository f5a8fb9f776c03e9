"""The line that says whether people's checks stand behind some shares."""

from __future__ import annotations

import pandas as pd
import streamlit as st

from topiclab.correction import BORROWED, FEWEST_CHECKS
from topiclab.features.coding.checks import Scheme
from topiclab.labels import Labels
from topiclab.language.message import Message
from topiclab.language.translate import t
from topiclab.ui.shell import state
from topiclab.ui.shell.frame import page
from topiclab.ui.shell.plain import literal

SCHEME_IN_ADDRESS = "categories"
_BORROWING = {
    "period": Message("Periods with under {fewest} checks ({count:,} of {total:,}) borrow the overall correction."),
    "topic": Message("Topics with under {fewest} checks ({count:,} of {total:,}) borrow the overall correction."),
    "group": Message("Groups with under {fewest} checks ({count:,} of {total:,}) borrow the overall correction."),
}


def show_basis(scheme: Scheme, labels: Labels, table: pd.DataFrame, counts: bool = False, about: str = "") -> None:
    """`table` is the `shares` of these labels that is shown, as `counts` or not. `about` is our word for them."""
    evidence = labels.evidence
    assert evidence is not None
    if counts:
        badge = f":orange-badge[{t('Not corrected')}]"
        sentences = [t("A count is of the posts with that label, right or wrong. Checks correct only shares.")]
    elif not evidence.corrects:
        badge = f":orange-badge[{t('Unchecked')}]"
        sentences = [t("These shares count the labels as they were guessed. Their intervals do not allow for errors.")]
    else:
        badge = f":green-badge[{t('Corrected')}]"
        sentences = [t("By {count:,} random checks.", count=len(evidence.sample)), *_borrowing(labels, table)]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"{about} {badge}", width="content")
        st.caption(literal(" ".join([*sentences, *map(t, evidence.notes)])))
        if (posts := state.dataset()) is not None and posts.texts_digest == labels.dataset.texts_digest:
            link_to("check", scheme.id)


def link_to(name: str, scheme: str, label: str | None = None) -> None:
    """A page that is to open on the categories with this id."""
    st.page_link(page(name), label=label, query_params={SCHEME_IN_ADDRESS: scheme})


def _borrowing(labels: Labels, table: pd.DataFrame) -> list[str]:
    bins = table[(table["category"] == labels.names[0]) & (table["total"] > 0)]
    if not (count := int((bins["basis"] == BORROWED).sum())):
        return []
    return [t(_BORROWING[table.columns[0]], count=count, total=len(bins), fewest=FEWEST_CHECKS)]
