"""What a study's judges found about one run. A study keeps no link to its runs, so its questions are compared."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from topiclab.features.judging.items import PRECISION, TOPIC_INTRUSION, WORD_INTRUSION, Item
from topiclab.features.judging.precision import DEPTHS
from topiclab.features.judging.results import study_results
from topiclab.features.judging.study import Study
from topiclab.language.prose import counted
from topiclab.result import RANKED_WORDS
from topiclab.run import Run

_TITLES = {
    WORD_INTRUSION: "Intruding words found",
    TOPIC_INTRUSION: "Intruding topics found",
    "topic_verdict": "Agreement on good and bad topics (α)",
    "word_mark": "Agreement on right and wrong words (α)",
}


@dataclass(frozen=True)
class Judged:
    """It holds no judge's name, and no post."""

    measures: list[tuple[str, str, str, str]]
    """Title, value, 95% interval and what it rests on."""
    methods: str
    before_edits: bool


def judged_in(study: Study, run: Run) -> Iterator[Judged]:
    """The results for each of the study's models that is this run, if any of its questions has an answer."""
    is_regrouped = any(edit.action in ("merge", "split", "hide") for edit in run.edits)
    for model, n_topics in study.facts["models"].items():
        items = [item for item in study.items if item.model == model]
        shown = next((version for version in (run.fitted, run) if _asks_about(items, n_topics, version)), None)
        if shown is not None and (judged := _judged(study, model, is_regrouped and shown is run.fitted)):
            yield judged


def _asks_about(items: Sequence[Item], n_topics: int, run: Run) -> bool:
    if not items or n_topics != run.result.n_topics:
        return False
    words = [tuple(run.topic_words(topic, RANKED_WORDS)) for topic in range(n_topics)]
    lines = {" · ".join(topic[:length]) for topic in words for length in range(1, 21)}

    def fits(item: Item) -> bool:
        if item.task == TOPIC_INTRUSION:
            return lines.issuperset(item.options)
        own = item.options if item.task == PRECISION else item.options[:-1]
        return words[item.number - 1][: len(own)] == own

    return all(map(fits, items))


def _judged(study: Study, model: str, before_edits: bool) -> Judged | None:
    tables = {name: table.to_dict("records") for name, table in study_results(study).items()}
    measures, sentences = [], []
    for row in (row for row in tables.get("summary", []) if row["model"] == model and row["ratings"]):
        basis = f"{counted(row['ratings'], 'rating')} by {counted(row['judges'], 'judge')}"
        for n in DEPTHS:
            measures.append(_measure(f"Precision@{n}", row[f"p{n}"], row[f"p{n}_low"], row[f"p{n}_high"], basis))
        measures.append(("Uninterpretable topics", f"{row['uninterpretable']} of {row['topics_judged']}", "", basis))
        sentences.append(
            f"{counted(row['judges'], 'judge')} rated the top 20 words of {counted(row['topics_judged'], 'topic')}, "
            "without being told the model. Precision@n is the share of right words among the first n, with a topic "
            "called bad counting as 0; a topic is uninterpretable if more than half of its judges called it bad."
        )
    found = [row for row in tables.get("intrusion", []) if row["model"] == model and row["answers"]]
    for row in found:
        basis = f"{counted(row['answers'], 'answer')}; chance gives {row['chance']:.0%}"
        measures.append(_measure(_TITLES[row["task"]], row["score"], row["low"], row["high"], basis))
    if found:
        sentences.append("Judges looked for intruders in tasks after Chang et al., 2009.")
    if not measures:
        return None
    for row in (row for row in tables.get("agreement", []) if row["question"] in ("topic_verdict", "word_mark")):
        if row["alpha"] == row["alpha"]:
            basis = "Krippendorff's α, over all the runs of the study"
            measures.append(_measure(_TITLES[row["question"]], row["alpha"], row["low"], row["high"], basis, ".2f"))
    return Judged(measures, " ".join(sentences), before_edits)


def _measure(title: str, value: Any, low: Any, high: Any, basis: str, form: str = ".1%") -> tuple[str, str, str, str]:
    interval = f"{low:{form}} to {high:{form}}" if low == low else ""
    return title, f"{value:{form}}" if value == value else "–", interval, basis
