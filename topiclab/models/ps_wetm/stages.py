"""PS-WETM's stages in order. Fits of the same posts share the stages on whose settings they agree."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from topiclab.corpus import Corpus
from topiclab.kernels.lda import LdaSampler
from topiclab.language.message import Message
from topiclab.models.base import FEWER_TOPICS, Stages, require_posts
from topiclab.models.chain import run_chain
from topiclab.models.extension import Extension, extension_note, learn_extension
from topiclab.models.ps_wetm.gibbs import added_weight, first_topics, post_priors, post_shares, softmax
from topiclab.models.ps_wetm.reader import Reader
from topiclab.models.ps_wetm.skipgram import WordVectors, train_skipgram
from topiclab.models.ps_wetm.start import cluster_posts
from topiclab.progress import Progress
from topiclab.result import TopicResult
from topiclab.vectors.libraries import require
from topiclab.vectors.words import training_seconds

if TYPE_CHECKING:
    from topiclab.models.ps_wetm import PSWETM

Tables = dict[str, pd.DataFrame]


def skipgram_tokens(model: PSWETM, tokens: int) -> int:
    """Training is bounded by tokens: many passes over few posts, and a part of one pass over very many."""
    return max(round(model.training * min(50 * tokens, 4_000_000)), 1)


def joint_tokens(model: PSWETM, tokens: int) -> int:
    return max(round(model.training * min(10 * tokens, 1_000_000)), 1)


def stage_seconds(model: PSWETM, tokens: int) -> dict[str, float]:
    size = model.dimensions / 96 * (1 + model.context_words) / 6
    return {
        "extension": training_seconds(tokens) if model.added_words else 0,
        "words": 0.2 + skipgram_tokens(model, tokens) * size * 2e-6,
        "joint": 2 + joint_tokens(model, tokens) * size * 5e-6 if model.joint_training else 0,
        "lda": 0.3 + tokens * (1 + model.added_words) * (model.sweeps + 20) * (10 + model.topics / 10) * 1e-9,
    }


def fit_stages(model: PSWETM, stages: Stages, progress: Progress) -> TopicResult:
    corpus = stages.corpus
    require(*model.libraries())
    require_posts(corpus, model.topics)
    seconds = stage_seconds(model, len(corpus.words))
    cuts = np.cumsum([0, *seconds.values()]) / sum(seconds.values())
    parts = {stage: progress.part(cuts[place], min(cuts[place + 1], 1)) for place, stage in enumerate(seconds)}

    key: tuple[Any, ...] = "ps-wetm", model.seed, model.added_words, model.added_similarity
    extension, tables = stages.once(key, lambda: _extend(model, corpus, parts["extension"]))
    key += model.position_sensitivity, model.dimensions, model.context_words, model.training
    words = stages.once(key, lambda: _learn_words(model, corpus, extension, parts["words"]))
    reader, losses, notes = _learn_topics(model, corpus, extension, words, parts["joint"])
    return _sample(model, corpus, extension, reader, {**losses, **tables}, notes, parts["lda"])


def _extend(model: PSWETM, corpus: Corpus, progress: Progress) -> tuple[Extension, Tables]:
    if not model.added_words:
        return Extension(np.zeros((corpus.n_words, 0), np.int32)), {}
    extension, table = learn_extension(corpus, model.added_words, model.added_similarity, model.seed, progress)
    return extension, {"extension": table}


def _learn_words(model: PSWETM, corpus: Corpus, extension: Extension, progress: Progress) -> WordVectors:
    return train_skipgram(
        corpus,
        extension.added,
        width=model.dimensions,
        window=model.context_words,
        positions=model.position_sensitivity,
        tokens=skipgram_tokens(model, len(corpus.words)),
        seed=model.seed,
        progress=progress,
    )


def _learn_topics(
    model: PSWETM, corpus: Corpus, extension: Extension, words: WordVectors, progress: Progress
) -> tuple[Reader, Tables, list[str]]:
    progress(0, "Clustering posts")
    rng, notes = np.random.default_rng(model.seed), list[str]()
    start, topic_vectors = cluster_posts(corpus, words.inputs, model.topics, rng)
    if (found := len(topic_vectors)) < model.topics:
        notes.append(FEWER_TOPICS.format(found=found, topics=model.topics))
    if not model.joint_training:
        return start, {}, notes
    if corpus.lengths.max() < 2:
        return start, {}, [*notes, Message("No post has two words, so there was no context to train on.")]

    from topiclab.models.ps_wetm.joint import Batches, best_device, train_jointly
    from topiclab.models.ps_wetm.network import Network

    if (device := best_device()) != "cpu":
        notes.append(
            Message("The joint stage ran on a graphics card, where the same seed may give slightly other topics.")
        )
    network = Network(words, start, topic_vectors, model.attention, rng).to(device)
    batches = Batches(corpus, extension.added, model.context_words, rng)
    tokens = joint_tokens(model, len(corpus.words))
    losses = train_jointly(network, batches, tokens, model.sparsity / found, progress)
    return network.reader(), {"losses": losses}, notes


def _sample(
    model: PSWETM,
    corpus: Corpus,
    extension: Extension,
    reader: Reader,
    tables: Tables,
    notes: list[str],
    progress: Progress,
) -> TopicResult:
    progress(0, "Reading posts")
    extended, written = extension.apply(corpus)
    post_weights = reader.post_weights(corpus)
    n_topics = post_weights.shape[1]
    sampler = LdaSampler(
        extended,
        n_topics,
        alpha=post_priors(post_weights, model.prior_weight),
        beta=model.beta,
        seed=model.seed,
        weights=np.where(written, np.float32(1), np.float32(added_weight(extension))),
        # An added word starts in the topic of the word that brought it.
        first_topics=first_topics(corpus, post_weights, reader.word_weights())[np.cumsum(written) - 1],
    )
    trace = run_chain(sampler, model.sweeps, progress.part(0.1, 0.95))
    extended_topic_word = sampler.topic_word().astype(np.float32)
    cells = sampler.token_topics()[written].astype(np.int64) * corpus.n_words + corpus.words
    counts = np.bincount(cells, minlength=n_topics * corpus.n_words).reshape(n_topics, -1)
    topic_word = (counts + model.beta) / (counts + model.beta).sum(axis=1, keepdims=True)
    return TopicResult.ranked_by(
        topic_word * (counts > 0),
        topic_word=topic_word,
        post_topic=post_shares(corpus, extension, post_weights, model.prior_weight, extended_topic_word),
        by_topic={"anchors": reader.anchors, "extended_topic_word": extended_topic_word},
        arrays={"added_words": extension.added, **reader.arrays()},
        tables={"ps_wetm": _summary(post_weights), **tables, "convergence": trace},
        notes=(*notes, *([extension_note(corpus, extended)] if model.added_words else [])),
    )


def _summary(post_weights: np.ndarray) -> pd.DataFrame:
    """`largest_weight` is the mean over posts of the largest p_k."""
    return pd.DataFrame({"largest_weight": [float(softmax(post_weights).max(axis=1).mean())]})
