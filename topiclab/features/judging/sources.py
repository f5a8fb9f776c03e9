"""The topics that a study asks about, and what tells them from all others."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from topiclab.corpus import Corpus
from topiclab.dataset import Dataset
from topiclab.result import TopicResult
from topiclab.run import Run


@dataclass(frozen=True, eq=False)
class Source:
    """Topics to judge, under the name that the results give them. `result` covers the posts of `corpus`."""

    name: str
    result: TopicResult
    corpus: Corpus
    dataset: Dataset
    run: Run | None = None
    """Needed if `result` is that of an edited run."""

    @classmethod
    def of(cls, run: Run, name: str = "") -> Source:
        return cls(name, run.result, run.corpus, run.dataset, run)

    @property
    def identity(self) -> str:
        """A digest of the fitted topics and of how they were regrouped.

        It holds no word, so names, a glossary and masking leave it as it is. Nor does it hold the weights of a
        regrouped topic, which are worked out at each opening and could differ in a last digit on another machine.
        """
        fit, edited = (self.run.fitted.result, self.run.topics) if self.run else (self.result, None)
        numbers = self.run.numbers if self.run else list(range(1, fit.n_topics + 1))
        regrouped = edited.regrouped if edited else ()
        digest = hashlib.sha256(fit.topic_word.astype("<f4").tobytes())
        for part in (fit.top_words, numbers, [number in regrouped for number in numbers], self.result.labels):
            digest.update(np.asarray(part, "<i4").tobytes())
        return digest.hexdigest()

    def words(self, topic: int, limit: int) -> tuple[str, ...]:
        return tuple(self.result.words_of(topic, self.corpus.vocabulary, limit))


def named_apart(sources: Sequence[Run | Source]) -> list[Source]:
    """Runs take their model's name, and as much more as tells them apart."""
    runs = [source for source in sources if isinstance(source, Run)]
    named, seen = [], Counter[str]()
    for source in sources:
        name = _run_name(source, runs) if isinstance(source, Run) else source.name
        seen[name] += 1
        name += f" ({seen[name]})" if seen[name] > 1 else ""
        named.append(Source.of(source, name) if isinstance(source, Run) else replace(source, name=name))
    return named


def _run_name(run: Run, runs: Sequence[Run]) -> str:
    def facts(run: Run) -> list[str]:
        return [f"K={run.info.topics}", f"seed {run.info.settings['seed']}", run.info.dataset]

    alike = [facts(other) for other in runs if other.info.model == run.info.model]
    telling = [fact for place, fact in enumerate(facts(run)) if any(other[place] != fact for other in alike)]
    return ", ".join([run.info.model, *telling])
