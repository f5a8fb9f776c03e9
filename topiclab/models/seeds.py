"""Seed words, which steer a topic towards a subject that the user has in mind."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from topiclab.corpus import Corpus
from topiclab.errors import InputError
from topiclab.language.message import Message
from topiclab.language.translate import t
from topiclab.models.diagnostics import Part, Section, Table
from topiclab.run import Run
from topiclab.settings import param
from topiclab.text.word_forms import base_form, base_forms


def seed_words_param() -> Any:
    return param(
        (),
        "Seed words",
        help="One line steers one topic: a few words with spaces between them, such as: vaccine booster dose.",
        entry=None,
    )


@dataclass(frozen=True, eq=False)
class Seeds:
    words: np.ndarray
    """bool, (seeded topics, V). The seeded topics come first in the fit."""
    notes: tuple[str, ...]
    tables: dict[str, pd.DataFrame]

    def __len__(self) -> int:
        return len(self.words)


def find_seeds(lines: Sequence[str], corpus: Corpus, topics: int | None) -> Seeds:
    """A seed stands for that word of the vocabulary, in whatever form it is shown, and for the phrases that hold it."""
    lines = [line for line in lines if line.strip()]
    if topics and len(lines) > topics:
        raise InputError(
            "There are {lines} lines of seed words for {topics} topics. Raise 'Number of topics' (--topics), or put "
            "the words of one topic on one line, with spaces between them."
        ).format(lines=len(lines), topics=topics)
    words, unknown = np.zeros((len(lines), corpus.n_words), bool), []
    spellings = zip(corpus.vocabulary, base_forms(corpus), strict=True) if lines else ()
    spaced = np.array([f" {word} {base} ".lower() for word, base in spellings], np.dtypes.StringDType())
    for line, row in zip(lines, words, strict=True):
        for seed in re.findall(r"[^\s,，、;；]+", line.lower()):
            is_chinese_word = len(seed) > 1 and "\u3400" <= seed[0] <= "\u9fff"
            forms = [seed] if is_chinese_word else [f" {seed} ", f" {base_form(seed).lower()} "]
            found = np.any([np.strings.find(spaced, form) >= 0 for form in forms], axis=0) & (corpus.word_counts > 0)
            row |= found
            unknown += [] if found.any() else [seed]
        if not row.any():
            raise InputError(
                "None of the seed words '{line}' is among the prepared words: they are absent, rare, stop words, or "
                "cut differently. Choose others, or add them to your dictionary on the Data page (--dictionary)."
            ).format(line=line)
    note = Message("These seed words are not among the prepared words, and steered nothing: {unknown}.")
    table = pd.DataFrame({"topic": np.arange(1, len(lines) + 1), "seed_words": lines})
    return Seeds(
        words, (note.format(unknown=", ".join(unknown)),) if unknown else (), {"seeds": table} if lines else {}
    )


def seeded_posts(corpus: Corpus, seed_words: np.ndarray) -> np.ndarray:
    """bool, (D, seeded topics): the post holds one of the topic's seeds."""
    return corpus.counts @ seed_words.T.astype(np.int32) > 0


def seeded_topics(run: Run) -> Iterator[Part]:
    if (table := run.result.tables.get("seeds")) is not None:
        names = [t("No topic formed"), *run.topic_names]
        shown = pd.DataFrame({"seed_words": table["seed_words"], "topic": [names[topic] for topic in table["topic"]]})
        yield Section(t("Seed words"), [Table(shown, {"seed_words": t("Seed words"), "topic": t("Topic")})])


def seed_methods(lines: Sequence[str]) -> str:
    return t("The analyst steered topics with seed words ({words}).", words="; ".join(lines)) if lines else ""
