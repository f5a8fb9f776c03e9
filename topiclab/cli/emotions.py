"""topiclab emotions"""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import click
import numpy as np

from topiclab.cli import _options as options
from topiclab.errors import InputError
from topiclab.export.tables import write_folder
from topiclab.features.emotions.lexicon_files import read_lexicon
from topiclab.features.emotions.result import Emotions
from topiclab.periods import split_periods
from topiclab.settings import Settings, param
from topiclab.text import Preparation
from topiclab.text.lexicon import Lexicon, built_in_lexicon, with_built_in
from topiclab.text.reasons import account, tally
from topiclab.text.subset import Subset
from topiclab.typed import unquoted
from topiclab.workflow.emotions import find_emotions


@dataclass(frozen=True, kw_only=True)
class EmotionFlags(Settings):
    lexicon: str | None = param(
        None,
        "Lexicon",
        help="A file to use instead of the built-in lexicon: DUTIR's workbook, or a table of word and emotion.",
        source="file",
    )
    with_built_in: bool = param(
        False, "With the built-in lexicon", help="Use the built-in entries for the words that --lexicon lacks."
    )
    mute: tuple[str, ...] = param((), "Muted words", help="Words of the lexicon that are not to count.")
    reposted_text: bool | None = param(
        None, "Read reposted text", help="Also read what a post passes on after //@ or RT @, not only its own comment."
    )


@click.command()
@options.posts
@options.out("The folder to write posts.csv, periods.csv and the other tables to.")
@click.option(
    "--period",
    default="month",
    help="day, week, month (the default), two-months, quarter, year, a length such as '10 days', or the days on which "
    "new periods begin.",
)
@options.subset
@options.settings(chosen=EmotionFlags())
def command(read: options.Reader, out: Path, period: str, preparation: Preparation, chosen: EmotionFlags) -> None:
    """Give each post in FILES one of seven emotions, or none, and count them by period."""
    split_periods(np.zeros(1, "datetime64[s]"), period)  # Refuses a bad period before the work.
    lexicon = with_mutes(given_lexicon(chosen) or built_in_lexicon(), chosen)
    subset = Subset.chosen(read(), preparation)
    with options.progress_bar() as progress:
        emotions = find_emotions(subset, lexicon, reposted_text=bool(chosen.reposted_text), progress=progress)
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


def with_mutes(lexicon: Lexicon, chosen: EmotionFlags) -> Lexicon:
    known = {entry.word.casefold() for entry in lexicon.entries}
    muted = list(map(unquoted, chosen.mute))
    for word in muted:
        if word.casefold() not in known:  # A slip would leave the real word counted.
            raise InputError(f"'{word}' cannot be muted: the lexicon does not have it. Spell it as words.csv does.")
    return lexicon.muting(muted) if muted else lexicon


def _summarise(emotions: Emotions) -> None:
    words = emotions.words(limit=6)
    for row in emotions.totals().to_dict("records"):
        behind = ", ".join(words["word"][(words["emotion"] == row["category"]) & ~words["negated"]])
        click.echo(f"{row['category']:9}{row['count']:9,} {row['share']:6.1%}  {behind}".rstrip())
    notes = [
        f"'{row.word}' alone gives {row.share:.0%} of {row.emotion}. If it only names your subject, --mute it."
        for row in emotions.deciding_words.itertuples()
    ]
    if left_out := emotions.subset.left_out:
        notes.append(f"Outside the subset, and in no file: {account(tally(left_out))}.")
    if emotions.silent_posts:
        notes.append(f"{emotions.silent_posts:,} posts have no words of their own (a bare repost or link): none.")
    if not emotions.subset.is_dated:
        notes.append("The posts have no dates, so periods.csv has one row, for all of them.")
    elif undated := emotions.subset.undated:
        notes.append(f"{undated:,} posts have no date. They are in the totals, and in no period.")
    for note in notes:
        click.echo(note, err=True)
