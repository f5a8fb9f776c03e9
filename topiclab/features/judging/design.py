"""Making a study's items from topics and posts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from topiclab.features.judging.items import EMOTION, PRECISION, TOPIC_INTRUSION, WORD_INTRUSION, Item
from topiclab.language.message import Message
from topiclab.result import NO_TOPIC
from topiclab.run import Run
from topiclab.settings import Settings, param

JUDGED_WORDS = 20
_WORDS_BESIDE_INTRUDER = 5
_WORDS_OF_OPTION = 8
_LONGEST_POST = 600


@dataclass(frozen=True, kw_only=True)
class StudyDesign(Settings):
    name: str = param("", "Name of the study", help="Only you see it.", basic=True)
    judges: int = param(10, "Number of judges", help="More can be added later.", range=(1, 500), basic=True)
    edited: bool = param(
        True,
        "Judge the topics as edited",
        help="After your merges, splits and hidden topics. Turn it off to judge them as the model left them.",
        basic=True,
    )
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


def topic_items(name: str, run: Run, design: StudyDesign) -> Iterator[Item]:
    """`name` is what the results will call the run."""
    rng = np.random.default_rng(design.seed)
    worded = np.flatnonzero(run.result.top_weights[:, 0] > 0)
    for topic in sorted(rng.permutation(worded)[: design.topics_per_run].tolist()):
        number, words = run.numbers[topic], tuple(run.topic_words(topic, JUDGED_WORDS))
        if design.precision:
            yield Item(task=PRECISION, model=name, number=number, options=words)
        is_askable = design.word_intrusion and len(words) >= _WORDS_BESIDE_INTRUDER
        if is_askable and (intruder := _intruding_word(run, topic, rng)):
            options = (*words[:_WORDS_BESIDE_INTRUDER], intruder)
            yield Item(task=WORD_INTRUSION, model=name, number=number, options=options, key=_WORDS_BESIDE_INTRUDER)
    if len(worded) > design.topics_per_post:
        for post in _sample_posts(run, design):
            yield _topic_intrusion(name, run, post, worded, design.topics_per_post, rng)


def shortfalls(name: str, run: Run, design: StudyDesign, items: Sequence[Item]) -> Iterator[str]:
    """A note on each task for which the run gave fewer items than the design asks for."""
    topics = min(run.result.n_topics, design.topics_per_run or run.result.n_topics)
    counts = Counter(item.task for item in items if item.model == name)
    if design.precision and (made := counts[PRECISION]) < topics:
        note = Message("{name} gives {made:,} topics to rate, not {topics:,}: the other topics have no words.")
        yield note.format(name=name, made=made, topics=topics)
    if design.word_intrusion and (made := counts[WORD_INTRUSION]) < topics:
        note = Message("{name} gives {made:,} word intrusions, not {topics:,}: it has too few words or topics.")
        yield note.format(name=name, made=made, topics=topics)
    if (made := counts[TOPIC_INTRUSION]) < design.intrusion_posts:
        note = Message("{name} gives {made:,} topic intrusions, not {posts:,}: it has too few topics or posts.")
        yield note.format(name=name, made=made, posts=design.intrusion_posts)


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


def _intruding_word(run: Run, topic: int, rng: np.random.Generator) -> str | None:
    """One of the other topics' top ten words, from the half of them that is least likely in this topic."""
    words, is_own = run.result.top_words, run.result.top_weights > 0
    candidates = np.setdiff1d(words[:, :10][is_own[:, :10]], words[topic][is_own[topic]][:JUDGED_WORDS])
    if not len(candidates):
        return None
    likelihood = run.result.topic_word[topic, candidates]
    return run.corpus.vocabulary[rng.choice(candidates[likelihood <= np.median(likelihood)])]


def _sample_posts(run: Run, design: StudyDesign) -> list[int]:
    """Distinct posts with a topic. The lots belong to the dataset's rows, so its runs are judged on the same posts."""
    corpus = run.corpus
    lots = np.random.default_rng(design.seed).random(len(run.dataset))[corpus.rows]
    posts = np.flatnonzero(corpus.is_original & (run.result.labels != NO_TOPIC))
    return posts[np.argsort(lots[posts])[: design.intrusion_posts]].tolist()


def _topic_intrusion(name: str, run: Run, post: int, topics: np.ndarray, beside: int, rng: np.random.Generator) -> Item:
    corpus, result = run.corpus, run.result
    words = corpus.words[corpus.starts[post] : corpus.starts[post + 1]]
    # Models that give a post one topic leave the rest tied: the likelihood of its words ranks those.
    fit = np.log(result.topic_word[np.ix_(topics, words)] + 1e-12).sum(axis=1)
    ranked = topics[np.lexsort((-fit, -result.post_topic[post, topics]))]
    shown = [*ranked[:beside], rng.choice(ranked[max(beside, len(ranked) // 2) :])]
    text = corpus.texts[post].as_py()
    return Item(
        task=TOPIC_INTRUSION,
        model=name,
        number=int(corpus.rows[post]) + 1,
        text=text if len(text) <= _LONGEST_POST else text[:_LONGEST_POST] + "…",
        options=tuple(" · ".join(run.topic_words(topic, _WORDS_OF_OPTION)) for topic in shown),
        key=beside,
        shares=tuple(result.post_topic[post, shown].tolist()),
    )
