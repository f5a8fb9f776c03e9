"""A table's two downloads: all its numbers, and a version for a paper."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import pandas as pd
import streamlit as st

from topiclab.export.latex import latex_table
from topiclab.ui.widgets.common import download_csv


def download_table(
    numbers: pd.DataFrame, printed: pd.DataFrame, name: str, left: Sequence[str], notes: Sequence[str] = ()
) -> None:
    download_csv(numbers, name, "CSV")
    st.download_button(
        "LaTeX",
        partial(latex_table, printed, left, notes),
        f"{name}.tex",
        "application/x-tex",
        key=f"{name}.tex",
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )
