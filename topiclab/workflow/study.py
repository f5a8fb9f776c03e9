"""Carrying out a study file, and the folder of a study: its file, posts, tables, figures and report."""

from __future__ import annotations

import dataclasses
import hashlib
import io
import os
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from pathlib import Path, PureWindowsPath
from typing import Any

from topiclab.edits import Edit, grouping_after
from topiclab.errors import InputError
from topiclab.export.report import Content
from topiclab.export.sharing import Masks, reduced_glossary
from topiclab.export.study_folder import content_files
from topiclab.export.surroundings import HOLDS, REPORT_TITLE, RUN, Surroundings
from topiclab.export.tables import csv_bytes
from topiclab.features.topics.tree import level_edit
from topiclab.language.message import Message
from topiclab.models import make_model
from topiclab.models.online.polarity import PolarModel, lexicon_settings
from topiclab.progress import SILENT, Progress
from topiclab.reading import read_files
from topiclab.run import Run
from topiclab.scores.scoring import Scoring
from topiclab.store.output import output_folder
from topiclab.store.workspace import Workspace
from topiclab.text import Preparation
from topiclab.workflow.bundle import WHOLE, allowed_settings, make_bundle, read_bundle
from topiclab.workflow.edits import edited_run, split_edit
from topiclab.workflow.fit import fit_dataset
from topiclab.workflow.glossary import with_entries
from topiclab.workflow.repeat import Repeat
from topiclab.workflow.report import labelled_table, report_content, report_file, word_file
from topiclab.workflow.seen import Seen, Tell, given_lexicon, seen_with
from topiclab.workflow.study_file import Event, StudyFile, study_text

FILE, BUNDLE = "study.toml", "run.zip"
Files = Iterator[tuple[str, bytes]]

NEVER_MASKED = Message(
    "Masking holds for the report, tables and figures. posts.csv, words.csv, study.toml and run.zip are never masked: "
    "they hold every post and column, handles included."
)
_NAMING = "rename", "theme", "propose"


def fingerprint(run: Run) -> str:
    """Of the number that the fit gave to each post's topic."""
    return hashlib.sha256(run.fitted.row_labels.astype("<i4").tobytes()).hexdigest()[:12]


def study_as_seen(seen: Seen, **report: Any) -> StudyFile:
    """What the pages ask of the run's report. `report` holds other fields, such as `sharing` and `language`."""
    chosen = seen.surroundings
    title = chosen.choices.get(REPORT_TITLE, "")
    questions = tuple(asked.changed({"reference": None}) for asked in chosen.report_questions(seen.run.dataset))
    return StudyFile(**{"title": title, "period": chosen.report_period, "differences": questions} | report)


def carry_out(
    study: StudyFile,
    folder: Path,
    workspace: Workspace,
    tell: Tell,
    allowed: Mapping[str, str] = {},
    progress: Progress = SILENT,
    *,
    saved_fit: bool = False,
) -> Seen:
    """Read, prepare, fit and edit. `folder` is the study file's, and `allowed` the user's say on files and encoders."""
    if study.emotions.lexicon:
        lexicon = str(_inside(folder, study.emotions.lexicon))
        study = dataclasses.replace(study, emotions=study.emotions.changed({"lexicon": lexicon}))
    events = [(_day(event), event.label) for event in study.events]
    saved = read_bundle(_inside(folder, study.bundle), workspace) if study.bundle else None
    if saved:
        require_whole(saved)
    elif saved_fit:
        raise InputError("This study names no bundle, so it has no saved fit.")
    fitted = saved.fitted if saved and saved_fit else _fit(study, saved, folder, workspace, tell, allowed, progress)
    _check_fit(study, fitted, saved, tell)

    came = Surroundings.of(saved or fitted)
    holds = {} if study.hold_mix is None else dict.fromkeys(HOLDS, study.hold_mix)
    came = dataclasses.replace(came, events=events, choices=came.choices | holds)
    came.check(fitted.dataset)
    if saved and fingerprint(saved) == fingerprint(fitted):
        scores = {**saved.info.scores, **fitted.info.scores}
        fitted = dataclasses.replace(fitted, info=dataclasses.replace(fitted.info, scores=scores))
    else:  # What was found or chosen for other topics does not hold for these.
        choices = {key: own for key, own in came.choices.items() if RUN not in key or key in HOLDS}
        saved, came = None, dataclasses.replace(came, choices=choices, judged=[], other_seeds=[], findings={})
    glossary = with_entries(study.glossary, study.glossary.entries.items())  # in lower case
    run = edited_run(fitted, _worked_out(study.edits, fitted, saved.edits if saved else ()), glossary)
    period = None if study.period == came.report_period else study.period
    return seen_with(run, came, workspace, study.emotions, study.checks, period, tell)


def study_content(study: StudyFile, seen: Seen) -> Content:
    """It takes nothing from a workspace, so that it is the same in every one."""
    return report_content(
        seen.surroundings.around(seen.run),
        study.sharing,
        title=study.title,
        period=study.period,
        lexicon=seen.lexicon,
        questions=study.differences,
        language=study.language,
    )


def own_files(study: StudyFile, seen: Seen, workspace: Workspace) -> Files:
    """All that is needed to make the study again. Of `study`, only what it asks of the report is taken."""
    run, info = seen.run, seen.run.info
    require_whole(run)
    hold, hold_others = seen.surroundings.holds_mix
    again = StudyFile(
        **{name: getattr(study, name) for name in ("title", "period", "language", "sharing", "differences")},
        hold_mix=hold if hold == hold_others else None,
        bundle=BUNDLE,
        model=info.model,
        fit=fingerprint(run),
        preparation=Preparation().changed(info.preparation),
        settings=info.settings,
        scores=Scoring(perplexity="perplexity" in info.scores),
        events=tuple(Event(*event) for event in seen.surroundings.events),
        edits=run.edits,
        glossary=reduced_glossary(run, seen.lexicon, Masks()),
    )
    yield FILE, study_text(again).encode()
    yield BUNDLE, make_bundle(run, workspace, WHOLE, seen.surroundings, seen.lexicon)


