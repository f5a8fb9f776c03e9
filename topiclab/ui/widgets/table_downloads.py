"""A table's two downloads: all its numbers, and a version for a paper."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import pandas as pd

from topiclab.export.latex import latex_table
from topiclab.ui.widgets.common import download_csv, small_download


def download_table(
    numbers: pd.DataFrame, printed: pd.DataFrame, name: str, left: Sequence[str], notes: Sequence[str] = ()
) -> None:
    download_csv(numbers, name, "CSV")
    latex = partial(latex_table, printed, left, notes)
    small_download("LaTeX", latex, f"{name}.tex", mime="application/x-tex", key=f"{name}.tex")
