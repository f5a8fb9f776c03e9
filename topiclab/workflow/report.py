"""Making a run's report, and its table of labelled posts."""

from __future__ import annotations

import dataclasses
import hashlib
from pathlib import Path

import pandas as pd

from topiclab.errors import InputError
from topiclab.export.posts import posts_table
from topiclab.export.report import report_html
from topiclab.export.sharing import Sharing, reduced
from topiclab.features.judging.section import judged_in
from topiclab.language.prose import counted
from topiclab.periods import suitable_period
from topiclab.run import Run
from topiclab.store.output import check_writable
from topiclab.store.workspace import Workspace
from topiclab.text.lexicon import Lexicon
from topiclab.text.subset import Subset
from topiclab.workflow.edits import edited_run
from topiclab.workflow.emotions import find_emotions

REPORT_SHARING = Sharing(mask_handles=True)


def labelled_table(
    run: Run, lexicon: Lexicon | None = None, *, reposted_text: bool = False, rows: int | None = None
) -> pd.DataFrame:
    """The user's table, or its first rows, with each post's topic, name, theme, shares and emotion."""
    if not run.info.has_text:
        return posts_table(run, rows=rows)
    posts = dataclasses.replace(run.dataset, table=run.dataset.table.iloc[:rows])
    subset = Subset.of(run)
    outside = {reason: places[places < len(posts)] for reason, places in subset.left_out.items()}
    emotions = find_emotions(Subset(posts, subset.preparation, outside), lexicon, reposted_text=reposted_text)
    return posts_table(run, [emotions.labels, emotions.polarities], rows)


def make_report(
    run: Run,
    sharing: Sharing = REPORT_SHARING,
    *,
    title: str | None = None,
    period: str | None = None,
    lexicon: Lexicon | None = None,
    reposted_text: bool = False,
    workspace: Workspace | None = None,
) -> bytes:
    """The HTML file. It has the judges' results if a study in `workspace` covers the run."""
    subset = Subset.of(run)
    periods = subset.periods(period or suitable_period(subset.times)) if subset.is_dated else None
    shared = edited_run(*reduced(run, sharing))
    emotions = find_emotions(subset, lexicon, reposted_text=reposted_text) if run.info.has_text else None
    subject = counted(len(subset), "post") if shared.info.is_masked else shared.info.dataset
    studies = judged_in(workspace, run) if workspace else []
    page = report_html(shared, periods, emotions, studies, title or f"The topics of {subject}").encode()
    return page + _seal(page)


def check_report_file(path: Path) -> None:
    """Refuse to replace anything but a report that is as we wrote it."""
    check_writable(path)
    if not path.exists():
        return
    content = path.read_bytes() if path.is_file() and path.stat().st_size < 2**29 else b""
    length = len(_seal(b""))
    if _seal(content[:-length]) != content[-length:]:
        raise InputError(
            "'{path}' exists, and is not a report as topiclab wrote it. Give --out a new file name."
        ).format(path=path)


def _seal(page: bytes) -> bytes:
    return f"\n<!-- topiclab report {hashlib.sha256(page).hexdigest()} -->\n".encode()
