"""topiclab emotions"""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import click

from topiclab.cli import _checks
from topiclab.cli import _options as options
from topiclab.errors import InputError
from topiclab.export.tables import write_folder
from topiclab.features.emotions.lexicon_files import read_lexicon
from topiclab.features.emotions.result import Emotions
from topiclab.features.emotions.scoring import is_known
from topiclab.settings import Settings, param
from topiclab.text import Preparation
from topiclab.text.lexicon import Lexicon, built_in_lexicon, with_built_in
from topiclab.text.subset import Subset
from topiclab.typed import unquoted
from topiclab.workflow.coding import EMOTION_SCHEME, column_checks
from topiclab.workflow.emotions import find_emotions


@dataclass(frozen=True, kw_only=True)
class EmotionFlags(Settings):
    scorer: Literal["learned", "lexicon"] | None = param(
        None,
        "Scorer",
        help="learned: weights learned from model-labelled posts, which is the default. lexicon: the sum of the "
        "lexicon's intensities, which --lexicon implies.",
    )
    lexicon: str | None = param(
        None,
        "Lexicon",
        help="A file to use instead of the built-in lexicon: DUTIR's workbook, or a table of word and emotion.",
        source="file",
    )
    with_built_in: bool = param(
        False, "With the built-in lexicon", help="Use the built-in entries for the words that --lexicon lacks."
    )
    mute: tuple[str, ...] = param((), "Muted words", help="Words that are not to count.")
    reposted_text: bool | None = param(
        None, "Read reposted text", help="Also read what a post passes on after //@ or RT @, not only its own comment."
    )


@click.command()
@options.posts
@options.out("The folder to write posts.csv, periods.csv and the other tables to.")
@options.period
@options.subset
@options.settings(without=["codes"], columns=_checks.Columns(), chosen=EmotionFlags())
def command(
    read: options.Reader,
    out: Path,
    period: str,
    columns: _checks.Columns,
    preparation: Preparation,
    chosen: EmotionFlags,
) -> None:
    """Give each post in FILES one of seven emotions, or none, and count them by period."""
    lexicon = with_flags(given_lexicon(chosen) or built_in_lexicon(), chosen)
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


def given_lexicon(chosen: EmotionFlags) -> Lexicon | None:
    if chosen.lexicon is None:
        return None
    own, notes = read_lexicon(Path(chosen.lexicon))
    for note in notes:
        click.echo(note, err=True)
    return with_built_in(own) if chosen.with_built_in else own


def with_flags(lexicon: Lexicon, chosen: EmotionFlags) -> Lexicon:
    lexicon, muted = lexicon.read_by(chosen.scorer), list(map(unquoted, chosen.mute))
    for word in muted:
        if not is_known(word, lexicon):  # A slip would leave the real word counted.
            raise InputError(f"'{word}' cannot be muted: the scorer does not know it. Spell it as words.csv does.")
    return lexicon.muting(muted) if muted else lexicon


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
