"""topiclab windows"""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from topiclab.cli._options import files_argument, flags_for, out_option, progress_bar, read_posts, take_flags
from topiclab.export.tables import write_csv
from topiclab.models.online.model import OnlineLDA
from topiclab.reading import ReadOptions
from topiclab.store.output import check_output_folder, output_folder
from topiclab.store.workspace import Workspace
from topiclab.text import Preparation, prepare
from topiclab.workflow.online import perplexity_by_window


@click.command()
@files_argument
@out_option("The folder to write perplexity.csv to.")
@flags_for(ReadOptions, Preparation, OnlineLDA, without=["carry", "new_below"])
def command(files: tuple[Path, ...], out: Path, **flags: Any) -> None:
    """Score olda, online-lda and psolda window by window on the dated posts in FILES."""
    preparation, model = Preparation(**take_flags(Preparation, flags)), OnlineLDA(**take_flags(OnlineLDA, flags))
    check_output_folder(out)
    dataset = read_posts(files, flags)
    with progress_bar() as progress:
        corpus = prepare(dataset, preparation, progress.part(0, 0.1), Workspace.open().cache)
        table = perplexity_by_window(corpus, model.as_dict(), progress.part(0.1, 1))
    with output_folder(out) as staging:
        write_csv(table, staging / "perplexity.csv")
    wide = table.pivot(index=["window", "start", "end"], columns="model", values="perplexity")
    click.echo(wide.reset_index().to_string(index=False, float_format="{:.1f}".format))
    click.echo(f"Wrote the held-out perplexity of {len(wide):,} windows to {out}", err=True)
