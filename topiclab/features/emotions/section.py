"""The report's section on emotions."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

import pandas as pd

from topiclab.agreement import basis_note, checks_methods
from topiclab.charts.section import Exhibit, Section
from topiclab.charts.shares import pooled_note, share_panels, total_bars
from topiclab.curves.held import Held
from topiclab.features.emotions.charts import COLORS, looks
from topiclab.features.emotions.result import Emotions
from topiclab.features.emotions.scoring import scorer_methods
from topiclab.labels import Labels
from topiclab.periods import Periods
from topiclab.text.lexicon import BUILT_IN, EMOTIONS, Lexicon, built_in_lexicon


def emotions_section(
    emotions: Emotions,
    topics: Labels,
    periods: Periods | None,
    is_masked: bool,
    shown: Callable[[Sequence[str]], Sequence[str]],
) -> Section:
    """It shows no text of the posts, and no word but the scorer's, each as `shown` gives it."""
    labels, exhibits = emotions.labels, []
    for own in emotions.checked_apart:
        name, totals = "emotions" if own is labels else "polarities", own.shares()
        caption = f"Each {own.kind}'s share of all posts, with 95% intervals. {basis_note(totals)}"
        exhibits.append(Exhibit(name, total_bars(totals, looks(own.names)), totals, caption))
        if periods is not None:
            kinds, drawn = ((own, emotions.polarities), EMOTIONS) if own is labels else ((own,), own.names)
            table = pd.concat(Held(kind, periods).shares() for kind in kinds)
            caption = (
                f"Each {own.kind}'s share of each period's posts, with 95% intervals. Each panel has its own scale. "
                f"{basis_note(table[table['category'].isin(drawn)])} {pooled_note(table)}"
            )
            exhibits.append(Exhibit(f"{own.kind}_trends", share_panels(table, looks(drawn)), table, caption))
    by_topic = labels.shares(topics)
    shares = by_topic["share"].to_numpy().reshape(-1, len(labels.names))
    words = emotions.words(6 if emotions.is_scored else 0)
    distinct = words["word"].unique().tolist()
    words["word"] = words["word"].map(dict(zip(distinct, shown(distinct), strict=True)))
    facts = {
        "colors": {name: COLORS[name] for name in labels.names},
        "by_topic": dict(zip(topics.names, shares.tolist(), strict=True)),
        "by_topic_note": basis_note(by_topic),
        "words": {name: list(rows.itertuples()) for name, rows in words.groupby("emotion", sort=False)},
    }
    methods = [
        scorer_methods(emotions.lexicon, _described(emotions.lexicon, is_masked)),
        f"Text passed on in a repost was {'read too' if emotions.reposted_text else 'not read'}.",
    ]
    if muted := emotions.lexicon.muted:
        methods.append(f"These words were muted: {', '.join(shown(muted))}.")
    methods = [*(methods if emotions.is_scored else ()), *_other_methods(emotions)]
    return Section("emotions", "Emotions", exhibits, "features/emotions/section.html", facts, methods)


def _other_methods(emotions: Emotions) -> Iterator[str]:
    if emotions.from_column:
        kind = "polarity" if emotions.column_is_coarse else "emotion"
        yield f"Each post's {kind} was taken from a column that the analyst supplied."
    for count, what in (emotions.silent_posts, "no words of their own"), (emotions.unlabelled_posts, "no label there"):
        if count:
            yield f"Posts with {what} ({count:,}) are in no share of emotions."
    for labels in emotions.checked_apart:
        yield from checks_methods(labels)


def _described(lexicon: Lexicon, is_masked: bool) -> str:
    if lexicon.name != BUILT_IN:
        # It is named after its file, which may name its owner.
        return "the lexicon that the analyst supplied" if is_masked else f"the lexicon {lexicon.name}"
    unmuted, built_in = lexicon.muting(lexicon.muted, False), built_in_lexicon().muting(lexicon.muted, False)
    edited = "" if set(unmuted.entries) == set(built_in.entries) else ", as edited by the analyst"
    return f"topiclab's built-in, model-labelled lexicon{edited}"
