"""topiclab repeat"""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from topiclab.cli import _models as models
from topiclab.cli import _options as options
from topiclab.export.tables import write_run_folder
from topiclab.store.workspace import Workspace
from topiclab.workflow.bundle import read_bundle, with_sources
from topiclab.workflow.repeat import repeat_run


@click.command()
@click.argument("bundle", type=options.PATH)
@options.out("A folder for the new run, without the first one's edits.", required=False)
@models.sources
@models.lexicon_flags
def command(bundle: Path, out: Path | None, **sources: Any) -> None:
    """Fit the run in the zip file BUNDLE again, and say whether the labels are the same. Exits with 1 if not."""
    workspace, lexicon = Workspace.open(), models.take_lexicon(sources)
    run = with_sources(read_bundle(bundle, workspace), sources, usual_too=True)
    is_withheld = run.info.settings.get("lexicon_words", ()) is None
    supplied = {"lexicon_words": lexicon["lexicon_words"]} if lexicon and is_withheld else None
    with options.progress_bar() as progress:
        repeat = repeat_run(run, progress, workspace.cache, supplied)
    if out:
        write_run_folder(repeat.second, out)
    posts = len(run.dataset)
    if repeat.is_same:
        click.echo(f"The labels are the same for all {posts:,} posts.")
    else:
        topics = f"{repeat.first.info.topics:,} then, {repeat.second.info.topics:,} now"
        click.echo(
            f"The labels are not the same. With the topics ({topics}) paired as well as possible, {repeat.alike:,} "
            f"of the {posts:,} posts agree."
        )
        for name, (then, now) in repeat.other_versions.items():
            click.echo(f"The run was made with {name!r} {then!r}, and this is {now!r}.")
    if not run.info.is_whole:
        lack = "has its handles masked" if run.info.has_text else "has no text and no word order"
        click.echo(f"The bundle {lack}, so the fit was repeated from its prepared words, and the preparation was not.")
    if not repeat.is_same:
        raise click.exceptions.Exit(1)
