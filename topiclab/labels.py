"""How many posts of each period or group fall in each category, with confidence intervals."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd

from topiclab.periods import Periods

_Z_95 = 1.959964


def wilson_interval(count: np.ndarray, total: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The 95% Wilson score interval of count / total; NaN where the total is 0."""
    total = np.where(total > 0, total, np.nan)
    centre = count + _Z_95**2 / 2
    reach = _Z_95 * np.sqrt(count * (total - count) / total + _Z_95**2 / 4)
    return np.clip((centre - reach) / (total + _Z_95**2), 0, 1), np.clip((centre + reach) / (total + _Z_95**2), 0, 1)


def share_table(bins: pd.DataFrame, bin_of_post: np.ndarray, names: Sequence[str], of_post: np.ndarray) -> pd.DataFrame:
    """A row for each bin and category: the bin's columns, then category, count, total, share, low and high.

    `total` counts the bin's posts that have a category; a negative number in either array leaves a post out.
    """
    counted = (bin_of_post >= 0) & (of_post >= 0)
    cells = bin_of_post[counted].astype(np.int64) * len(names) + of_post[counted]
    count = np.bincount(cells, minlength=len(bins) * len(names))
    total = np.repeat(count.reshape(len(bins), len(names)).sum(axis=1), len(names))
    low, high = wilson_interval(count, total)
    table = bins.iloc[np.repeat(np.arange(len(bins)), len(names))].reset_index(drop=True)
    share = count / np.where(total > 0, total, np.nan)
    return table.assign(category=list(names) * len(bins), count=count, total=total, share=share, low=low, high=high)


def shares_by_period(periods: Periods, names: Sequence[str], of_post: np.ndarray) -> pd.DataFrame:
    return share_table(periods.table, periods.of_post, names, of_post)


def shares_by_group(groups: pd.Series, names: Sequence[str], of_post: np.ndarray, most: int = 30) -> pd.DataFrame:
    """The `most` largest groups, largest first, in a column `group`. Posts with an empty group cell are left out."""
    largest = groups[groups != ""].value_counts().index[:most]
    return share_table(pd.DataFrame({"group": largest}), largest.get_indexer(groups), names, of_post)