def all_files(study: StudyFile, seen: Seen, workspace: Workspace, progress: Progress = SILENT) -> Files:
    """`own_files`, and what they give."""
    yield from own_files(study, seen, workspace)
    progress(0, "Writing the report")
    run, content = seen.surroundings.around(seen.run), study_content(study, seen)
    yield "report.html", report_file(content)
    yield "report.docx", word_file(content)
    yield "posts.csv", csv_bytes(labelled_table(run, seen.lexicon))
    yield "words.csv", csv_bytes(run.words())
    yield from content_files(content, progress.part(0.2, 1))


def write_files(files: Files, folder: Path) -> None:
    with output_folder(folder) as staging:
        for name, content in files:
            (staging / name).parent.mkdir(exist_ok=True)
            (staging / name).write_bytes(content)


def zipped(files: Files) -> bytes:
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files:
            archive.writestr(name, content)
    return file.getvalue()


def _fit(
    study: StudyFile,
    saved: Run | None,
    folder: Path,
    workspace: Workspace,
    tell: Tell,
    allowed: Mapping[str, str],
    progress: Progress,
) -> Run:
    model = make_model(study.model, {})
    settings = allowed_settings(study.model, study.settings, allowed, usual_too=True)
    if saved and saved.info.model == study.model:
        recorded = (setting.name for setting in model.describe(recorded=True) if setting.recorded)
        settings |= {name: saved.info.settings[name] for name in recorded if name in saved.info.settings}
    if isinstance(model, PolarModel) and (lexicon := given_lexicon(study.emotions, tell)):
        settings = lexicon_settings(lexicon, lexicon) | {name: own for name, own in settings.items() if own is not None}
    posts = saved.dataset if saved else read_files([_inside(folder, name) for name in study.posts], study.reading)
    for note in () if saved else posts.notes:
        tell(note)
    return fit_dataset(posts, study.model, settings, study.preparation, study.scores, progress, workspace.cache)


def _check_fit(study: StudyFile, fitted: Run, saved: Run | None, tell: Tell) -> None:
    if study.fit == fingerprint(fitted) or not (study.fit or study.edits):
        return
    if not study.fit:
        raise InputError(
            "Edits name topics by number, so the file must say which fit they are for. Run it without them "
            "(--no-edits), look at the topics, and copy the line `fit = …` from the study.toml that is written."
        )
    tell(Message("These are not the topics of the fit that the study file names."))
    if saved and fingerprint(saved) == study.fit:
        repeat = Repeat(saved.fitted, fitted)
        agreement = Message("With the topics paired as well as possible, {alike:,} of the {posts:,} posts agree.")
        tell(agreement.format(alike=repeat.alike, posts=len(saved.dataset)))
        for name, (then, now) in repeat.other_versions.items():
            versions = Message("The study was made with {name} {then}, and this is {now}.")
            tell(versions.format(name=repr(name), then=repr(then), now=repr(now)))
    if study.edits:
        raise InputError(
            "The edits were made on other topics, and would name or merge the wrong ones, so nothing was written. Take "
            "the topics that the bundle holds (--saved-fit), or see the new ones without the edits (--no-edits)."
        )


def _worked_out(steps: Sequence[Edit], fitted: Run, saved: Sequence[Edit]) -> list[Edit]:
    """With each split's division and each level's tree: the `saved` ones, where the same regroupings led to them."""

    def way_to(edits: Iterable[Edit]) -> tuple[Any, ...]:
        return tuple((edit.action, edit.topics, edit.level) for edit in edits if edit.action not in _NAMING)

    known = {way_to(saved[:count]): edit for count, edit in enumerate(saved, 1) if edit.action not in _NAMING}
    edits: list[Edit] = []
    for step in steps:
        try:
            if step.action == "level":
                step = known.get(way_to([*edits, step])) or level_edit(edited_run(fitted, edits), step.level)
            elif step.action == "split" and step.topics:
                step = known.get(way_to([*edits, step])) or split_edit(edited_run(fitted, edits), step.topics[0])
            grouping_after(fitted.info.topics, [*edits, step])
        except InputError as error:
            raise error.about(Message("Edit {number}").format(number=len(edits) + 1)) from None
        edits.append(step)
    return edits


def _inside(folder: Path, name: str) -> Path:
    """A study may come from someone else, and its output be sent back. So it reads nothing outside its own folder."""
    # Judged by its spelling first, since to look at a network path is already to connect.
    spelt, root = PureWindowsPath(name), folder.resolve()
    path = None if spelt.anchor or "\0" in name else Path(os.path.realpath(root.joinpath(*spelt.parts)))
    if not (path and path.is_relative_to(root)) or any(part.startswith(".") for part in path.relative_to(root).parts):
        raise InputError(
            "A study reads only files in its own folder or below it, and no hidden ones. If you trust {name}, copy it "
            "there and name the copy."
        ).format(name=repr(name[:200]))
    if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises on a long name)
        raise InputError("There is no file {name} beside the study file.").format(name=repr(name[:200]))
    return path


def _day(event: Event) -> str:
    try:
        return str(date.fromisoformat(event.day))
    except ValueError:
        raise InputError("An event needs a day such as 2020-01-23, not {day}.").format(day=repr(event.day)) from None


def require_whole(run: Run) -> None:
    if not run.info.is_whole:
        raise InputError(
            "A study starts from the posts as they were written, and this run has them masked or left out."
        )
