"""The run that `report` and `bundle` work on, with the surroundings that it has and that the flags change."""

from __future__ import annotations

import dataclasses
from pathlib import Path
from typing import NamedTuple

import click

from topiclab.cli._checks import Columns
from topiclab.cli.emotions import EmotionFlags, given_lexicon, with_flags
from topiclab.dataset import Dataset
from topiclab.export.sharing import Sharing, names_with_accounts
from topiclab.export.surroundings import PERIODS, Coding, Surroundings, UsedLexicon
from topiclab.features.emotions.saved_lexicons import unedited_lexicons
from topiclab.periods import PERIODS as NAMED_PERIODS
from topiclab.run import Run
from topiclab.store.workspace import Workspace
from topiclab.text.lexicon import Lexicon, built_in_lexicon
from topiclab.text.subset import Subset
from topiclab.workflow.bundle import open_as_seen
from topiclab.workflow.coding import EMOTION_SCHEME, column_checks
from topiclab.workflow.emotions import emotion_answers
from topiclab.workflow.surroundings import coding_of, missing_lexicon

period = click.option(
    "--period", help="hour, day, week, month, quarter, year or a length such as '10 days'. By default, by the span."
)


class Seen(NamedTuple):
    run: Run
    surroundings: Surroundings
    lexicon: Lexicon


def seen_with(path: Path, workspace: Workspace, flags: EmotionFlags, columns: Columns, period: str | None) -> Seen:
    run, seen = open_as_seen(path, workspace)
    seen = dataclasses.replace(seen, coding=_with_columns(coding_of(run, workspace), run.dataset, columns))
    used = seen.lexicon
    unedited = given_lexicon(flags) or used.found_among(unedited_lexicons(workspace))
    if unedited is None:
        click.echo(missing_lexicon(used), err=True)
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


def tell_what_stays(run: Run, sharing: Sharing) -> None:
    """What masking decided, where the user may know better."""
    if sharing.masks_groups(run.dataset) and sharing.mask_groups is None:
        click.echo("The groups may be people, so they are numbered (--no-mask-groups keeps their names).", err=True)
    if not sharing.mask_own_names and (names := names_with_accounts(run, sharing)):
        click.echo(f"These names of yours also name an account (--mask-own-names): {'; '.join(names)}.", err=True)
