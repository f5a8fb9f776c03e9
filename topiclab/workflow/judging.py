"""Making a study for judges, and taking answers in and results out."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pyarrow.compute as pc

from topiclab.dataset import Dataset
from topiclab.errors import InputError
from topiclab.export.tables import write_csv
from topiclab.features.emotions.scoring import LABELS, score_texts
from topiclab.features.judging.design import Source, StudyDesign, topic_items
from topiclab.features.judging.items import EMOTION, PRECISION, TOPIC_INTRUSION, WORD_INTRUSION, Item
from topiclab.features.judging.results import raw_answers, study_results
from topiclab.features.judging.sheet import read_form
from topiclab.features.judging.study import KIND, Study
from topiclab.reading import ReadOptions, Upload, read_table
from topiclab.run import Run
from topiclab.store.files import written_aside
from topiclab.store.output import output_folder
from topiclab.store.workspace import Workspace, new_id
from topiclab.text.lexicon import Lexicon, built_in_lexicon
from topiclab.version import __version__
from topiclab.workflow.emotions import texts_to_read

__all__ = ["Source", "StudyDesign", "create_study", "import_form", "open_study", "study_results", "write_results"]

MOST_ITEMS = 3000
IMPORTED = (
    "{judge}: {answers} answers read, of which {changed} replace earlier ones. {empty} rows were empty, and {unmarked} "
    "good topics had no marks for their words."
)


def create_study(
    workspace: Workspace,
    sources: Sequence[Run | Source],
    design: StudyDesign | None = None,
    *,
    posts: Dataset | None = None,
    lexicon: Lexicon | None = None,
    reposted_text: bool = False,
) -> str:
    """Freeze the questions, invite the judges, make this the current study and return its id.

    The lexicon check samples `posts`, by default those of the first source.
    """
    design, named = design or StudyDesign(), _named(sources)
    if design.intrusion_posts and not all(source.info.has_text for source in sources if isinstance(source, Run)):
        raise InputError(
            "A run came in a bundle without the posts' text, which topic intrusion needs. Leave that task out."
        )
    items = [item for source in named for item in topic_items(source, design)]
    notes = [note for source in named for note in _shortfalls(source, design, items)]
    checked = None
    if design.emotion_posts:
        if posts is None and not named:
            raise InputError("The lexicon check needs posts to sample. Give a run, or a file of posts (--posts).")
        posts, lexicon = named[0].dataset if posts is None else posts, lexicon or built_in_lexicon()
        items += _emotion_items(posts, lexicon, reposted_text, design)
        checked = {"name": lexicon.name, "digest": lexicon.digest, "dataset": posts.name}
    if not items:
        raise InputError("There is nothing to judge. Choose a run and a task, or some posts for the lexicon check.")
    if len(items) > MOST_ITEMS:
        raise InputError(
            f"Each judge would get {len(items):,} questions, and the limit is {MOST_ITEMS:,}. Choose fewer runs, or "
            "set 'Topics per run' (--topics-per-run)."
        )
    facts = {
        "name": design.name.strip() or (named[0].dataset.name if posts is None else posts.name),
        "design": design.as_dict(),
        "models": {source.name: source.result.n_topics for source in named},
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
    studies = {item: Study(workspace.folder(KIND, item)) for item in workspace.items(KIND)}
    if name in studies:
        return studies[name]
    if not studies:
        raise InputError("There is no study yet. Make one on the Judges page, or with `topiclab judge create`.")
    found = [study for study in studies.values() if name in (None, study.facts["name"])]
    if len(found) != 1:
        problem = f"There is no study '{name}'." if not found else "There are several studies to choose from."
        listed = "; ".join(f"{item} ({study.facts['name']})" for item, study in studies.items())
        raise InputError(f"{problem} Give --study one of these ids: {listed}.")
    return found[0]


def import_form(study: Study, file: Path | Upload) -> dict[str, str | int]:
    """Store a filled form's answers, all or none. An empty row leaves an earlier answer as it is."""
    try:
        judge, answers = read_form(study, read_table(file, ReadOptions(sheet=_first_sheet(file), header_row=0)))
    except InputError as error:
        raise InputError(f"{file.name}: {error}") from error
    earlier = study.answers_of(judge)
    fresh = {
        item: answer
        for item, answer in answers.items()
        if item not in earlier
        or (earlier[item] != answer and (answer.finished or earlier[item].choice != answer.choice))
    }
    study.record(judge, fresh, "spreadsheet")
    return {
        "judge": judge.name,
        "answers": len(answers),
        "changed": len(fresh.keys() & earlier.keys()),
        "empty": len(study.items) - len(answers),
        "unmarked": sum(not answer.finished for answer in answers.values()),
    }


def write_results(study: Study, folder: Path) -> None:
    with output_folder(folder) as staging:
        for name, table in (study_results(study) | {"answers": raw_answers(study)}).items():
            write_csv(table, staging / f"{name}.csv")


def _first_sheet(file: Path | Upload) -> str | None:
    return None if file.name.lower().endswith((".csv", ".tsv", ".txt")) else "1"


def _named(sources: Sequence[Run | Source]) -> list[Source]:
    """Runs take their model's name, and as much more as tells them apart."""
    runs = [source for source in sources if isinstance(source, Run)]
    named, seen = [], Counter[str]()
    for source in sources:
        name = _run_name(source, runs) if isinstance(source, Run) else source.name
        seen[name] += 1
        name += f" ({seen[name]})" if seen[name] > 1 else ""
        named.append(Source(name, source.result, source.corpus, source.dataset))
    return named


def _run_name(run: Run, runs: Sequence[Run]) -> str:
    def facts(run: Run) -> list[str]:
        return [f"K={run.info.topics}", f"seed {run.info.settings['seed']}", run.info.dataset]

    alike = [facts(other) for other in runs if other.info.model == run.info.model]
    telling = [fact for place, fact in enumerate(facts(run)) if any(other[place] != fact for other in alike)]
    return ", ".join([run.info.model, *telling])


def _shortfalls(source: Source, design: StudyDesign, items: Sequence[Item]) -> Iterator[str]:
    topics = min(source.result.n_topics, design.topics_per_run or source.result.n_topics)
    made = Counter(item.task for item in items if item.model == source.name)
    for task, wanted, title, cause in (
        (PRECISION, topics * design.precision, "topics to rate", "the other topics have no words"),
        (WORD_INTRUSION, topics * design.word_intrusion, "word intrusions", "it has too few words or topics"),
        (TOPIC_INTRUSION, design.intrusion_posts, "topic intrusions", "it has too few topics or posts"),
    ):
        if made[task] < wanted:
            yield f"{source.name} gives {made[task]:,} {title}, not {wanted:,}: {cause}."


def _emotion_items(posts: Dataset, lexicon: Lexicon, reposted_text: bool, design: StudyDesign) -> list[Item]:
    """A simple random sample of the posts that have any text. Judges read just what the lexicon reads."""
    texts = texts_to_read(posts, reposted_text)
    readable = np.flatnonzero(pc.binary_length(texts).to_numpy())
    rows = np.sort(np.random.default_rng(design.seed).permutation(readable)[: design.emotion_posts])
    if not len(rows):
        return []
    sample = texts.take(rows)
    return [
        Item(task=EMOTION, options=LABELS, text=text, number=int(row) + 1, key=int(label))
        for row, text, label in zip(rows, sample.to_pylist(), score_texts(sample, lexicon).labels, strict=True)
    ]
