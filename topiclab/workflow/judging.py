"""Making a study for judges and finding it again."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import pyarrow.compute as pc

from topiclab.dataset import Dataset
from topiclab.errors import InputError
from topiclab.features.coding.checks import packed
from topiclab.features.emotions.scoring import LABELS, score_texts, texts_to_read
from topiclab.features.judging.design import StudyDesign, emotion_items, shortfalls, topic_items
from topiclab.features.judging.identity import identity, named_apart
from topiclab.features.judging.results import study_results
from topiclab.features.judging.study import KIND, Study
from topiclab.glossary import Glossary
from topiclab.run import Run
from topiclab.store.files import written_aside
from topiclab.store.workspace import Workspace, new_id
from topiclab.text.lexicon import Lexicon, built_in_lexicon
from topiclab.text.subset import Subset
from topiclab.version import __version__
from topiclab.workflow.edits import edited_run, open_run

__all__ = ["StudyDesign", "create_study", "open_study", "study_results"]

MOST_ITEMS = 3000


def run_to_judge(folder: Path) -> Run:
    """With its edits, and in the posts' own words: a glossary's would show judges which run a topic is from."""
    run = open_run(folder)
    return edited_run(run, run.edits, Glossary())


def create_study(
    workspace: Workspace,
    sources: Sequence[Run],
    design: StudyDesign | None = None,
    *,
    names: Sequence[str] = (),
    posts: Dataset | Subset | None = None,
    lexicon: Lexicon | None = None,
    reposted_text: bool = False,
) -> str:
    """Freeze the questions, invite the judges, make this the current study and return its id.

    The results call the runs by `names`, or by their models. The lexicon check samples `posts`, or the first run's.
    """
    design = design or StudyDesign()
    named = named_apart([run if design.edited else run.fitted for run in sources], names)
    if design.intrusion_posts and not all(run.info.has_text for run in sources):
        raise InputError(
            "A run came in a bundle without the posts' text, which topic intrusion needs. Leave that task out."
        )
    items = [item for name, run in named.items() for item in topic_items(name, run, design)]
    notes = [note for name, run in named.items() for note in shortfalls(name, run, design, items)]
    checked, sampled = None, sources[0] if posts is None and named else posts
    if design.emotion_posts:
        if sampled is None:
            raise InputError("The lexicon check needs posts to sample. Give a run, or a file of posts (--posts).")
        subset, lexicon = Subset.of(sampled), lexicon or built_in_lexicon()
        texts = subset.emptied(texts_to_read(subset.dataset, reposted_text))  # just what the lexicon reads
        items += emotion_items(texts, LABELS, lambda sample: score_texts(sample, lexicon).labels, design)
        checked = {"name": lexicon.name, "digest": lexicon.digest, "dataset": subset.dataset.name}
        checked |= {"posts": subset.dataset.texts_digest, "drawn_from": packed(pc.binary_length(texts).to_numpy() > 0)}
    if not items or sampled is None:
        raise InputError("There is nothing to judge. Choose a run and a task, or some posts for the lexicon check.")
    if len(items) > MOST_ITEMS:
        raise InputError(
            "Each judge would get {items:,} questions, and the limit is {most_items:,}. Choose fewer runs, or set "
            "'Topics per run' (--topics-per-run)."
        ).format(items=len(items), most_items=MOST_ITEMS)
    facts = {
        "name": design.name.strip() or Subset.of(sampled).dataset.name,
        "design": design.as_dict(),
        "models": {name: run.result.n_topics for name, run in named.items()},
        "identities": {name: identity(run) for name, run in named.items()},
        "lexicon": checked,
        "notes": notes,
        "topiclab": __version__,
    }
    study = new_id()
    with written_aside(workspace.folder(KIND, study)) as aside:
        Study.create(aside, facts, items).add_judges(design.judges)
    workspace.remember(study=study)
    return study


def open_study(workspace: Workspace, name: str | None = None) -> Study:
    """By id or by name. It may be left out if there is only one."""
    studies = Study.saved(workspace)
    if name in studies:
        return studies[name]
    if not studies:
        raise InputError("There is no study yet. Make one on the Judges page, or with `topiclab judge create`.")
    found = [study for study in studies.values() if name in (None, study.facts["name"])]
    if len(found) == 1:
        return found[0]
    listed = "; ".join(f"{item} ({study.facts['name']})" for item, study in studies.items())
    if found:
        raise InputError("There are several studies to choose from. Give --study one of these ids: {listed}.").format(
            listed=listed
        )
    raise InputError("There is no study '{name}'. Give --study one of these ids: {listed}.").format(
        name=name, listed=listed
    )
