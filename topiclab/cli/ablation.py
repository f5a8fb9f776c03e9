"""topiclab ablation"""

from __future__ import annotations

from pathlib import Path

import click

from topiclab.cli import _options as options
from topiclab.executor import on_cluster
from topiclab.export.tables import write_folder
from topiclab.features.experiments.ablation import ablate
from topiclab.features.experiments.runner import Posts
from topiclab.models.clustering.bertopic_teen import MODULES, BertopicTeen
from topiclab.scores.scoring import Scoring, known_categories
from topiclab.store.workspace import Workspace
from topiclab.text import Preparation, prepare


@click.command()
@options.posts
@options.out("The folder to write ablation.csv to.")
@options.settings((*MODULES, "perplexity"), preparation=Preparation(), scoring=Scoring(), model=BertopicTeen())
@options.scheduler
def command(
    read: options.Reader,
    out: Path,
    scheduler: str | None,
    preparation: Preparation,
    scoring: Scoring,
    model: BertopicTeen,
) -> None:
    """Score bertopic-teen on the posts in FILES with each combination of PDR, DDEO and PRM."""
    dataset, shared = read(), {name: value for name, value in model.as_dict().items() if name not in MODULES}
    known_categories(dataset, scoring.label_column)
    with on_cluster(scheduler), options.progress_bar() as progress:
        corpus = prepare(dataset, preparation, progress.part(0, 0.02), Workspace.open().cache)
        table = ablate("bertopic-teen", shared, Posts(corpus, dataset, preparation, scoring), progress.part(0.02, 1))
    write_folder(
        {"ablation.csv": table, "settings.json": {"settings": shared, "preparation": preparation.as_dict()}}, out
    )
    click.echo(table.to_string(index=False, float_format="{:.3f}".format, na_rep=""))
    click.echo(f"Wrote {out / 'ablation.csv'}", err=True)
