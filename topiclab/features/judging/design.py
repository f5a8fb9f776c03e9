"""Making a study's items from topics and posts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from topiclab.features.judging.items import EMOTION, PRECISION, TOPIC_INTRUSION, WORD_INTRUSION, Item
from topiclab.features.judging.sources import Source
from topiclab.language.message import Message
from topiclab.result import NO_TOPIC
from topiclab.settings import Settings, param

JUDGED_WORDS = 20
_WORDS_BESIDE_INTRUDER = 5
_WORDS_OF_OPTION = 8
_LONGEST_POST = 600


@dataclass(frozen=True, kw_only=True)
class StudyDesign(Settings):
    name: str = param("", "Name of the study", help="Only you see it.", basic=True)
    judges: int = param(10, "Number of judges", help="More can be added later.", range=(1, 500), basic=True)
    precision: bool = param(
        True, "Rate topics and their words", help="Good or bad topic, then each word right or wrong: precision@n."
    )
    word_intrusion: bool = param(True, "Word intrusion", help="Find the word slipped in among a topic's top five.")
    topics_per_run: int | None = param(
        None, "Topics per run", help="Judge a random sample of this many topics, not all.", range=(1, 1000)
    )
    intrusion_posts: int = param(
        10, "Posts per run for topic intrusion", help="Find the topic that does not fit a post.", range=(0, 500)
    )
    topics_per_post: int = param(
        3,
        "Topics beside the intruder",
        help="Three is the published task. One suits posts that are too short for several topics.",
        range=(1, 3),
    )
    emotion_posts: int = param(
        0,
        "Posts for the lexicon check",
        help="Judges give emotions to this many random posts, and the lexicon is scored against them.",
        range=(0, 2000),
        basic=True,
    )
    seed: int = param(0, "Seed", help="Decides the samples and the intruders.", range=(0, 2**32 - 1))


def topic_items(source: Source, design: StudyDesign) -> Iterator[Item]:
    rng = np.random.default_rng(design.seed)
    worded = np.flatnonzero(source.result.top_weights[:, 0] > 0)
    for topic in sorted(rng.permutation(worded)[: design.topics_per_run].tolist()):
        if design.precision:
            yield Item(task=PRECISION, model=source.name, number=topic + 1, options=source.words(topic, JUDGED_WORDS))
        words = source.words(topic, _WORDS_BESIDE_INTRUDER)
        is_askable = design.word_intrusion and len(words) == _WORDS_BESIDE_INTRUDER
        if is_askable and (intruder := _intruding_word(source, topic, rng)):
            options = (*words, intruder)
            yield Item(task=WORD_INTRUSION, model=source.name, number=topic + 1, options=options, key=len(words))
    if len(worded) > design.topics_per_post:
        for post in _sample_posts(source, design):
            yield _topic_intrusion(source, post, worded, design.topics_per_post, rng)


def shortfalls(source: Source, design: StudyDesign, items: Sequence[Item]) -> Iterator[str]:
    """A note on each task for which the source gave fewer items than the design asks for."""
    name, topics = source.name, min(source.result.n_topics, design.topics_per_run or source.result.n_topics)
    counts = Counter(item.task for item in items if item.model == name)
    if design.precision and (made := counts[PRECISION]) < topics:
        yield Message("{name} gives {made:,} topics to rate, not {topics:,}: the other topics have no words.").format(
            name=name, made=made, topics=topics
        )
    if design.word_intrusion and (made := counts[WORD_INTRUSION]) < topics:
        yield Message("{name} gives {made:,} word intrusions, not {topics:,}: it has too few words or topics.").format(
            name=name, made=made, topics=topics
        )
    if (made := counts[TOPIC_INTRUSION]) < (posts := design.intrusion_posts):
        yield Message("{name} gives {made:,} topic intrusions, not {posts:,}: it has too few topics or posts.").format(
            name=name, made=made, posts=posts
        )


def emotion_items(
    texts: pa.Array, emotions: tuple[str, ...], label: Callable[[pa.Array], np.ndarray], design: StudyDesign
) -> list[Item]:
    """A simple random sample of the texts that are not empty. `label` gives the lexicon's answers for them."""
    readable = np.flatnonzero(pc.binary_length(texts).to_numpy())
    rows = np.sort(np.random.default_rng(design.seed).permutation(readable)[: design.emotion_posts])
    if not len(rows):
        return []
    sample = texts.take(rows)
    return [
        Item(task=EMOTION, options=emotions, text=text, number=int(row) + 1, key=int(key))
        for row, text, key in zip(rows, sample.to_pylist(), label(sample), strict=True)
    ]


def _intruding_word(source: Source, topic: int, rng: np.random.Generator) -> str | None:
    """One of the other topics' top ten words, from the half of them that is least likely in this topic."""
    result = source.result
    leading = np.delete(result.top_words[:, :10], topic, 0)[np.delete(result.top_weights[:, :10], topic, 0) > 0]
    own = result.top_words[topic, :JUDGED_WORDS][result.top_weights[topic, :JUDGED_WORDS] > 0]
    candidates = np.setdiff1d(leading, own)
    if not len(candidates):
        return None
    likelihood = result.topic_word[topic, candidates]
    return source.corpus.vocabulary[rng.choice(candidates[likelihood <= np.median(likelihood)])]


def _sample_posts(source: Source, design: StudyDesign) -> list[int]:
    """Distinct posts with a topic. The lots belong to the dataset's rows, so its runs are judged on the same posts."""
    corpus = source.corpus
    lots = np.random.default_rng(design.seed).random(len(source.dataset))[corpus.rows]
    posts = np.flatnonzero((corpus.originals == np.arange(len(corpus))) & (source.result.labels != NO_TOPIC))
    return posts[np.argsort(lots[posts])[: design.intrusion_posts]].tolist()


def _topic_intrusion(source: Source, post: int, topics: np.ndarray, beside: int, rng: np.random.Generator) -> Item:
    corpus, result = source.corpus, source.result
    words = corpus.words[corpus.starts[post] : corpus.starts[post + 1]]
    # Models that give a post one topic leave the rest tied: the likelihood of its words ranks those.
    fit = np.log(result.topic_word[np.ix_(topics, words)] + 1e-12).sum(axis=1)
    ranked = topics[np.lexsort((-fit, -result.post_topic[post, topics]))]
    shown = [*ranked[:beside], rng.choice(ranked[max(beside, len(ranked) // 2) :])]
    text = corpus.texts[post].as_py()
    return Item(
        task=TOPIC_INTRUSION,
        model=source.name,
        number=int(corpus.rows[post]) + 1,
        text=text if len(text) <= _LONGEST_POST else text[:_LONGEST_POST] + "…",
        options=tuple(" · ".join(source.words(topic, _WORDS_OF_OPTION)) for topic in shown),
        key=beside,
        shares=tuple(result.post_topic[post, shown].tolist()),
    )
