"""Labels on posts, and their shares. Topics, themes, emotions, polarities, codes and groups are all counted here."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from topiclab.clusters import Clusters, design_effects
from topiclab.correction import BORROWED, UNCHECKED, Evidence, estimate
from topiclab.dataset import Dataset
from topiclab.ordering import in_order
from topiclab.periods import Periods

_Z_95 = 1.959964


@dataclass(frozen=True, eq=False)
class Labels:
    """At most one category for each post of a dataset."""

    dataset: Dataset
    kind: str
    """What the categories are, as the name of a column: topic, theme, emotion, polarity, code or group."""
    names: Sequence[str]
    """Distinct, and in the order of every table."""
    of_post: np.ndarray
    """(rows of the dataset,): a position in `names`, or −1 for a post that is in no category and in no share."""
    evidence: Evidence | None = None
    """For labels that people can check."""
    originals: np.ndarray | None = None
    """(rows,): the first row that each is a copy of, or itself. Without it, no post is a copy."""
    are_by_window: bool = False
    """The posts of each window of time could get only some of the categories."""

    @classmethod
    def of_groups(cls, dataset: Dataset, most: int | None = None, among: np.ndarray | bool = True) -> Labels:
        """The `most` largest groups of the posts in the mask `among`, in their own order or else by size."""
        if (groups := dataset.groups) is None:
            return cls(dataset, "group", [], np.full(len(dataset), -1))
        groups = groups.where(np.broadcast_to(among, len(groups)), "")
        names = in_order(groups[groups != ""].value_counts().index[:most])
        return cls(dataset, "group", names, pd.Index(names, "str").get_indexer(groups))

    @property
    def table(self) -> pd.DataFrame:
        """A row for each category, as `Periods` has one for each period, so that either can divide the posts."""
        return pd.DataFrame({self.kind: pd.array(self.names, "str")})

    @property
    def is_corrected(self) -> bool:
        return self.evidence is not None and self.evidence.corrects

    @cached_property
    def clusters(self) -> Clusters:
        return Clusters(
            self.dataset.authors, np.arange(len(self.of_post)) if self.originals is None else self.originals
        )

    def named(self, rows: slice = slice(None)) -> pd.api.extensions.ExtensionArray:
        """The name of each post's category, or ""."""
        return pd.array([*self.names, ""], "str").take(self.of_post[rows])

    def posts_in(self, names: Iterable[str]) -> np.ndarray:
        """A mask of the posts of these categories."""
        return np.isin(self.of_post, [self.names.index(name) for name in names])

    def given_by(self) -> pd.api.extensions.ExtensionArray:
        """For each post, "people", "model" or ""."""
        is_answered = self.evidence is not None and self.evidence.answers >= 0
        return pd.array(["", "model", "people"], "str").take((self.of_post >= 0) * (1 + is_answered))

    def within(self, posts: np.ndarray) -> Labels:
        """Those of the posts of a mask, such as one topic's. Their shares can still borrow from all checks."""
        return replace(self, of_post=np.where(posts, self.of_post, -1))

    def merged(self, kind: str, names: Sequence[str], merging: np.ndarray) -> Labels:
        """With category k as `names[merging[k]]`. A merged share is the sum of its parts, also when corrected."""
        evidence = self.evidence and replace(self.evidence, merging=merging)
        return replace(self, kind=kind, names=names, of_post=np.append(merging, -1)[self.of_post], evidence=evidence)

    def shares(self, by: Periods | Labels | None = None) -> pd.DataFrame:
        """A row for each bin of `by` and each category, or for each category among all posts.

        The bin's own columns come first, then category, count, total (the bin's posts that have a category), share,
        and the 95% interval low to high, which allows for authors and copies. Labels that people can check add `basis`
        (unchecked, checked or borrowed) and `checked`, the bin's random checks. Unless the basis is unchecked, the
        share is corrected.
        """
        bins, bin_of_post = (
            (pd.DataFrame(index=[0]), np.zeros_like(self.of_post)) if by is None else (by.table, by.of_post)
        )
        counted, size = (bin_of_post >= 0) & (self.of_post >= 0), len(self.names)
        cells = bin_of_post[counted].astype(np.int64) * size + self.of_post[counted]
        count = np.bincount(cells, minlength=len(bins) * size)
        total = np.repeat(count.reshape(len(bins), size).sum(axis=1), size)
        share = count / np.where(total > 0, total, np.nan)
        bin_of_post = np.where(counted, bin_of_post, -1)
        clusters = self.clusters.for_comparing(bin_of_post) if isinstance(by, Labels) else self.clusters
        effects = design_effects(clusters, self.of_post, bin_of_post, share.reshape(len(bins), size)).ravel()
        low, high = wilson_interval(count / effects, total / effects)
        columns = {"count": count, "total": total, "share": share, "low": low, "high": high}
        if self.evidence:
            columns |= self._by_evidence(self.evidence, bin_of_post, share, total, effects)
        table = bins.iloc[np.repeat(np.arange(len(bins)), size)].reset_index(drop=True)
        return table.assign(category=[*self.names] * len(bins), **columns)

    def _by_evidence(
        self, evidence: Evidence, bin_of_post: np.ndarray, share: np.ndarray, total: np.ndarray, effects: np.ndarray
    ) -> dict[str, Any]:
        size, n_bins = len(self.names), len(total) // len(self.names)
        checked = np.bincount(bin_of_post[evidence.sample] + 1, minlength=n_bins + 1)[1:]
        basis = np.full(n_bins, UNCHECKED, object)
        exact_as = total if evidence.has_scorer else np.minimum(total, evidence.examples)
        if evidence.corrects:
            share, exact_as, basis = map(np.ravel, estimate(evidence, bin_of_post, n_bins))
        exact_as = exact_as / (1 + (effects - 1) * exact_as / np.maximum(total, 1))  # The two variances add up.
        low, high = wilson_interval(share * exact_as, exact_as)
        if evidence.corrects:  # Chances give every category a trace, also one that no post has.
            is_seen = np.isin(np.arange(size), evidence.as_labels(evidence.answers[evidence.sample]))
            low[(total > 0) & (~np.tile(is_seen, n_bins) | ((share * exact_as).round(6) < 1))] = 0
        basis_column = pd.array(basis.repeat(size), "str")
        return {"share": share, "low": low, "high": high, "basis": basis_column, "checked": checked.repeat(size)}

    def difference(self, by: Periods | Labels, first: str, second: str) -> pd.DataFrame:
        """Each category's share in the bin `first` less that in `second`, with Newcombe's 95% interval.

        With d = p1 − p2 and (l, u) the shares' intervals, it runs from d − √((p1 − l1)² + (u2 − p2)²) to
        d + √((u1 − p1)² + (p2 − l2)²).
        """
        shares, bins = self.shares(by).set_index("category"), np.array(by.names, object).repeat(len(self.names))
        one, two = shares[bins == first], shares[bins == second]
        gap = one["share"] - two["share"]
        low = gap - np.hypot(one["share"] - one["low"], two["high"] - two["share"])
        high = gap + np.hypot(one["high"] - one["share"], two["share"] - two["low"])
        columns = {"first": one["share"], "second": two["share"], "difference": gap, "low": low, "high": high}
        if self.evidence:
            basis = one["basis"].where(one["basis"] == two["basis"], BORROWED)
            columns |= {"basis": basis, "checked": one["checked"] + two["checked"]}
        return pd.DataFrame(columns).reset_index()


def wilson_interval(count: np.ndarray, total: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The 95% Wilson score interval of count / total; NaN where the total is 0."""
    total = np.where(total > 0, total, np.nan)
    centre = count + _Z_95**2 / 2
    reach = _Z_95 * np.sqrt(count * (total - count) / total + _Z_95**2 / 4)
    return np.clip((centre - reach) / (total + _Z_95**2), 0, 1), np.clip((centre + reach) / (total + _Z_95**2), 0, 1)
