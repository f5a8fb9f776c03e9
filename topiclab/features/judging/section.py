"""The report's section on what judges found about its run."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from topiclab.features.judging.identity import asks_about, earlier_identities, identity
from topiclab.features.judging.items import TOPIC_INTRUSION, WORD_INTRUSION
from topiclab.features.judging.measures import DEPTHS
from topiclab.features.judging.results import study_results
from topiclab.features.judging.study import Study
from topiclab.language.message import Message, sentences
from topiclab.language.prose import counted
from topiclab.run import Run
from topiclab.store.workspace import Workspace

_TITLES = {
    WORD_INTRUSION: Message("Intruding words found"),
    TOPIC_INTRUSION: Message("Intruding topics found"),
    "topic_verdict": Message("Agreement on good and bad topics (α)"),
    "word_mark": Message("Agreement on right and wrong words (α)"),
}


@dataclass(frozen=True)
class Judged:
    """It holds no judge's name, and no post. Its texts are messages, as a bundle may be read in another language."""

    measures: list[tuple[str, str, str, str]]
    """Title, value, 95% interval and what it rests on."""
    methods: str
    before_edits: bool


def judged_in(workspace: Workspace, run: Run) -> list[Judged]:
    """The results for each model of each study that is this run, now or before some edit, if it has any answers."""
    if not (studies := Study.saved(workspace)):
        return []
    now, earlier, found = identity(run), earlier_identities(run), []
    for study in reversed(studies.values()):
        for model in study.facts["models"]:
            if "identities" in study.facts:
                shown = study.facts["identities"][model]
            else:
                shown = next((identity(own) for own in (run.fitted, run) if asks_about(study, model, own)), None)
            if shown in {now, *earlier} and (judged := _judged(study, model, before_edits=shown != now)):
                found.append(judged)
    return found


def _judged(study: Study, model: str, before_edits: bool) -> Judged | None:
    tables = {name: table.to_dict("records") for name, table in study_results(study).items()}
    measures, said = [], []
    for row in (row for row in tables.get("summary", []) if row["model"] == model and row["ratings"]):
        basis = Message("{ratings} by {judges}").format(
            ratings=counted(row["ratings"], "rating"), judges=(judges := counted(row["judges"], "judge"))
        )
        for n in DEPTHS:
            measures.append(_measure(f"Precision@{n}", row[f"p{n}"], row[f"p{n}_low"], row[f"p{n}_high"], basis))
        bad = Message("{count} of {topics}").format(count=row["uninterpretable"], topics=row["topics_judged"])
        measures.append((Message("Uninterpretable topics"), bad, "", basis))
        rated = Message(
            "{judges} rated the top 20 words of {topics}, without being told the model. Precision@n is the share of "
            "right words among the first n, with a topic called bad counting as 0; a topic is uninterpretable if more "
            "than half of its judges called it bad."
        )
        said.append(rated.format(judges=judges, topics=counted(row["topics_judged"], "topic")))
    found = [row for row in tables.get("intrusion", []) if row["model"] == model and row["answers"]]
    for row in found:
        basis = Message("{answers}; chance gives {chance:.0%}").format(
            answers=counted(row["answers"], "answer"), chance=row["chance"]
        )
        measures.append(_measure(_TITLES[row["task"]], row["score"], row["low"], row["high"], basis))
    if found:
        said.append(Message("Judges looked for intruders in tasks after Chang et al., 2009."))
    if not measures:
        return None
    for row in (row for row in tables.get("agreement", []) if row["question"] in ("topic_verdict", "word_mark")):
        if row["alpha"] == row["alpha"]:
            basis = Message("Krippendorff's α, over all the runs of the study")
            measures.append(_measure(_TITLES[row["question"]], row["alpha"], row["low"], row["high"], basis, ".2f"))
    return Judged(measures, sentences(said), before_edits)


def _measure(title: str, value: Any, low: Any, high: Any, basis: str, form: str = ".1%") -> tuple[str, str, str, str]:
    interval = Message("{first} to {last}").format(first=f"{low:{form}}", last=f"{high:{form}}") if low == low else ""
    return title, f"{value:{form}}" if value == value else "–", interval, basis
