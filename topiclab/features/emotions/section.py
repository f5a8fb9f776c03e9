"""The report's section on emotions."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from topiclab.charts.section import Exhibit, Section
from topiclab.charts.shares import share_panels, total_bars
from topiclab.features.emotions.charts import COLORS, looks
from topiclab.features.emotions.result import Emotions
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
    """It shows no text of the posts, and no word but the lexicon's, each as `shown` gives it."""
    labels, totals = emotions.labels, emotions.labels.shares()
    caption = "Each emotion's share of all posts, with 95% intervals."
    exhibits = [Exhibit("emotions", total_bars(totals, looks(labels.names)), totals, caption)]
    if periods is not None:
        table = emotions.shares_by(periods)
        caption = "Each emotion's share of each period's posts, with 95% intervals. Each panel has its own scale."
        exhibits.append(Exhibit("emotion_trends", share_panels(table, looks(EMOTIONS)), table, caption))
    by_topic = labels.shares(topics)["share"].to_numpy().reshape(-1, len(labels.names))
    words = emotions.words(6)
    distinct = words["word"].unique().tolist()
    words["word"] = words["word"].map(dict(zip(distinct, shown(distinct), strict=True)))
    facts = {
        "colors": {name: COLORS[name] for name in labels.names},
        "by_topic": dict(zip(topics.names, by_topic.tolist(), strict=True)),
        "words": {name: list(rows.itertuples()) for name, rows in words.groupby("emotion", sort=False)},
    }
    methods = [
        "Each post was given the one of seven emotions (the classes of Xu et al., 2008) whose words have the greatest "
        f"summed intensity in {_described(emotions.lexicon, is_masked)}, allowing for negation and degree words, or "
        f"none. Text passed on in a repost was {'read too' if emotions.reposted_text else 'not read'}."
    ]
    if muted := emotions.lexicon.muted:
        methods.append(f"These words of the lexicon were muted: {', '.join(shown(muted))}.")
    return Section("emotions", "Emotions", exhibits, "features/emotions/section.html", facts, methods)


def _described(lexicon: Lexicon, is_masked: bool) -> str:
    if lexicon.name != BUILT_IN:
        # It is named after its file, which may name its owner.
        return "the lexicon that the analyst supplied" if is_masked else f"the lexicon {lexicon.name}"
    is_edited = set(lexicon.muting(lexicon.muted, False).entries) != set(built_in_lexicon().entries)
    return "topiclab's built-in lexicon, as edited by the analyst" if is_edited else "topiclab's built-in lexicon"
