"""Making a run's report, and its table of labelled posts."""

from __future__ import annotations

import dataclasses
import hashlib
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from topiclab.errors import InputError
from topiclab.export.posts import posts_table
from topiclab.export.report import Content, Results, content_of, report_html
from topiclab.export.sharing import (
    Masks,
    Sharing,
    reduced,
    reduced_coding,
    reduced_column,
    reduced_glossary,
    with_masked_findings,
    with_note,
)
from topiclab.export.surroundings import REPORT_TITLE, Coding, Surroundings
from topiclab.export.word import report_docx
from topiclab.features.effects.question import Question
from topiclab.language.prose import counted
from topiclab.language.translate import ENGLISH, LANGUAGES, speaking, t
from topiclab.periods import suitable_period
from topiclab.run import Run
from topiclab.store.output import check_writable
from topiclab.store.workspace import Workspace
from topiclab.text.lexicon import Lexicon, built_in_lexicon
from topiclab.text.subset import Subset
from topiclab.workflow.edits import edited_run
from topiclab.workflow.effects import report_effects, series_of
from topiclab.workflow.labelled import codes_of, emotions_of
from topiclab.workflow.surroundings import all_judged, coding_of, missing_lexicon

REPORT_SHARING = Sharing(mask_handles=True)


def labelled_table(
    run: Run,
    lexicon: Lexicon | None = None,
    *,
    reposted_text: bool | None = None,
    rows: int | None = None,
    workspace: Workspace | None = None,
) -> pd.DataFrame:
    """The user's table, or its first rows, with each post's topic, name, theme, shares, emotion and codes."""
    if not run.info.has_text:
        return posts_table(run, rows=rows)
    subset, coding = Subset.of(run), coding_of(run, workspace)
    if coding == Coding():  # Then a post's label depends on no other post.
        posts = dataclasses.replace(run.dataset, table=run.dataset.table.iloc[:rows])
        outside = {reason: places[places < len(posts)] for reason, places in subset.left_out.items()}
        subset = Subset(posts, subset.preparation, outside)
    emotions = emotions_of(subset, run, lexicon, reposted_text, coding)
    codes = [dataclasses.replace(own.labels, kind=f"code_{own.checks.scheme.name}") for own in codes_of(subset, coding)]
    return posts_table(run, [emotions.labels, emotions.polarities, *codes], rows)


def make_report(run: Run, sharing: Sharing = REPORT_SHARING, *, for_word: bool = False, **options: Any) -> bytes:
    """The HTML file, or the Word file. The options are those of `report_content`."""
    return (word_file if for_word else report_file)(report_content(run, sharing, **options))


def report_file(content: Content) -> bytes:
    page = report_html(content).encode()
    return page + _seal(page)


def word_file(content: Content) -> bytes:
    """Sealed as the HTML file is. A zip file ends with the length of its comment, which the seal becomes."""
    archive = report_docx(content)[:-2] + len(_seal(b"")).to_bytes(2, "little")
    return archive + _seal(archive)


def report_content(
    run: Run,
    sharing: Sharing = REPORT_SHARING,
    *,
    title: str | None = None,
    period: str | None = None,
    lexicon: Lexicon | None = None,
    reposted_text: bool | None = None,
    workspace: Workspace | None = None,
    coding: Coding | None = None,
    questions: Sequence[Question] | None = None,
    seen: Surroundings | None = None,
    language: str = ENGLISH,
) -> Content:
    """It has the judges' results if a study in `workspace` covers the run, and its checks.

    `seen` gives the events, the outside series, other seeds, the ablation and the choices of the pages.
    What is not given is as the run's sender had it, if it came in a bundle.
    """
    subset, came = Subset.of(run), Surroundings.of(run)
    seen = seen or came
    if language not in LANGUAGES:
        raise InputError("A report can be in these languages: {codes}.").format(codes=", ".join(LANGUAGES))
    period = period or seen.report_period
    periods = subset.periods(period or suitable_period(subset.times)) if subset.is_dated else None
    lexicon = (lexicon or came.lexicon.edited()) if run.info.has_text else built_in_lexicon()
    masks = Masks.of(run, sharing, [entry.word for entry in lexicon.entries])
    coding = reduced_coding(coding or coding_of(run, workspace), run.dataset, sharing, masks)
    emotions = emotions_of(subset, run, lexicon, reposted_text, coding) if run.info.has_text else None
    fitted, edits = reduced(run, sharing, masks)
    if came.lexicon.is_only_named and not came.lexicon.fits(lexicon):
        fitted = with_note(fitted, missing_lexicon(came.lexicon))
    shared = edited_run(fitted, edits, reduced_glossary(run, lexicon, masks))
    subject = counted(len(subset), "post") if shared.info.is_masked else shared.info.dataset
    title = seen.choices.get(REPORT_TITLE) if title is None else title
    codes = codes_of(subset, coding)
    questions = seen.report_questions(run.dataset) if questions is None else questions
    shown = partial(reduced_column, dataset=run.dataset, sharing=sharing, masks=masks)
    effects = report_effects(run, shared.topic_names, questions, series_of(run, workspace), shown)
    seen = with_masked_findings(seen, run, masks)
    results = Results(shared, seen, periods, emotions, codes, effects, all_judged(run, workspace))
    with speaking(language):
        title = masks.own([title])[0] if title else t("The topics of {subject}", subject=subject)
        return content_of(results, title, masks.words)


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
