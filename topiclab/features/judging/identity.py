"""Telling a study's runs from each other, and from all others."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Sequence

import numpy as np

from topiclab.edits import EditedTopics, replay
from topiclab.features.judging.items import PRECISION, TOPIC_INTRUSION, Item
from topiclab.features.judging.study import Study
from topiclab.result import RANKED_WORDS
from topiclab.run import Run


def named_apart(runs: Sequence[Run], names: Sequence[str] = ()) -> dict[str, Run]:
    """Without `names`, runs take their model's name, and as much more as tells them apart."""
    named, seen = {}, Counter[str]()
    for run, name in zip(runs, names or [_run_name(run, runs) for run in runs], strict=True):
        seen[name] += 1
        named[f"{name} ({seen[name]})" if seen[name] > 1 else name] = run
    return named


def identity(run: Run) -> str:
    """A digest of the fitted topics and of how they were regrouped.

    It holds no word, so names, a glossary and masking leave it as it is. Nor does it hold the weights of a regrouped
    topic, which are worked out at each opening and could differ in a last digit on another machine.
    """
    return _digest(run.fitted, run.topics)


def earlier_identities(run: Run) -> set[str]:
    """Those that the run had before each of its regroupings."""
    fitted = run.fitted
    steps = [step for step, edit in enumerate(run.edits) if edit.action not in ("rename", "theme", "propose")]
    return {_digest(fitted, replay(run.edits[:step], fitted.corpus, fitted.result.post_topic)) for step in steps}


def _digest(fitted: Run, topics: EditedTopics | None) -> str:
    fit, numbers = fitted.result, list(topics.columns) if topics else fitted.numbers
    regrouped = [bool(topics and number in topics.regrouped) for number in numbers]
    digest = hashlib.sha256(fit.topic_word.astype("<f4").tobytes())
    for part in (fit.top_words, numbers, regrouped, (topics or fit).labels):
        digest.update(np.asarray(part, "<i4").tobytes())
    return digest.hexdigest()


def asks_about(study: Study, model: str, run: Run) -> bool:
    """For studies of the first release, which record no identities: whether the questions have this run's words."""
    items, n_topics = [item for item in study.items if item.model == model], study.facts["models"][model]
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


def _run_name(run: Run, runs: Sequence[Run]) -> str:
    def facts(run: Run) -> dict[str, str]:
        settings = {**run.info.preparation, **run.info.settings}
        short = {name: f"{name}={value}" for name, value in settings.items() if isinstance(value, str | int | float)}
        return short | {"topics": f"K={run.result.n_topics}", "seed": f"seed {settings['seed']}", "": run.info.dataset}

    alike = [facts(other) for other in runs if other.info.model == run.info.model]
    telling = [fact for name, fact in facts(run).items() if any(other.get(name) != fact for other in alike)]
    edited = ["edited"] if identity(run) != identity(run.fitted) else []
    return ", ".join([run.info.model, *telling, *edited])
