"""topiclab code"""

from __future__ import annotations

from pathlib import Path

import click

from topiclab.cli import _checks
from topiclab.cli import _options as options
from topiclab.export.tables import write_folder
from topiclab.text import Preparation
from topiclab.text.subset import Subset
from topiclab.workflow.coding import code_posts, column_checks
from topiclab.workflow.seen import Columns


@click.command()
@options.posts
@options.out("The folder to write posts.csv, totals.csv and shares.csv to.")
@click.option(
    "--checked",
    required=True,
    metavar="COLUMN",
    help="The column that holds your categories for a random sample of the posts, and is empty elsewhere.",
)
@options.flags_for(Columns, without=["from_column", "checked", "codes"])
@options.period
@options.subset
def command(
    read: options.Reader, out: Path, checked: str, shuffled: bool | None, period: str, preparation: Preparation
) -> None:
    """Give each post in FILES one of your own categories, learned from a few hundred that people checked."""
    subset = Subset.chosen(read(), preparation)
    checks = column_checks(subset.dataset, checked, is_shuffled=bool(shuffled))
    with options.progress_bar() as progress:
        coded = code_posts(subset, checks, progress)
    write_folder(coded.files(period), out)
    for line in _checks.share_lines(coded.totals()):
        click.echo(line)
    for note in (*_checks.notes_on(coded.labels), *_checks.notes_on_subset(subset)):
        click.echo(note, err=True)
    click.echo(f"Wrote the codes of {len(subset):,} posts to {out}", err=True)
