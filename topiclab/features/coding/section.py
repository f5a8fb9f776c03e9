"""The report's section on one set of the user's own categories."""

from __future__ import annotations

from topiclab.agreement import basis_note, checks_methods
from topiclab.charts.section import Exhibit, Section, table_exhibit
from topiclab.charts.shares import PANELS_CAPTION, commonest, pooled_note, printed_totals, share_panels, total_bars
from topiclab.charts.style import looks_in_order
from topiclab.curves.held import Held
from topiclab.features.coding.result import Coded
from topiclab.labels import Labels
from topiclab.language.prose import paragraph
from topiclab.language.translate import t
from topiclab.periods import Periods

_MOST_SHOWN = 12


def codes_section(coded: Coded, number: int, topics: Labels, periods: Periods | None, hold_mix: bool) -> Section:
    """It shows no text of the posts. `number` tells the sections of a report apart."""
    labels, title, name, totals = coded.labels, coded.checks.scheme.name, f"codes_{number}", coded.totals()
    looks = looks_in_order(labels.names)
    largest = sorted(totals["share"].nlargest(_MOST_SHOWN).index)
    shown = {labels.names[place]: looks[labels.names[place]] for place in largest}
    caption = paragraph([t("Each category's share of all posts, with 95% intervals."), basis_note(totals)])
    exhibits = [Exhibit(name, total_bars(totals, looks), totals, caption)]
    methods = [t("The analyst's categories “{name}” were given to every post.", name=title), *checks_methods(labels)]
    if periods is not None:
        table = (held := Held(labels, periods, hold_mix)).shares()
        caption, methods = paragraph([PANELS_CAPTION, basis_note(table), pooled_note(table)]), methods + held.methods
        exhibits.append(Exhibit(f"{name}_trends", share_panels(table, shown), table, caption))
    exhibits.append(table_exhibit(f"{name}_by_topic", by_topic := labels.shares(topics)))
    shares = by_topic["share"].to_numpy().reshape(-1, len(labels.names))[:, largest]
    facts = {
        "totals": printed_totals(totals, looks),
        "looks": list(shown.values()),
        "by_topic": dict(zip(topics.names, shares.tolist(), strict=True)),
        "by_topic_note": basis_note(by_topic),
    }
    found = t("The commonest: {shares}.", shares=commonest(totals, looks))
    findings = [paragraph([found, basis_note(totals)])]
    return Section(name, title, exhibits, "features/coding/section.html", facts, methods, findings)
