"""The report's section on differences between groups, and on outcomes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from topiclab.charts.section import Exhibit, Section, table_exhibit
from topiclab.charts.shares import shares_by_group
from topiclab.charts.style import Looks
from topiclab.features.effects import charts, wording
from topiclab.features.effects.estimating import Effects
from topiclab.labels import Labels
from topiclab.language.message import Message
from topiclab.language.prose import paragraph
from topiclab.language.translate import t
from topiclab.text.subset import Subset

_DOTS, _GROUPS, _OPENING = 3, 16, 4
_METHODS = Message(
    "Differences were estimated by least squares, with a linear probability model for each topic where its share is "
    "the outcome, and with a constant for each period where time is adjusted for. Standard errors are clustered, as "
    "stated with each result. P-values are adjusted within each table (Benjamini & Hochberg, 1995), intervals are "
    "widened to match (Benjamini & Yekutieli, 2005), and the overall test is Simes's (Simes, 1986)."
)


def differences_section(found: Sequence[Effects], topics: Labels, looks: Looks, subset: Subset) -> Section | None:
    parts: list[dict[str, Any]] = [
        {
            "verdict": paragraph(wording.verdicts(effects)),
            "largest": list(map(t, wording.largest(effects, looks))),
            "account": paragraph([*wording.account(effects), t("A difference does not show its cause.")]),
            "exhibits": list(_exhibits(effects, looks, f"differences_{number}")),
        }
        for number, effects in enumerate(found, 1)
    ]
    shares = list(_shares(topics, looks, subset))
    if not (exhibits := [*(exhibit for part in parts for exhibit in part["exhibits"]), *shares]):
        return None
    facts = {"parts": parts, "shares": {"exhibits": shares}}
    template = "features/effects/section.html"
    findings = [sentence for part in parts for sentence in (part["verdict"], *part["largest"][:_OPENING])]
    return Section("differences", t("Differences"), exhibits, template, facts, [_METHODS] * bool(found), findings)


def _exhibits(effects: Effects, looks: Looks, name: str) -> Iterator[Exhibit]:
    for place, (column, rows) in enumerate(effects.table.groupby("column", sort=False), 1):
        if effects.is_of_outcome or not rows["group"].iloc[0]:
            figure = charts.intervals(rows, looks)
            caption = t(
                "{term} in each topic's posts against the others, with intervals of at least 95%. An open dot is no "
                "clear difference."
                if effects.is_of_outcome
                else "Each topic's share with {term}, with intervals of at least 95%. An open dot is no clear "
                "difference.",
                term=rows["term"].iloc[0],
            )
        else:
            figure = charts.heat_map(rows, looks)
            caption = t(
                "Each topic's share by {column}, less that in the other posts. A dot is no clear difference.",
                column=column,
            )
        yield Exhibit(f"{name}_{place}", figure, rows, caption)
    yield table_exhibit(f"{name}_overall", effects.overall)


def _shares(topics: Labels, looks: Looks, subset: Subset) -> Iterator[Exhibit]:
    if len((groups := subset.groups(_GROUPS)).names) > 1:
        table = topics.shares(groups)
        caption = t(
            "Large topics' shares of each group's posts (the {count} largest groups at most), with 95% intervals. "
            "They are adjusted for nothing.",
            count=_GROUPS,
        )
        largest = table.groupby("category", sort=False)["count"].sum().nlargest(_DOTS).index
        yield Exhibit("groups", shares_by_group(table, {name: looks[name] for name in largest}), table, caption)
