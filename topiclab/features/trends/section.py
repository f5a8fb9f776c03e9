"""The report's sections on the topics' shares over time and by group."""

from __future__ import annotations

from topiclab.charts.section import Exhibit, Section
from topiclab.charts.shares import shares_by_group, shares_over_time
from topiclab.charts.style import Looks
from topiclab.labels import Labels
from topiclab.periods import Periods
from topiclab.text.subset import Subset

LINES = 6
_DOTS, _GROUPS = 3, 16


def trends_section(topics: Labels, largest: Looks, periods: Periods | None) -> Section | None:
    if periods is None:
        return None
    table = topics.shares(periods)
    caption = (
        "The largest topics' shares of each period's posts that have a topic, with 95% intervals. Grey bars count all "
        "posts; hatching and open dots mark a period that the posts cover only in part."
    )
    return Section("trends", "Over time", [Exhibit("trends", shares_over_time(table, largest), table, caption)])


def groups_section(topics: Labels, largest: Looks, subset: Subset) -> Section | None:
    if len((groups := subset.groups(_GROUPS)).names) < 2:
        return None
    table = topics.shares(groups)
    figure = shares_by_group(table, dict(list(largest.items())[:_DOTS]))
    caption = f"Large topics' shares of the posts of each group (the {_GROUPS} largest at most), with 95% intervals."
    return Section("groups", "By group", [Exhibit("groups", figure, table, caption)])
