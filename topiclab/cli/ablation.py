"""topiclab ablation"""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from topiclab.cli._options import (
    files_argument,
    flags_for,
    out_option,
    progress_bar,
    read_posts,
    scheduler_option,
    take_flags,
)
from topiclab.executor import on_cluster
from topiclab.export.tables import write_csv
from topiclab.features.experiments.ablation import ablate
from topiclab.features.experiments.runner import Posts
from topiclab.models.clustering.bertopic_teen import MODULES, BertopicTeen
from topiclab.reading import ReadOptions
from topiclab.scores.scoring import Scoring, known_categories
from topiclab.store.files import write_json
from topiclab.store.output import check_output_folder, output_folder
from topiclab.store.workspace import Workspace
from topiclab.text import Preparation, prepare


@click.command()
@files_argument
@out_option("The folder to write ablation.csv to.")
@flags_for(ReadOptions, Preparation, Scoring, BertopicTeen, without=(*MODULES, "perplexity"))
@scheduler_option
def command(files: tuple[Path, ...], out: Path, scheduler: str | None, **flags: Any) -> None:
    """Score bertopic-teen on the posts in FILES with each combination of PDR, DDEO and PRM."""
    reading, preparation = ReadOptions.take_from(flags), Preparation(**take_flags(Preparation, flags))
    scoring, model = Scoring(**take_flags(Scoring, flags)), BertopicTeen(**take_flags(BertopicTeen, flags))
    check_output_folder(out)
    dataset = read_posts(files, reading)
    known_categories(dataset, scoring.label_column)
    with on_cluster(scheduler), progress_bar() as progress:
        corpus = prepare(dataset, preparation, progress.part(0, 0.02), Workspace.open().cache)
        table = ablate(
            "bertopic-teen", model.as_dict(), Posts(corpus, dataset, preparation, scoring), progress.part(0.02, 1)
        )
    with output_folder(out) as staging:
        write_csv(table, staging / "ablation.csv")
        shared = {name: value for name, value in model.as_dict().items() if name not in MODULES}
        write_json(staging / "settings.json", {"settings": shared, "preparation": preparation.as_dict()})
    click.echo(table.to_string(index=False, float_format="{:.3f}".format, na_rep=""))
    click.echo(f"Wrote {out / 'ablation.csv'}", err=True)
