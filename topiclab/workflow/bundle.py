"""Sharing a run as one file, opening someone else's, and repeating it."""

from __future__ import annotations

import dataclasses
import io
import json
from collections.abc import Mapping
from itertools import chain, count
from pathlib import Path
from typing import Any, BinaryIO

from topiclab.errors import InputError
from topiclab.export.bundle import is_bundle, pack, refusing_damage, unpack
from topiclab.export.sharing import Masks, Sharing, reduced, reduced_glossary, with_surroundings
from topiclab.export.surroundings import Surroundings
from topiclab.features.coding.store import saved_ids
from topiclab.features.emotions.saved_lexicons import unedited_lexicons
from topiclab.language.message import Message, to_json
from topiclab.models import make_model
from topiclab.run import Run, RunInfo
from topiclab.settings import Setting
from topiclab.store.edits import change_glossary, load_edits, load_glossary
from topiclab.store.output import check_writable
from topiclab.store.workspace import Workspace
from topiclab.text.lexicon import Lexicon
from topiclab.workflow.edits import edited_run, open_run
from topiclab.workflow.surroundings import (
    settle_in,
    surroundings_in,
    with_changed_emotions,
    with_coding_kept,
    with_judges,
)

WHOLE = Sharing()
WHAT_GOES_ALONG = Message(
    "The edits, glossary, lexicon, checks, subset, periods, events, outside series and findings about the run go "
    "along, and the judges' results as the report gives them. Comparisons, fits by period, maps and the judges' "
    "studies do not."
)
_README = """\
This is a topiclab run: {topics:,} topics that the model {model} found in {posts:,} posts.

  To look at it   open this zip file on the Export page of the app, or: topiclab open THIS.zip
  To repeat it    topiclab repeat THIS.zip

{contents}

{along}
"""


def what_it_holds(sharing: Sharing) -> str:
    """What a bundle holds, and what can be repeated from it."""
    if not sharing.text:
        return Message(
            "The bundle holds which words each post has, but not their order or the text. The topics can be "
            "fitted again from those words, unless the model needs an encoder; the labels can differ. Preparing "
            "the text and reading emotions cannot be repeated."
        )
    if sharing.mask_handles:
        return Message(
            "The bundle holds the posts with their handles masked. The topics can be fitted again from the "
            "prepared words; the labels can differ if the model reads text or spellings that masking changed. "
            "Preparing the text cannot be repeated."
        )
    return Message("The bundle holds every post and column, handles included. The whole run can be repeated from it.")


def make_bundle(
    run: Run,
    workspace: Workspace,
    sharing: Sharing = WHOLE,
    seen: Surroundings | None = None,
    lexicon: Lexicon | None = None,
) -> bytes:
    """`seen` is what the run is shown with, by default in the app. Give its `lexicon` if the workspace lacks it."""
    seen = with_judges(seen or surroundings_in(workspace, run, _saved_as(run, workspace)), run, workspace)
    lexicon = lexicon or seen.lexicon.edited(unedited_lexicons(workspace))
    masks = Masks.of(run, sharing, seen.words)
    fitted, edits = reduced(run, sharing, masks)
    fitted = with_surroundings(fitted, run, seen, sharing, masks)
    if sharing.mask_handles and fitted.info.has_text:
        fitted = with_changed_emotions(fitted, run, lexicon)
    shared, file = edited_run(fitted, edits, reduced_glossary(run, lexicon, masks)), io.BytesIO()
    info = shared.info
    held = Sharing(mask_handles=info.is_masked, text=info.has_text)
    readme = _README.format(
        topics=info.topics, model=info.model, posts=info.posts, contents=what_it_holds(held), along=WHAT_GOES_ALONG
    )
    with workspace.scratch() as folder:
        pack(shared, readme, file, folder)
    return file.getvalue()


def check_bundle_file(path: Path) -> None:
    if path.exists() and not is_bundle(path):
        raise InputError(
            "'{path}' exists, and is not a bundle that topiclab wrote. Give --out a new file name."
        ).format(path=path)
    check_writable(path)


