"""The run that `report` and `bundle` work on, with the surroundings that it has and that the flags change."""

from __future__ import annotations

import dataclasses
from pathlib import Path

import click

from topiclab.cli._options import tell
from topiclab.export.sharing import Sharing, names_with_accounts
from topiclab.run import Run
from topiclab.store.workspace import Workspace
from topiclab.workflow.bundle import open_as_seen
from topiclab.workflow.seen import Columns, EmotionFlags, Seen, seen_with
from topiclab.workflow.surroundings import coding_of

period = click.option(
    "--period", help="hour, day, week, month, quarter, year or a length such as '10 days'. By default, by the span."
)


def seen_at(path: Path, workspace: Workspace, flags: EmotionFlags, columns: Columns, period: str | None) -> Seen:
    run, seen = open_as_seen(path, workspace)
    for note in run.dataset.sample_notes:
        tell(note)
    seen = dataclasses.replace(seen, coding=coding_of(run, workspace))
    return seen_with(run, seen, workspace, flags, columns, period, tell)


def tell_what_stays(run: Run, sharing: Sharing) -> None:
    """What masking decided, where the user may know better."""
    if sharing.masks_groups(run.dataset) and sharing.mask_groups is None:
        click.echo("The groups may be people, so they are numbered (--no-mask-groups keeps their names).", err=True)
    if not sharing.mask_own_names and (names := names_with_accounts(run, sharing)):
        click.echo(f"These names of yours also name an account (--mask-own-names): {'; '.join(names)}.", err=True)
