"""How far two fits found the same topics."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from topiclab.language.translate import t
from topiclab.result import TopicResult
from topiclab.run import Run
from topiclab.scores.pairing import best_pairs, topic_similarity

Topics = Sequence[Sequence[str]]


def first_words(result: TopicResult, vocabulary: Sequence[str]) -> list[list[str]]:
    return [[vocabulary[word] for word in words] for words in result.word_lists()]


def topic_stability(topics: Topics, others: Sequence[Topics]) -> np.ndarray:
    """(other fits, K): the share of each topic's top words that its match in another fit has too.

    Topics are matched one to one, so two cannot both claim the same partner. One that is left without gets 0.
    """
    numbers = {word: number for number, word in enumerate({word: None for words in topics for word in words})}

    def holds(fit: Topics) -> sparse.csr_array:
        known = [[numbers[word] for word in words if word in numbers] for words in fit]
        starts = np.cumsum([0, *map(len, known)])
        columns = np.array([word for words in known for word in words], int)
        return sparse.csr_array((np.ones(len(columns)), columns, starts), (len(fit), len(numbers)))

    own, lengths = holds(topics), np.array([max(len(words), 1) for words in topics])
    kept = np.zeros((len(others), len(topics)))
    for row, other in zip(kept, others, strict=True):
        pairs = best_pairs((own @ holds(other).T).toarray() / lengths[:, None])
        row[pairs.first] = pairs.similarity
    return kept


def stability_table(run: Run, others: Sequence[Topics]) -> pd.DataFrame:
    """A row per topic: its `stability` (the mean over the other fits) and the `least` in any of them.

    `own_words` counts its top words that no other topic has: general words come back with any seed, and prove nothing.
    """
    topics = first_words(run.result, run.fitted.corpus.vocabulary)
    kept, holders = topic_stability(topics, others), Counter(word for words in topics for word in words)
    return pd.DataFrame(
        {
            "topic": run.numbers,
            "posts": run.result.sizes,
            "words": [", ".join(run.topic_words(topic)) for topic in range(len(topics))],
            "stability": kept.mean(axis=0),
            "least": kept.min(axis=0),
            "own_words": [sum(holders[word] == 1 for word in words) for words in topics],
        }
    )


def stability_sentence(table: pd.DataFrame, seeds: int) -> str:
    return t(
        "The fit was repeated with other seeds ({seeds}). On average {share:.0%} of a topic's top 10 words came back, "
        "and {steady} of the {topics} fitted topics kept at least half of theirs with every seed.",
        seeds=seeds,
        share=table["stability"].mean(),
        steady=int((table["least"] >= 0.5).sum()),
        topics=len(table),
    )


def side_by_side(first: Run, second: Run) -> pd.DataFrame:
    """Two runs' topics in pairs, the most alike first, and then those without a partner. Vocabularies may differ."""
    vocabulary = pd.Index(dict.fromkeys((*first.fitted.corpus.vocabulary, *second.fitted.corpus.vocabulary)).keys())

    def spread(run: Run) -> np.ndarray:
        weights = np.zeros((run.result.n_topics, len(vocabulary)), np.float32)
        weights[:, vocabulary.get_indexer(list(run.fitted.corpus.vocabulary))] = run.result.topic_word
        return weights

    matching = best_pairs(topic_similarity(spread(first), spread(second)))
    left, right = (first_words(run.result, run.fitted.corpus.vocabulary) for run in (first, second))
    pairs: list[tuple[int | None, int | None, float]] = sorted(zip(*matching, strict=True), key=lambda pair: -pair[2])
    pairs += [(topic, None, np.nan) for topic in range(len(left)) if topic not in matching.first]
    pairs += [(None, topic, np.nan) for topic in range(len(right)) if topic not in matching.second]
    rows = []
    for a, b, similarity in pairs:
        row: dict[str, object] = {"similarity": similarity}
        for side, run, topic in (("first", first, a), ("second", second, b)):
            row[f"{side}_topic"] = None if topic is None else run.numbers[topic]
            row[f"{side}_posts"] = None if topic is None else run.result.sizes[topic]
            row[f"{side}_words"] = "" if topic is None else ", ".join(run.topic_words(topic))
        row["shared_words"] = None if a is None or b is None else len(set(left[a]) & set(right[b]))
        rows.append(row)
    whole = ("first_topic", "first_posts", "second_topic", "second_posts", "shared_words")
    return pd.DataFrame(rows).astype(dict.fromkeys(whole, "Int64"))
