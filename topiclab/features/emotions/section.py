"""The report's section on emotions."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

import pandas as pd

from topiclab.agreement import basis_note
from topiclab.charts.section import Exhibit, Section, table_exhibit
from topiclab.charts.shares import PANELS_CAPTION, commonest, pooled_note, printed_totals, share_panels, total_bars
from topiclab.curves.held import Held
from topiclab.features.emotions.charts import MOST_DAYS, looks, positive_against_negative
from topiclab.features.emotions.methods import emotions_methods
from topiclab.features.emotions.result import Emotions
from topiclab.labels import Labels
from topiclab.language.prose import paragraph
from topiclab.language.translate import t
from topiclab.periods import Periods
from topiclab.text.lexicon import EMOTIONS


def emotions_section(
    emotions: Emotions,
    topics: Labels,
    periods: Periods | None,
    hold_mix: bool,
    is_masked: bool,
    shown: Callable[[Sequence[str]], Sequence[str]],
) -> Section:
    """It shows no text of the posts, and no word but the scorer's, each as `shown` gives it."""
    labels, polarities = emotions.labels, emotions.polarities
    totals, sides, every_look = labels.shares(), polarities.shares(), looks([*labels.names, *polarities.names])
    caption = paragraph([t("Each emotion's share of the labelled posts, with 95% intervals."), basis_note(totals)])
    exhibits = [
        Exhibit("emotions", total_bars(totals, every_look), totals, caption),
        table_exhibit("polarities", sides),
    ]
    methods = list(emotions_methods(emotions, is_masked, shown))
    if periods is not None:
        held = [Held(kind, periods, hold_mix) for kind in (labels, polarities)]
        exhibits += [*_trends(emotions, held), _balance(emotions, periods)]
        methods += held[0].methods
    by_topic = labels.shares(topics)
    words = emotions.words(6 if emotions.is_scored else 0)
    distinct = words["word"].unique().tolist()
    words["word"] = words["word"].map(dict(zip(distinct, shown(distinct), strict=True)))
    exhibits += [table_exhibit("emotions_by_topic", by_topic), table_exhibit("emotion_words", words)]
    shares = by_topic["share"].to_numpy().reshape(-1, len(labels.names))
    facts = {
        "totals": [(printed_totals(own, every_look), basis_note(own)) for own in (sides, totals)],
        "looks": list(looks(labels.names).values()),
        "by_topic": dict(zip(topics.names, shares.tolist(), strict=True)),
        "by_topic_note": basis_note(by_topic),
        "words": {name: list(rows.itertuples()) for name, rows in words.groupby("emotion", sort=False)},
    }
    felt = totals[totals["category"].isin(EMOTIONS)]
    findings = [
        paragraph([t("Polarity: {shares}.", shares=commonest(sides, every_look)), basis_note(sides)]),
        paragraph([t("The commonest: {shares}.", shares=commonest(felt, every_look)), basis_note(totals)]),
    ] * bool(totals["total"].any())
    if emotions.is_scored and emotions.lexicon.is_model_labelled and not labels.is_corrected:
        findings.append(t("These emotions are model-labelled, and many single labels are wrong."))
    return Section("emotions", t("Emotions"), exhibits, "features/emotions/section.html", facts, methods, findings)


def _trends(emotions: Emotions, held: Sequence[Held]) -> Iterator[Exhibit]:
    """The first one's data has the polarities too."""
    tables = [own.shares() for own in held]
    for own, table in zip(emotions.checked_apart, tables, strict=False):
        drawn, data = (EMOTIONS, pd.concat(tables)) if own is emotions.labels else (own.names, table)
        caption = paragraph([PANELS_CAPTION, basis_note(table), pooled_note(table)])
        yield Exhibit(f"{own.kind}_trends", share_panels(table, looks(drawn)), data, caption)


def _balance(emotions: Emotions, periods: Periods) -> Exhibit:
    """By day, unless the days are too many to tell apart."""
    span = (periods.table["end"].max() - periods.table["start"].min()).days
    is_by_day = 1 < span <= MOST_DAYS
    table = emotions.polarities.shares(emotions.subset.periods("day") if is_by_day else periods)
    caption = t(
        "Each day's positive posts above the axis, and its negative posts below. All posts are pooled."
        if is_by_day
        else "Each period's positive posts above the axis, and its negative posts below. All posts are pooled."
    )
    figure = positive_against_negative(table)
    return Exhibit("positive_against_negative", figure, table, paragraph([caption, basis_note(table)]))
