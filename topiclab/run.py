"""A fitted model with everything needed to read, repeat and apply it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from topiclab.corpus import Corpus
from topiclab.dataset import Dataset
from topiclab.edits import Edit, EditedTopics, replay
from topiclab.errors import InputError
from topiclab.glossary import Glossary
from topiclab.language.message import Message
from topiclab.naming import CANDIDATES, choose_names, first_words
from topiclab.result import NO_TOPIC, NO_WORD, RANKED_WORDS, TopicResult

OUTLIER = Message("fits no topic")
HIDDEN = Message("its topic is hidden")


@dataclass(frozen=True, kw_only=True)
class RunInfo:
    """The contents of run.json."""

    model: str
    settings: Mapping[str, Any]
    preparation: Mapping[str, Any]
    dataset: str
    created: str
    topics: int
    posts: int
    rows: Mapping[str, int]
    """What became of each row of the source: fate → number of rows."""
    scores: Mapping[str, float | None]
    seconds: Mapping[str, float]
    versions: Mapping[str, str]
    notes: tuple[str, ...]
    has_text: bool = True
    """False in a copy that was shared without the posts' text and the order of their words."""
    is_masked: bool = False
    """True in a copy that was shared with stand-ins for its handles."""

    @property
    def is_whole(self) -> bool:
        return self.has_text and not self.is_masked


@dataclass(frozen=True, eq=False)
class Run:
    """`result` covers every post of `corpus`, copies included. `workflow.edits` makes an edited run of a fitted one.

    An argument `topic` is a position in the result, from 0; a `number` is what users see.
    """

    info: RunInfo
    """Always that of the fit."""
    dataset: Dataset
    corpus: Corpus
    """Its vocabulary is as the glossary shows it."""
    result: TopicResult
    edits: tuple[Edit, ...] = ()
    glossary: Glossary = field(default_factory=Glossary)
    topics: EditedTopics | None = None
    unedited: Run | None = None
    surroundings: Mapping[str, Any] = field(default_factory=dict)
    """Of a fitted run that came in a bundle: its sender's lexicon, findings and choices, as plain JSON."""

    @property
    def fitted(self) -> Run:
        """The run as the model left it."""
        return self.unedited or self

    @cached_property
    def numbers(self) -> list[int]:
        return list(self.topics.columns if self.topics else range(1, self.result.n_topics + 1))

    @cached_property
    def names(self) -> list[str]:
        """The names that the user gave, with "" for none."""
        return [self.topics.names.get(number, "") if self.topics else "" for number in self.numbers]

    @cached_property
    def descriptions(self) -> list[str]:
        """The lines that came with those names."""
        return [self.topics.grouping.shown[number].description if self.topics else "" for number in self.numbers]

    @cached_property
    def themes(self) -> list[str]:
        return [self.topics.themes.get(number, "") if self.topics else "" for number in self.numbers]

    def position(self, number: int) -> int:
        if number not in self.numbers:
            raise InputError("There is no topic {number}. It may have been merged or hidden.").format(number=number)
        return self.numbers.index(number)

    def topic_words(self, topic: int, limit: int = 10) -> dict[str, float]:
        return self.result.words_of(topic, self.corpus.vocabulary, limit)

    def topic_name(self, topic: int) -> str:
        return f"{self.numbers[topic]}. {self.topic_title(topic)}"

    def topic_title(self, topic: int) -> str:
        """The user's name for the topic, or else a few words that cover most of its posts."""
        return self.names[topic] or " · ".join(self.corpus.vocabulary[word] for word in self._name_words[topic])

    def named(self, table: pd.DataFrame) -> pd.DataFrame:
        """A table whose `topic` holds numbers, with `topic_name` added, and `theme` if there are any."""
        columns = {"topic_name": list(map(self.topic_title, range(len(self.numbers))))}
        columns |= {"theme": self.themes} if any(self.themes) else {}
        topics = pd.Index(self.numbers).get_indexer(table["topic"].fillna(0).astype(int))
        return table.assign(**{name: pd.array([*texts, ""], "str").take(topics) for name, texts in columns.items()})

    @cached_property
    def _name_words(self) -> list[list[int]]:
        """Regrouped topics are named anew and the others as in the fit, so that editing one never renames another."""
        fitted = self.fitted.result
        if fitted.name_words is None:
            return first_words(self.result, fitted)
        of_fit = [row[row != NO_WORD].tolist() for row in fitted.name_words]
        regrouped, ranked = self.topics.regrouped if self.topics else (), self.result.word_lists(CANDIDATES)
        candidates = {topic: ranked[topic] for topic, number in enumerate(self.numbers) if number in regrouped}
        anew = choose_names(self.fitted.corpus, self.result.labels, candidates, of_fit) if candidates else {}
        return [anew[topic] if topic in anew else of_fit[number - 1] for topic, number in enumerate(self.numbers)]

    @property
    def topic_names(self) -> list[str]:
        return [self.topic_name(topic) for topic in range(self.result.n_topics)]

    @cached_property
    def row_labels(self) -> np.ndarray:
        """The topic of each row of the dataset, as a position, or NO_TOPIC."""
        labels = np.full(len(self.dataset), NO_TOPIC, np.int32)
        labels[self.corpus.rows] = self.result.labels
        return labels

    @cached_property
    def row_originals(self) -> np.ndarray:
        """For each row of the dataset, the first row that it is a copy of, or itself."""
        originals, corpus = np.arange(len(self.dataset)), self.fitted.corpus
        originals[corpus.rows] = corpus.rows[corpus.first_copies]
        return originals

    def row_topics(self) -> pd.DataFrame:
        """`topic` (its number), `topic_share`, `left_out` and the topic's names, for each row of the dataset."""
        topics = self.topics or replay((), self.corpus, self.result.post_topic)
        return self.named(topics_of_rows(self.dataset, self.corpus, topics))

    def posts(self) -> pd.DataFrame:
        return self.dataset.with_columns(self.row_topics())

    def words(self) -> pd.DataFrame:
        """`topic`, `rank`, `word`, `weight` and the topic's names, for each topic's ranked words."""
        rows = [
            (number, rank, word, weight)
            for topic, number in enumerate(self.numbers)
            for rank, (word, weight) in enumerate(self.topic_words(topic, RANKED_WORDS).items(), 1)
        ]
        return self.named(
            pd.DataFrame(rows, columns=["topic", "rank", "word", "weight"]).astype({"weight": np.float32})
        )


def topics_of_rows(dataset: Dataset, corpus: Corpus, topics: EditedTopics) -> pd.DataFrame:
    """For each row of the dataset, its topic and that topic's share, or the reason why it has none."""
    numbers, shares = np.zeros(len(dataset), np.int32), np.full(len(dataset), np.nan)
    numbers[corpus.rows] = topics.post_numbers
    for number, column in topics.columns.items():
        posts = np.flatnonzero(topics.post_numbers == number)
        shares[corpus.rows[posts]] = column[posts]
    reasons = np.where(numbers == 0, OUTLIER, np.array("", object))
    for reason, rows in {**corpus.left_out, HIDDEN: corpus.rows[topics.hidden_posts]}.items():
        reasons[rows] = reason
    topic = pd.arrays.IntegerArray(numbers, numbers == 0)
    return pd.DataFrame({"topic": topic, "topic_share": shares.round(4), "left_out": pd.array(reasons, "str")})
