"""A dataset's posts in the user's own categories, and the tables and files made of them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from topiclab.agreement import account_of
from topiclab.dataset import Dataset
from topiclab.features.coding.checks import Checks
from topiclab.labels import Labels
from topiclab.text.subset import Subset
from topiclab.version import __version__

KIND = "code"


@dataclass(frozen=True, eq=False)
class Coded:
    """Every post of the subset has a label, once one has been checked."""

    subset: Subset
    checks: Checks
    labels: Labels

    @property
    def dataset(self) -> Dataset:
        return self.subset.dataset

    def posts(self, among: np.ndarray | bool = True) -> pd.DataFrame:
        """The user's rows, or those in a mask, with each post's code, who gave it, and its chance."""
        evidence, chance = self.labels.evidence, np.full(len(self.dataset), np.nan)
        if evidence and evidence.chances is not None:
            chance = np.where(evidence.answers >= 0, np.nan, evidence.chances.max(axis=1).astype(float).round(3))
        columns = {KIND: self.labels.named(), "code_by": self.labels.given_by(), "code_chance": chance}
        return self.dataset.with_columns(columns)[self.subset.holds & among]

    def totals(self) -> pd.DataFrame:
        return self.labels.shares()

    def shares(self, period: str = "month") -> pd.DataFrame:
        """Shares by period, with 95% intervals."""
        return self.labels.shares(self.subset.periods_or_all(period))

    def groups(self) -> pd.DataFrame:
        """Shares by group, with 95% intervals."""
        return self.labels.shares(self.subset.required_groups())

    def files(self, period: str = "month") -> dict[str, Any]:
        """What `topiclab code` writes, by the name of the file."""
        facts = {**self.subset.facts, "period": period, "checks": account_of(self.labels), "topiclab": __version__}
        files = {
            "shares.csv": self.shares(period),
            "totals.csv": self.totals(),
            "posts.csv": self.posts(),
            "code.json": facts,
        }
        return files if self.dataset.groups is None else {**files, "groups.csv": self.groups()}
