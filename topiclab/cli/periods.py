"""topiclab periods"""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click
import pandas as pd

from topiclab.cli import _models as models
from topiclab.cli import _options as options
from topiclab.errors import InputError
from topiclab.executor import on_cluster
from topiclab.export.tables import write_csv, write_run_folder
from topiclab.features.experiments import periods
from topiclab.features.experiments.grid import parse_topic_counts
from topiclab.features.topics.intertopic import intertopic_page
from topiclab.store.output import output_folder
from topiclab.store.workspace import Workspace
from topiclab.text import Preparation
from topiclab.text.subset import Subset
from topiclab.workflow.periods import fit_periods


@click.command()
@options.posts
@options.out("The folder to write a run and a map for each period to.")
@click.option("--period", default="month", help="month (the default), two-months, week, quarter, year, or '10 days'.")
@models.name
@options.scheduler
@click.option(
    "--topics",
    metavar="A,B",
    default=",".join(map(str, periods.TOPIC_COUNTS)),
    show_default=True,
    help="Each period gets the number with the least held-out perplexity. 10-50:10 is a range and its step. "
    "With 'auto', the model's own default.",
)
@options.settings(preparation=Preparation())
@models.flags(without=["topics"])
def command(
    read: options.Reader,
    out: Path,
    period: str,
    model: str,
    topics: str,
    scheduler: str | None,
    preparation: Preparation,
    **flags: Any,
) -> None:
    """Find the topics of each period of the posts in FILES on its own."""
    settings, counts = models.chosen([model], flags)[model], parse_topic_counts(topics)
    dataset, cache = read(), Workspace.open().cache

    summaries, choices = [], []
    with on_cluster(scheduler), output_folder(out) as staging, options.progress_bar() as progress:
        for fit in fit_periods(dataset, model, settings, preparation, period, counts, progress, cache):
            summary = fit.summary()
            if fit.run:
                write_run_folder(fit.run, staging / fit.folder_name)
                try:
                    page = intertopic_page(fit.run)
                    (staging / f"{fit.folder_name}.html").write_text(page, encoding="utf-8")
                except InputError as error:
                    summary["note"] = f"{summary['note']} {error}".strip()
            summaries.append(summary)
            choices += periods.choice_rows(fit)
        write_csv(periods.summary_table(summaries), staging / "periods.csv")
        write_csv(pd.DataFrame(choices, columns=["period", "topics", "perplexity"]), staging / "choices.csv")

    for row in summaries:
        click.echo(f"{row['period']} {row['posts']:9,} posts {row['topics'] or 0:4} topics  {row['note']}".rstrip())
    for note in Subset.chosen(dataset, preparation).notes_on_dates:
        click.echo(note, err=True)
    click.echo(f"Wrote {sum(bool(row['folder']) for row in summaries):,} runs to {out}", err=True)
