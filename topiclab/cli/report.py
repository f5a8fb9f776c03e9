"""topiclab report"""

from __future__ import annotations

from pathlib import Path

import click

from topiclab.cli import _options as options
from topiclab.cli import _seen
from topiclab.export.sharing import Sharing
from topiclab.features.effects.question import Question
from topiclab.language.translate import ENGLISH, LANGUAGES
from topiclab.store.output import write_output_file
from topiclab.store.workspace import Workspace
from topiclab.workflow.report import REPORT_SHARING, check_report_file, make_report
from topiclab.workflow.seen import Columns, EmotionFlags


@click.command()
@click.argument("run", type=options.PATH)
@options.out("The HTML file to write, or a Word file if it ends in .docx.", check_report_file)
@_seen.period
@click.option("--title", help="The report's heading.")
@click.option("--language", type=click.Choice(list(LANGUAGES)), default=ENGLISH, help="zh for a report in Chinese.")
@options.settings(without=["imported_lexicon"], sharing=REPORT_SHARING, emotions=EmotionFlags(), columns=Columns())
@options.settings(without=["reference"], asked=Question())
def command(
    run: Path,
    out: Path,
    period: str | None,
    title: str | None,
    language: str,
    sharing: Sharing,
    emotions: EmotionFlags,
    columns: Columns,
    asked: Question,
) -> None:
    """Write RUN, a folder or a bundle, as one HTML or Word file. Handles are masked by default."""
    workspace = Workspace.open()
    shown, seen, lexicon = _seen.seen_at(run, workspace, emotions, columns, period)
    report = make_report(
        shown,
        sharing,
        title=title or None,
        seen=seen,
        language=language,
        for_word=out.suffix.lower() == ".docx",
        lexicon=lexicon,
        reposted_text=seen.reposted_text,
        workspace=workspace,
        coding=seen.coding,
        questions=asked.singly() or None,
    )
    _seen.tell_what_stays(shown, sharing)
    write_output_file(report, out, check_report_file)
    handles = "masked (--no-mask-handles shows them)" if sharing.mask_handles else "shown"
    posts = "quoted (--no-text leaves them out)" if sharing.text else "not quoted"
    click.echo(f"Wrote {out}. Handles are {handles}, and posts are {posts}.", err=True)
