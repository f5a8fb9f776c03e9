"""topiclab emotions"""

from __future__ import annotations

from pathlib import Path

import click

from topiclab.cli import _checks
from topiclab.cli import _options as options
from topiclab.export.tables import write_folder
from topiclab.features.emotions.result import Emotions
from topiclab.text import Preparation
from topiclab.text.lexicon import built_in_lexicon
from topiclab.text.subset import Subset
from topiclab.workflow.coding import EMOTION_SCHEME, column_checks
from topiclab.workflow.emotions import find_emotions
from topiclab.workflow.seen import Columns, EmotionFlags, given_lexicon, with_flags


@click.command()
@options.posts
@options.out("The folder to write posts.csv, periods.csv and the other tables to.")
@options.period
@options.subset
@options.settings(without=["codes"], columns=Columns(), chosen=EmotionFlags())
def command(
    read: options.Reader,
    out: Path,
    period: str,
    columns: Columns,
    preparation: Preparation,
    chosen: EmotionFlags,
) -> None:
    """Give each post in FILES one of seven emotions, or none, and count them by period."""
    lexicon = with_flags(given_lexicon(chosen, options.tell) or built_in_lexicon(), chosen)
    subset = Subset.chosen(read(), preparation)
    checks = (
        column_checks(subset.dataset, columns.checked, EMOTION_SCHEME, columns.shuffled) if columns.checked else None
    )
    with options.progress_bar() as progress:
        emotions = find_emotions(
            subset,
            lexicon,
            reposted_text=bool(chosen.reposted_text),
            progress=progress,
            checks=checks,
            from_column=columns.from_column,
        )
    write_folder(emotions.files(period), out)
    _summarise(emotions)
    click.echo(f"Wrote the emotions of {len(subset):,} posts to {out}", err=True)


def _summarise(emotions: Emotions) -> None:
    words, totals = emotions.words(limit=6), emotions.totals()
    for category, line in zip(totals["category"], _checks.share_lines(totals), strict=True):
        behind = ", ".join(words["word"][(words["emotion"] == category) & ~words["negated"] & emotions.is_scored])
        click.echo(f"{line}  {behind}".rstrip())
    notes = [
        f"'{row.word}' alone gives {row.share:.0%} of {row.emotion}. If it only names your subject, --mute it."
        for row in emotions.deciding_words.itertuples()
    ]
    if count := emotions.silent_posts:
        notes.append(f"{count:,} posts have no words of their own (a bare repost or link), and are in no share.")
    if count := emotions.unlabelled_posts:
        notes.append(f"{count:,} posts have no label in '{emotions.from_column}', and are in no share.")
    notes += [note for labels in emotions.checked_apart for note in _checks.notes_on(labels)]
    for note in (*dict.fromkeys(notes), *_checks.notes_on_subset(emotions.subset)):
        click.echo(note, err=True)
