"""Finding posts."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from datetime import date

import numpy as np

from topiclab import typed
from topiclab.features.emotions.result import Emotions
from topiclab.labels import Labels
from topiclab.run import Run
from topiclab.text.subset import Subset, holds_any
from topiclab.text.word_forms import base_forms
from topiclab.text.word_rules import WordRules
from topiclab.workflow.emotions import find_emotions


def find_posts(
    run: Run,
    query: str = "",
    *,
    topics: Collection[int] = (),
    groups: Collection[str] = (),
    first_day: date | None = None,
    last_day: date | None = None,
    emotions: Collection[str] = (),
    scored: Emotions | None = None,
    codes: Iterable[tuple[Labels, Collection[str]]] = (),
) -> np.ndarray:
    """The dataset positions of the posts of the run's subset that meet every condition given.

    A post must hold every word, or "quoted phrase", of the query; `vaccin*` matches any ending. `topics` are positions.
    `codes` pairs the labels of a scheme with the categories wanted.
    """
    dataset, subset = run.dataset, Subset.of(run)
    found, days = subset.holds.copy(), dataset.times.astype("datetime64[D]")
    if terms := typed.search_terms(query):
        rules = WordRules(subset.preparation)
        for term in terms:
            found &= _holds(run, rules, term)
    if topics:
        found &= np.isin(run.row_labels, list(topics))
    if groups:
        found &= False if dataset.groups is None else dataset.groups.isin(groups).to_numpy()
    if first_day:
        found &= days >= np.datetime64(first_day)
    if last_day:
        found &= days <= np.datetime64(last_day)
    if emotions:
        found &= (scored or find_emotions(subset)).labels.posts_in(emotions)
    for labels, names in codes:
        found &= labels.posts_in(names) if names else True
    return np.flatnonzero(found)


def _holds(run: Run, rules: WordRules, term: str) -> np.ndarray:
    """Whether each row has the term or a synonym as written, or a word that the run counts or shows as the term."""
    originals = [word for word, display in run.glossary.entries.items() if display.lower() == term.lower()]
    terms = [term, *originals] if run.glossary.is_used else [term]
    found = holds_any(run.dataset.text_array, [form for own in terms for form in (own, *rules.synonyms_of(own))])
    corpus, wanted = run.fitted.corpus, set(map(rules.key_of, terms))
    words = np.array([base in wanted for base in base_forms(corpus)], np.int32)
    found[corpus.rows] |= corpus.counts @ words > 0
    return found
