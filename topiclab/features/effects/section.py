"""The report's section on differences between groups, and on outcomes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from topiclab.charts.section import Exhibit, Section
from topiclab.charts.shares import shares_by_group
from topiclab.charts.style import Looks
from topiclab.features.effects import charts, wording
from topiclab.features.effects.estimating import Effects
from topiclab.labels import Labels
from topiclab.text.subset import Subset

_DOTS, _GROUPS = 3, 16
_METHODS = (
    "Differences were estimated by least squares, with a linear probability model for each topic where its share is "
    "the outcome, and with a constant for each period where time is adjusted for. Standard errors are clustered, as "
    "stated with each result. P-values are adjusted within each table (Benjamini & Hochberg, 1995), intervals are "
    "widened to match (Benjamini & Yekutieli, 2005), and the overall test is Simes's (Simes, 1986)."
)


def differences_section(found: Sequence[Effects], topics: Labels, looks: Looks, subset: Subset) -> Section | None:
    parts: list[dict[str, Any]] = [
        {
            "verdict": " ".join(wording.verdicts(effects)),
            "largest": wording.largest(effects, looks),
            "account": " ".join(wording.account(effects)),
            "exhibits": list(_exhibits(effects, looks, f"differences_{number}")),
        }
        for number, effects in enumerate(found, 1)
    ]
    shares = list(_shares(topics, looks, subset))
    if not (exhibits := [*(exhibit for part in parts for exhibit in part["exhibits"]), *shares]):
        return None
    facts = {"parts": parts, "shares": {"exhibits": shares}}
    template = "features/effects/section.html"
    return Section("differences", "Differences", exhibits, template, facts, [_METHODS] * bool(found))


def _exhibits(effects: Effects, looks: Looks, name: str) -> Iterator[Exhibit]:
    for place, (column, rows) in enumerate(effects.table.groupby("column", sort=False), 1):
        if effects.is_of_outcome or not rows["group"].iloc[0]:
            figure = charts.intervals(rows, looks)
            caption = (
                f"{column} in each topic's posts against the others"
                if effects.is_of_outcome
                else f"Each topic's share with {rows['term'].iloc[0]}"
            ) + ", with intervals of at least 95%. An open dot is no clear difference."
        else:
            figure = charts.heat_map(rows, looks)
            caption = f"Each topic's share by {column}, less that in the other posts. A dot is no clear difference."
        yield Exhibit(f"{name}_{place}", figure, rows, caption, has_intervals=False)


def _shares(topics: Labels, looks: Looks, subset: Subset) -> Iterator[Exhibit]:
    if len((groups := subset.groups(_GROUPS)).names) > 1:
        table = topics.shares(groups)
        caption = f"Large topics' shares of each group's posts (the {_GROUPS} largest at most), with 95% intervals."
        largest = table.groupby("category", sort=False)["count"].sum().nlargest(_DOTS).index
        yield Exhibit("groups", shares_by_group(table, {name: looks[name] for name in largest}), table, caption)
