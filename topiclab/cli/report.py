"""topiclab report"""

from __future__ import annotations

from pathlib import Path

import click

from topiclab.cli import _options as options
from topiclab.cli.emotions import EmotionFlags, chosen_lexicon
from topiclab.export.sharing import Sharing
from topiclab.store.output import write_output_file
from topiclab.store.workspace import Workspace
from topiclab.workflow.edits import open_run
from topiclab.workflow.report import REPORT_SHARING, check_report_file, make_report


@click.command()
@click.argument("run", type=options.PATH)
@options.out("The HTML file to write.", check_report_file)
@click.option(
    "--period", help="day, week, month, quarter, year or a length such as '10 days'. By default, by the span."
)
@click.option("--title", help="The report's heading.")
@options.settings(sharing=REPORT_SHARING, emotions=EmotionFlags())
def command(
    run: Path, out: Path, period: str | None, title: str | None, sharing: Sharing, emotions: EmotionFlags
) -> None:
    """Write the run in the folder RUN as one HTML file that needs no network. Handles are masked by default."""
    report = make_report(
        open_run(run),
        sharing,
        title=title,
        period=period,
        lexicon=chosen_lexicon(emotions),
        reposted_text=emotions.reposted_text,
        workspace=Workspace.open(),
    )
    write_output_file(report, out, check_report_file)
    handles = "masked (--no-mask-handles shows them)" if sharing.mask_handles else "shown"
    posts = "quoted (--no-text leaves them out)" if sharing.text else "not quoted"
    click.echo(f"Wrote {out}. Handles are {handles}, and typical posts are {posts}.", err=True)
