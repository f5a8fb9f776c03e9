"""Editing a run's topics, and showing its words through a glossary."""

from __future__ import annotations

import dataclasses
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

import numpy as np

from topiclab.corpus import Corpus
from topiclab.dataset import Dataset
from topiclab.edits import Edit, EditedTopics, replay
from topiclab.features.topics.tree import division_of, level_edit
from topiclab.features.topics.tree_themes import proposed_themes
from topiclab.glossary import Glossary
from topiclab.grouping import Topic
from topiclab.result import (
    NO_TOPIC,
    TOP_WORDS,
    TopicResult,
    class_tf_idf,
    counts_by_label,
    cross_counts,
    leading_words,
    marking_weights,
    rank_words,
)
from topiclab.run import Run
from topiclab.store.edits import load_edits, load_glossary
from topiclab.store.output import held_whole
from topiclab.store.runs import load_run
from topiclab.text import Preparation
from topiclab.text.subset import DROPPED_TOPICS

_DROPPED = DROPPED_TOPICS.partition("!=")[0]


def open_run(folder: Path, cache: Path | None = None) -> Run:
    """A saved run with its edits and glossary."""
    with held_whole(folder):
        return edited_run(load_run(folder, cache), load_edits(folder), load_glossary(folder))


def edited_run(run: Run, edits: Sequence[Edit], glossary: Glossary | None = None) -> Run:
    """The run as it was fitted, with these edits in place of any that it has."""
    fitted, glossary = run.fitted, run.glossary if glossary is None else glossary
    corpus = through_glossary(fitted.corpus, glossary)
    if not edits:
        return dataclasses.replace(fitted, corpus=corpus, glossary=glossary, unedited=fitted)
    topics = replay(_as_shown(edits, glossary), fitted.corpus, fitted.result.post_topic)
    return Run(fitted.info, fitted.dataset, corpus, _result(fitted, topics), tuple(edits), glossary, topics, fitted)


def through_glossary(corpus: Corpus, glossary: Glossary) -> Corpus:
    if not glossary.is_used:
        return corpus
    shown = dataclasses.replace(corpus, vocabulary=glossary.shown(corpus.vocabulary))
    vars(shown)["counts"] = corpus.counts  # the same, and costly to count again
    return shown


def unregrouped(run: Run) -> Run:
    """The fitted topics, which a model's own diagnostics speak of, with the glossary and their own names."""
    fitted = run.topics.grouping.fitted if run.topics else []
    names = [_naming(topic.number, topic) for topic in fitted if topic.name]
    return dataclasses.replace(edited_run(run, names), result=run.fitted.result)


def at_level(run: Run, level: int) -> Run:
    """The run with that many topics, before the user's own merges, splits and hiding, and without a new fit."""
    return edited_run(run, [*run.edits, level_edit(run, level)])


def themes_edit(run: Run, themes: int) -> Edit:
    """Give each topic that has no theme of the user's that of its broad topic, of which there are `themes`."""
    return Edit("propose", tuple(run.numbers), theme_words=proposed_themes(run, themes))


def split_edit(run: Run, number: int) -> Edit:
    """Divide a topic in two, as the tree does if it is a topic of the tree."""
    division = division_of(run, number)
    return Edit("split", (number,), "", division.word_weights, division.threshold, division.sharpness)


def hidden_words(run: Run, number: int) -> list[str]:
    """The first words of a hidden topic."""
    assert run.topics
    grouping = run.topics.grouping
    if number <= run.info.topics and grouping.hidden[number].pieces == grouping.fitted[number - 1].pieces:
        return list(run.fitted.result.words_of(number - 1, run.corpus.vocabulary, TOP_WORDS))
    weights = marking_weights(run.fitted.corpus, np.where(run.topics.hidden[number][1], 0, NO_TOPIC), 1)
    return [run.corpus.vocabulary[word] for word in leading_words(weights, TOP_WORDS)[0]]


def without_topics(run: Run, numbers: Collection[int]) -> tuple[Dataset, Preparation]:
    """What to fit next in order to leave out the posts of these and of hidden topics. A column marks their rows."""
    dropped = np.isin(run.row_labels, [run.position(number) for number in numbers])
    if run.topics:
        dropped[run.corpus.rows[run.topics.hidden_posts]] = True
    table = run.dataset.table.copy(deep=False)
    if _DROPPED in table:
        dropped |= (table[_DROPPED] == "yes").to_numpy()
    table[_DROPPED] = np.where(dropped, "yes", "")
    preparation = Preparation().changed(run.info.preparation)
    where = tuple(dict.fromkeys([*preparation.where, DROPPED_TOPICS]))
    return dataclasses.replace(run.dataset, table=table.astype({_DROPPED: "str"})), preparation.changed(
        {"where": where}
    )


def carried_names(old: Run, new: Run) -> list[Edit]:
    """For two runs of the same rows. A new topic that has most of its posts from one old topic gets its theme, and its
    name too if it also has most of that topic's posts."""
    both = (old.row_labels != NO_TOPIC) & (new.row_labels != NO_TOPIC)
    common = cross_counts(old.row_labels[both], new.row_labels[both], (old.result.n_topics, new.result.n_topics))
    edits = []
    for source, topic in zip(*np.nonzero(common > new.result.sizes / 2), strict=True):
        if old.topics and old.names[source] and common[source, topic] > common[source].sum() / 2:
            edits.append(_naming(new.numbers[topic], old.topics.grouping.shown[old.numbers[source]]))
        if old.themes[source]:
            edits.append(Edit("theme", (new.numbers[topic],), old.themes[source]))
    return edits


def _naming(number: int, like: Topic) -> Edit:
    return Edit("rename", (number,), like.name, description=like.description, proposed_by=like.named_by)


def _as_shown(edits: Sequence[Edit], glossary: Glossary) -> Iterator[Edit]:
    """Proposed themes are named by words of the posts, and so follow the glossary."""
    for edit in edits:
        words = list({word for name in edit.theme_words for word in name})
        yield edit.reworded(dict(zip(words, glossary.shown(words), strict=True))) if words else edit


def _result(fitted: Run, topics: EditedTopics) -> TopicResult:
    """Merged and split topics take their words from their posts; the others keep the model's."""
    result, numbers, labels = fitted.result, np.array(list(topics.columns)), topics.labels
    sources = np.minimum(numbers, result.n_topics) - 1
    topic_word, top_words, top_weights = (
        result.topic_word[sources],
        result.top_words[sources],
        result.top_weights[sources],
    )
    if (regrouped := np.isin(numbers, list(topics.regrouped))).any():
        counts = counts_by_label(fitted.corpus, np.where(fitted.corpus.is_original, labels, NO_TOPIC), len(numbers))
        regrouped &= counts.any(axis=1)
        # A fit that was saved without names keeps the ranking of its day, and so the words that were published.
        is_early = result.name_words is None
        weights = class_tf_idf(counts) if is_early else marking_weights(fitted.corpus, labels, len(numbers))
        for topic in np.flatnonzero(regrouped):  # one at a time, since copies of all rows cost more than the work
            topic_word[topic] = counts[topic] / counts[topic].sum()
            top_words[topic] = rank_words(weights[topic, None], top_words.shape[1])[0]
            top_weights[topic] = weights[topic, top_words[topic]]
    return TopicResult(
        topic_word=topic_word,
        post_topic=topics.post_topic,
        top_words=top_words,
        top_weights=top_weights,
        edited_labels=labels,
    )
