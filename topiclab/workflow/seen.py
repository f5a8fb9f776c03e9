"""What flags, or a study file, can change in the surroundings of a run."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from topiclab.dataset import Dataset
from topiclab.errors import InputError
from topiclab.export.surroundings import PERIODS, Coding, Surroundings, UsedLexicon
from topiclab.features.emotions.lexicon_files import read_lexicon
from topiclab.features.emotions.saved_lexicons import unedited_lexicons
from topiclab.features.emotions.scoring import is_known
from topiclab.periods import PERIODS as NAMED_PERIODS
from topiclab.run import Run
from topiclab.settings import Settings, param
from topiclab.store.workspace import Workspace
from topiclab.text.lexicon import Lexicon, built_in_lexicon, with_built_in
from topiclab.text.subset import Subset
from topiclab.typed import unquoted
from topiclab.workflow.coding import EMOTION_SCHEME, column_checks
from topiclab.workflow.emotions import emotion_answers
from topiclab.workflow.surroundings import missing_lexicon

Tell = Callable[[str], None]
"""Passes a note on to the user."""


@dataclass(frozen=True, kw_only=True)
class EmotionFlags(Settings):
    scorer: Literal["learned", "lexicon"] | None = param(
        None,
        "Scorer",
        help="learned: weights learned from model-labelled posts, which is the default. lexicon: the sum of the "
        "lexicon's intensities, which a lexicon of your own implies.",
    )
    lexicon: str | None = param(
        None,
        "Lexicon",
        help="A file to use instead of the built-in lexicon: DUTIR's workbook, or a table of word and emotion.",
        source="file",
    )
    with_built_in: bool = param(
        False, "With the built-in lexicon", help="Use the built-in entries for the words that your lexicon lacks."
    )
    mute: tuple[str, ...] = param((), "Muted words", help="Words that are not to count.")
    reposted_text: bool | None = param(
        None, "Read reposted text", help="Also read what a post passes on after //@ or RT @, not only its own comment."
    )


@dataclass(frozen=True, kw_only=True)
class Columns(Settings):
    from_column: str | None = param(None, "Labels from", help="Take each post's emotion or polarity from this column.")
    checked: str | None = param(
        None,
        "Checked",
        help="The column of people's emotions or polarities for a random sample. They correct the shares.",
    )
    codes: tuple[str, ...] = param(
        (),
        "Codes",
        entry=None,
        help="Columns that hold your own categories for a random sample, as for `topiclab code`.",
    )
    shuffled: bool = param(
        False, "Shuffled", help="The file's rows are in random order, so its first rows are a random sample too."
    )


def given_lexicon(chosen: EmotionFlags, tell: Tell) -> Lexicon | None:
    if chosen.lexicon is None:
        return None
    own, notes = read_lexicon(Path(chosen.lexicon))
    for note in notes:
        tell(note)
    return with_built_in(own) if chosen.with_built_in else own


def with_flags(lexicon: Lexicon, chosen: EmotionFlags) -> Lexicon:
    lexicon, muted = lexicon.read_by(chosen.scorer), list(map(unquoted, chosen.mute))
    for word in muted:
        if not is_known(word, lexicon):  # A slip would leave the real word counted.
            raise InputError(
                "'{word}' cannot be muted: the scorer does not know it. Spell it as words.csv does."
            ).format(word=word)
    return lexicon.muting(muted) if muted else lexicon


class Seen(NamedTuple):
    run: Run
    surroundings: Surroundings
    lexicon: Lexicon


def seen_with(
    run: Run,
    seen: Surroundings,
    workspace: Workspace,
    flags: EmotionFlags,
    columns: Columns,
    period: str | None,
    tell: Tell,
) -> Seen:
    """Of `workspace`, only a lexicon that `seen` names is used."""
    seen = dataclasses.replace(seen, coding=_with_columns(seen.coding, run.dataset, columns))
    used = seen.lexicon
    unedited = given_lexicon(flags, tell) or used.found_among(unedited_lexicons(workspace))
    if unedited is None:
        tell(missing_lexicon(used))
        unedited = built_in_lexicon()
    is_another = flags.lexicon and not used.fits(unedited)
    lexicon = with_flags(unedited if is_another else unedited.with_edits(used.edits), flags)
    if flags.lexicon or flags.mute or flags.scorer:
        seen = dataclasses.replace(seen, lexicon=UsedLexicon.of(unedited, lexicon))
    if flags.reposted_text is not None:
        seen = dataclasses.replace(seen, reposted_text=flags.reposted_text)
    if period and (subset := Subset.of(run)).is_dated:
        subset.periods(period)  # Refuses a bad one.
        chosen = dict.fromkeys(PERIODS, period if period in NAMED_PERIODS else "custom")
        seen = dataclasses.replace(seen, choices=seen.choices | chosen | {f"{key}.custom": period for key in PERIODS})
    return Seen(run, seen, lexicon)


def _with_columns(coding: Coding, posts: Dataset, columns: Columns) -> Coding:
    checks = {own.scheme.id: own for own in coding.checks}
    if columns.checked:
        answers = emotion_answers(posts, columns.checked, columns.shuffled)
        checks[EMOTION_SCHEME.id] = coding.checks_in(EMOTION_SCHEME).with_answers(answers)
    for column in columns.codes:
        read = column_checks(posts, column, is_shuffled=columns.shuffled)
        checks = {
            item: own
            for item, own in checks.items()
            if item == EMOTION_SCHEME.id or own.scheme.name != read.scheme.name
        }
        checks[read.scheme.id] = read
    if columns.from_column:
        return Coding([*checks.values()], emotion_answers(posts, columns.from_column).name)
    return Coding([*checks.values()], coding.from_column)
