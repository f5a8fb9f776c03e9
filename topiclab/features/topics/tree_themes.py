"""Themes, proposed from a broad level of the tree."""

from __future__ import annotations

import numpy as np

from topiclab.errors import InputError
from topiclab.features.topics.tree import holders, tree_of
from topiclab.naming import CANDIDATES, choose_names
from topiclab.result import NO_TOPIC, leading_words, marking_weights
from topiclab.run import Run


def theme_counts(run: Run) -> range:
    """How many themes can be proposed."""
    return range(2, min(run.result.n_topics, len(tree_of(run)) + 2))


def proposed_themes(run: Run, themes: int) -> tuple[tuple[str, ...], ...]:
    """For each topic, the words that name its theme: that broad topic which holds most of its posts."""
    if themes not in theme_counts(run):
        raise InputError("Ask for at least two themes, and for fewer than there are topics.")
    of_topic = np.unique(holders(run, themes), return_inverse=True)[1]
    corpus, of_post = run.fitted.corpus, np.append(of_topic, NO_TOPIC)[run.result.labels]
    candidates = leading_words(marking_weights(corpus, of_post, of_topic.max() + 1), CANDIDATES)
    names = choose_names(corpus, of_post, dict(enumerate(candidates)))
    return tuple(tuple(corpus.vocabulary[word] for word in names[theme]) for theme in of_topic)
