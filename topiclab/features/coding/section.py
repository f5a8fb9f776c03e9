"""The report's section on one set of the user's own categories."""

from __future__ import annotations

from topiclab.agreement import basis_note, checks_methods
from topiclab.charts.section import Exhibit, Section
from topiclab.charts.shares import pooled_note, share_panels, total_bars
from topiclab.charts.style import Look, color
from topiclab.curves.held import Held
from topiclab.features.coding.result import Coded
from topiclab.labels import Labels
from topiclab.periods import Periods

_MOST_SHOWN = 12


def codes_section(coded: Coded, number: int, topics: Labels, periods: Periods | None) -> Section:
    """It shows no text of the posts. `number` tells the sections of a report apart."""
    labels, title, name, totals = coded.labels, coded.checks.scheme.name, f"codes_{number}", coded.totals()
    looks = {category: Look(category, color(place)) for place, category in enumerate(labels.names)}
    largest = sorted(totals["share"].nlargest(_MOST_SHOWN).index)
    shown = {labels.names[place]: looks[labels.names[place]] for place in largest}
    caption = f"Each category's share of all posts, with 95% intervals. {basis_note(totals)}"
    exhibits = [Exhibit(name, total_bars(totals, looks), totals, caption)]
    if periods is not None:
        table = Held(labels, periods).shares()
        caption = f"Shares of each period's posts, with 95% intervals, each on its own scale. {basis_note(table)}"
        caption += f" {pooled_note(table)}"
        exhibits.append(Exhibit(f"{name}_trends", share_panels(table, shown), table, caption))
    by_topic = labels.shares(topics)
    shares = by_topic["share"].to_numpy().reshape(-1, len(labels.names))[:, largest]
    facts = {
        "colors": {category: look.color for category, look in shown.items()},
        "by_topic": dict(zip(topics.names, shares.tolist(), strict=True)),
        "by_topic_note": basis_note(by_topic),
    }
    methods = [f"The analyst's categories “{title}” were given to every post.", *checks_methods(labels)]
    return Section(name, title, exhibits, "features/coding/section.html", facts, methods)
