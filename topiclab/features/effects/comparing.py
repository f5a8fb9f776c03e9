"""One linear model: of labels on a column, or of an outcome on labels, among posts that are alike in other columns."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from topiclab.clusters import Cells, Clusters
from topiclab.features.effects.columns import Column, Groups, Numbers
from topiclab.regression import Estimates, Fit, Regression

MOST_TERMS = 60
"""For one column that is adjusted for. One with more groups must be absorbed."""


@dataclass(frozen=True, eq=False)
class Comparison:
    """y on x. The arrays of its results are (x's groups, y's groups), and a number counts as one group."""

    y: Groups | Numbers
    x: Groups | Numbers
    adjust: Sequence[Groups | Numbers]
    counted: np.ndarray
    """A mask of posts, none of which has a gap."""
    clusters: Clusters

    @cached_property
    def posts(self) -> np.ndarray:
        """(x's groups,). The last can be that of all smaller ones, which has no name."""
        return np.bincount(self._groups, self._cells.counts)

    @cached_property
    def means(self) -> np.ndarray:
        """Of y, with nothing adjusted."""
        counts, y, groups = self._cells.counts, self._at(self.y), self._groups
        if isinstance(self.y, Numbers):
            return (np.bincount(groups, counts * self.y.scaled[y]) / self.posts)[:, None]
        size = len(self.y.names)
        return np.bincount(groups * size + y, counts, len(self.posts) * size).reshape(-1, size) / self.posts[:, None]

    def spread(self, column: Numbers) -> float:
        """Its standard deviation."""
        return float(column.scaled[column.of_post[self.counted]].std())

    @cached_property
    def fit(self) -> Fit:
        """Each group against all other posts that are alike in what is adjusted for."""
        others = [column for column in self.adjust if column not in self._absorbed]
        strata = pd.MultiIndex.from_arrays([*map(self._at, self._absorbed)]).factorize()[0] if self._absorbed else None
        model = Regression(self._cells, np.hstack([self._terms(column) for column in (self.x, *others)]), strata)
        contrasts = model.one_by_one(len(self.posts))
        if isinstance(self.y, Numbers):
            return model.of_numbers(self.y.scaled[self._at(self.y)], contrasts)
        return model.of_labels(self._at(self.y), len(self.y.names), contrasts)

    @property
    def is_outcome_fixed(self) -> bool:
        """By what is adjusted for, as followers are by the author."""
        left = self.fit.value**2 + self.fit.variance
        return isinstance(self.y, Numbers) and bool(np.nanmax(left) < 1e-18 * self.spread(self.y) ** 2)

    def against(self, reference: int) -> Estimates:
        """Each group against one, from the posts of those two alone. Groups that never meet are not compared."""
        found, overall = [], self.posts @ self.means / self.posts.sum()
        for group, posts in enumerate(self.posts):
            pair = Groups(self.x.name, 1 * (self.x.of_post != group), ("", ""))
            own = replace(self, x=pair, counted=self.counted & np.isin(self.x.of_post, (group, reference))).fit
            # A category that neither has is not known to be absent from both.
            unseen = overall * (1 - overall) * (1 / posts + 1 / self.posts[reference])
            found.append((own.value[0], np.where(own.variance[0] == 0, unseen, own.variance[0]), own.freedom[0]))
        return Estimates(*np.stack(found, axis=1))

    def size(self) -> float:
        """Cramér's V, or for an outcome η, of the differences from all others less what chance would give them."""
        shares = self.posts / self.posts.sum()
        weights = shares * (1 - shares) ** 2 if isinstance(self.x, Groups) else np.array([self.spread(self.x) ** 2])
        between = weights @ np.nan_to_num(self.fit.value**2 - self.fit.variance)
        if isinstance(self.y, Numbers):
            explained = between[0] / self.spread(self.y) ** 2
        else:
            used = (overall := shares @ self.means) > 0
            explained = (between[used] / overall[used]).sum() / max(min(len(shares), used.sum()) - 1, 1)
        return float(np.sqrt(np.clip(explained, 0, 1)))

    @cached_property
    def _cells(self) -> Cells:
        keys = (column.of_post for column in (self.y, self.x, *self.adjust))
        return Cells(self.clusters, np.where(self.counted, 0, -1), 1, *keys)

    @cached_property
    def _absorbed(self) -> list[Groups]:
        """The column with most groups costs nothing as strata. Others with too many are crossed with it."""
        groups = sorted((own for own in self.adjust if isinstance(own, Groups)), key=lambda own: -len(own.names))
        return groups[:1] + [own for own in groups[1:] if len(own.names) > MOST_TERMS]

    @cached_property
    def _groups(self) -> np.ndarray:
        return self._at(self.x) * isinstance(self.x, Groups)

    def _terms(self, column: Groups | Numbers) -> np.ndarray:
        places = self._at(column)[:, None]
        return column.scaled[places] if isinstance(column, Numbers) else places == np.unique(places)

    def _at(self, column: Column) -> np.ndarray:
        return column.of_post[self._cells.posts]
