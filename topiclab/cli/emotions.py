"""topiclab emotions"""

from __future__ import annotations

from contextlib import nullcontext
from pathlib import Path

import click

from topiclab.cli import _checks
from topiclab.cli import _options as options
from topiclab.executor import on_cluster
from topiclab.export.tables import write_folder
from topiclab.features.emotions.result import Emotions
from topiclab.reading.disk import using_disk
from topiclab.text import Preparation
from topiclab.text.lexicon import built_in_lexicon
from topiclab.text.subset import Subset
from topiclab.workflow.coding import EMOTION_SCHEME, column_checks
from topiclab.workflow.emotions import find_emotions, with_checks
from topiclab.workflow.emotions_in_parts import emotions_in_parts
from topiclab.workflow.parts import fits_in_memory
from topiclab.workflow.seen import Columns, EmotionFlags, given_lexicon, with_flags


@click.command()
@options.posts
@options.out("The folder to write posts.csv, periods.csv and the other tables to.")
@options.period
@options.scheduler
@options.subset
@options.settings(without=["codes"], columns=Columns(), chosen=EmotionFlags())
def command(
    read: options.Reader,
    out: Path,
    period: str,
    scheduler: str | None,
    columns: Columns,
    preparation: Preparation,
    chosen: EmotionFlags,
) -> None:
    """Give each post in FILES one of seven emotions, or none, and count them by period."""
    lexicon = with_flags(given_lexicon(chosen, options.tell) or built_in_lexicon(), chosen)
    reposted_text, from_column = bool(chosen.reposted_text), columns.from_column
    # Learning from checks reads all posts at once, so the usual limits hold.
    with nullcontext() if columns.checked else using_disk(out), on_cluster(scheduler):
        subset = Subset.chosen(dataset := read(), preparation)
        checks = column_checks(dataset, columns.checked, EMOTION_SCHEME, columns.shuffled) if columns.checked else None
        is_large = not (checks or fits_in_memory(dataset))
        with options.progress_bar(is_long=is_large) as progress:
            scoring = progress.part(0, 0.3 if checks else 0.59 if is_large else 1)
            if is_large or scheduler:
                emotions = emotions_in_parts(subset, lexicon, reposted_text, scoring, is_large=is_large)
            else:
                emotions = find_emotions(subset, lexicon, reposted_text=reposted_text, progress=scoring)
            if checks or from_column:
                emotions = with_checks(emotions, checks, from_column, progress.part(0.3, 1))
            progress(0.6 if is_large else 1, "Counting and writing")
            write_folder(emotions.files(period, in_parts=True), out)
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
