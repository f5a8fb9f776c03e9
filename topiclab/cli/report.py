"""topiclab report"""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from topiclab.cli._options import flags_for, out_option, run_argument, take_flags
from topiclab.cli.emotions import EmotionFlags, chosen_lexicon
from topiclab.export.sharing import Sharing
from topiclab.store.workspace import Workspace
from topiclab.workflow.edits import open_run
from topiclab.workflow.report import REPORT_SHARING, check_report_file, make_report, write_report


@click.command()
@run_argument
@out_option("The HTML file to write.")
@click.option(
    "--period", help="day, week, month, quarter, year or a length such as '10 days'. By default, by the span."
)
@click.option("--title", help="The report's heading.")
@flags_for(Sharing, EmotionFlags, without=["period"])
def command(run: Path, out: Path, period: str | None, title: str | None, **flags: Any) -> None:
    """Write the run in the folder RUN as one HTML file that needs no network. Handles are masked by default."""
    sharing = REPORT_SHARING.changed(take_flags(Sharing, flags))
    emotions = EmotionFlags(**take_flags(EmotionFlags, flags))
    check_report_file(out)
    report = make_report(
        open_run(run),
        sharing,
        title=title,
        period=period,
        lexicon=chosen_lexicon(emotions),
        reposted_text=emotions.reposted_text,
        workspace=Workspace.open(),
    )
    write_report(report, out)
    handles = "masked (--no-mask-handles shows them)" if sharing.mask_handles else "shown"
    posts = "quoted (--no-text leaves them out)" if sharing.text else "not quoted"
    click.echo(f"Wrote {out}. Handles are {handles}, and typical posts are {posts}.", err=True)
