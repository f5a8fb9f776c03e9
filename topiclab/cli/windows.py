"""topiclab windows"""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from topiclab.cli import _models as models
from topiclab.cli import _options as options
from topiclab.export.tables import write_csv
from topiclab.models.online.model import OnlineLDA
from topiclab.store.output import output_folder
from topiclab.store.workspace import Workspace
from topiclab.text import Preparation, prepare
from topiclab.text.word_rules import keeping
from topiclab.workflow.online import perplexity_by_window


@click.command()
@options.posts
@options.out("The folder to write perplexity.csv to.")
@options.settings(("carry", "new_below"), preparation=Preparation(), model=OnlineLDA())
@models.lexicon_flags
def command(read: options.Reader, out: Path, preparation: Preparation, model: OnlineLDA, **flags: Any) -> None:
    """Score olda, online-lda and psolda window by window on the dated posts in FILES."""
    model = model.changed(models.take_lexicon(flags))
    dataset, preparation = read(), keeping(preparation, model.wanted_words())
    with options.progress_bar() as progress:
        corpus = prepare(dataset, preparation, progress.part(0, 0.1), Workspace.open().cache)
        table = perplexity_by_window(corpus, model.as_dict(), progress.part(0.1, 1))
    with output_folder(out) as staging:
        write_csv(table, staging / "perplexity.csv")
    wide = table.pivot(index=["window", "start", "end"], columns="model", values="perplexity")
    click.echo(wide.reset_index().to_string(index=False, float_format="{:.1f}".format))
    click.echo(f"Wrote the held-out perplexity of {len(wide):,} windows to {out}", err=True)