def read_bundle(file: Path | BinaryIO, workspace: Workspace) -> Run:
    """The run with its edits and glossary. Pass it through `with_sources` before keeping or repeating it."""
    if isinstance(file, Path) and not file.is_file():
        raise InputError("There is no file '{file}'. Give the zip file that `topiclab bundle` wrote.").format(file=file)
    with workspace.scratch() as folder:
        fitted = unpack(file, folder)
        with refusing_damage():
            return edited_run(fitted, load_edits(folder), load_glossary(folder))


def named_sources(model: str, settings: Mapping[str, Any], *, usual_too: bool = False) -> dict[Setting, str]:
    """The files and encoders that a run would read or download. Its model's usual encoder is our choice, not its."""
    usual = make_model(model, {})
    named = {s: settings.get(s.name, getattr(usual, s.name)) for s in usual.describe() if s.source}
    return {s: value for s, value in named.items() if value and (usual_too or value != getattr(usual, s.name))}


def allowed_settings(
    model: str, settings: Mapping[str, Any], allowed: Mapping[str, str], *, usual_too: bool = False
) -> dict[str, Any]:
    """The settings with the user's own word, by setting, for each file or encoder that they name."""
    for setting, value in named_sources(model, settings, usual_too=usual_too).items():
        if allowed.get(setting.name):
            continue
        if setting.source == "file":
            raise InputError(
                "This run's '{label}' is {value}. Repeating it or labelling new posts would read this file, so "
                "topiclab needs your say: name it, or your own copy of it, with {flag}."
            ).format(label=setting.label, value=repr(value[:200]), flag=setting.flag)
        raise InputError(
            "This run's '{label}' is {value}. Repeating it or labelling new posts would download or load this "
            "model, so topiclab needs your say: name it, or your own copy of it, with {flag}."
        ).format(label=setting.label, value=repr(value[:200]), flag=setting.flag)
    named = {setting.name for setting in named_sources(model, settings, usual_too=True)}
    return {**settings, **{name: value for name, value in allowed.items() if value and name in named}}


def with_sources(run: Run, allowed: Mapping[str, str], *, usual_too: bool = False) -> Run:
    settings = allowed_settings(run.info.model, run.info.settings, allowed, usual_too=usual_too)
    fitted = dataclasses.replace(run.fitted, info=dataclasses.replace(run.info, settings=settings))
    return edited_run(fitted, run.edits, run.glossary)


def keep_run(run: Run, workspace: Workspace) -> str:
    """Add a run and its posts to the workspace as the current ones. Its glossary fills the gaps of the user's own."""
    # Under a name of their own, so that the user's copy of the same posts keeps her preparation, lexicon and checks.
    taken, name = {facts["name"] for facts in workspace.datasets().values()}, run.dataset.name
    names = (new for new in chain([name], (f"{name} ({number})" for number in count(2))) if new not in taken)
    renamed = (dataclasses.replace(run.dataset, name=new) for new in names)
    dataset = next(posts for posts in renamed if not saved_ids(workspace, posts))  # Checks outlast their dataset.
    fitted = dataclasses.replace(run.fitted, info=dataclasses.replace(run.info, dataset=dataset.name), dataset=dataset)
    run = edited_run(with_coding_kept(workspace, fitted), run.edits, run.glossary)
    item, sent = workspace.add_run(run), run.glossary
    settle_in(workspace, run, item)
    if sent.is_used:
        change_glossary(workspace.root, lambda own: own.filled_from(sent))
    workspace.remember(run=item, **({"dataset": workspace.add_dataset(dataset)} if run.info.has_text else {}))
    return item


def open_as_seen(path: Path, workspace: Workspace) -> tuple[Run, Surroundings]:
    """A run's folder or a bundle. One of the app's own runs is taken as the app shows it."""
    if path.is_dir() and path.resolve() == workspace.root / "runs" / (item := path.resolve().name):
        run = open_run(path)
        return edited_run(run, run.edits, load_glossary(workspace.root)), surroundings_in(workspace, run, item)
    run = read_bundle(path, workspace) if path.is_file() else open_run(path)
    return run, Surroundings.of(run)


def _saved_as(run: Run, workspace: Workspace) -> str | None:
    def as_saved(info: RunInfo) -> object:
        return json.loads(to_json(vars(info)))

    return next((item for item, info in workspace.runs().items() if as_saved(info) == as_saved(run.info)), None)
