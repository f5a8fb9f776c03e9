"""topiclab study"""

from __future__ import annotations

import dataclasses
from pathlib import Path
from typing import Any

import click

from topiclab.cli import _models as models
from topiclab.cli import _options as options
from topiclab.cli._seen import tell_what_stays
from topiclab.store.workspace import Workspace
from topiclab.workflow.study import NEVER_MASKED, all_files, carry_out, write_files
from topiclab.workflow.study_file import read_study


@click.command()
@click.argument("file", type=options.PATH)
@options.out("The folder to write the tables, figures and report to.")
@click.option("--saved-fit", is_flag=True, help="Fit nothing, and take the topics that the study's bundle holds.")
@click.option("--no-edits", is_flag=True, help="Leave out the study's edits, to see the topics as they are fitted.")
@models.sources
def command(file: Path, out: Path, saved_fit: bool, no_edits: bool, **sources: Any) -> None:
    """Carry out the study in FILE, a study.toml: read, prepare, fit, edit, and write every table and figure."""
    study, workspace = read_study(file), Workspace.open()
    study = dataclasses.replace(study, edits=()) if no_edits else study
    with options.progress_bar() as progress:
        fitting = progress.part(0, 0.5)
        seen = carry_out(study, file.parent, workspace, options.tell, sources, fitting, saved_fit=saved_fit)
        write_files(all_files(study, seen, workspace, progress.part(0.5, 1)), out)
    click.echo("\n".join(seen.run.topic_names))
    tell_what_stays(seen.run, study.sharing)
    options.tell(f"Wrote the study to {out}. {NEVER_MASKED}")
