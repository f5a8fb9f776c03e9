import dataclasses
import functools

import numpy as np
import pytest

from tests.corpora import corpus_from_tokens
from topiclab.errors import InputError
from topiclab.models.base import Stages
from topiclab.models.fitting import fit_corpus
from topiclab.models.ps_wetm import PSWETM
from topiclab.progress import SILENT, Progress
from topiclab.result import labels_of
from topiclab.scores.evaluator import nmi
from topiclab.store.runs import load_result, save_result

THEMES = np.arange(700) % 4
MODEL = PSWETM(topics=4, dimensions=24, sweeps=20)


@functools.cache
def planted():
    rng = np.random.default_rng(0)
    posts = [[f"{theme}-{word}" for word in rng.integers(40, size=7)] + [f"any{rng.integers(6)}"] for theme in THEMES]
    return corpus_from_tokens(posts)


def known():
    return planted().select(np.arange(600))


@functools.cache
def fitted():
    done, previews = [], []
    progress = Progress(lambda share, _: done.append(share), lambda name, _: previews.append(name))
    return fit_corpus(MODEL, known(), progress), done, previews


def test_finds_planted_topics_and_a_saved_result_labels_unseen_posts(tmp_path):
    save_result(fitted()[0], tmp_path)
    result = load_result(tmp_path)
    together = MODEL.assign(result, planted())
    assert nmi(THEMES, labels_of(together)) > 0.95
    np.testing.assert_allclose(together[:600], result.post_topic, atol=1e-4)
    for post in (0, 7, 699):
        np.testing.assert_array_equal(MODEL.assign(result, planted().select(np.array([post])))[0], together[post])


def test_topics_are_counts_of_the_written_words():
    result = fitted()[0]
    # A word that a topic never got has β alone, which gives the topic's size.
    counts = result.topic_word / result.topic_word.min(axis=1, keepdims=True) * MODEL.beta - MODEL.beta
    np.testing.assert_allclose(counts.sum(axis=0), known().word_counts, atol=0.01)


def test_progress_advances_and_the_word_loss_falls():
    result, done, previews = fitted()
    assert done[-1] <= 1 and (np.diff(done) > -1e-9).all() and "losses" in previews
    losses = result.tables["losses"]["word_loss"]
    assert losses.iloc[-3:].mean() < losses.iloc[:3].mean()


def test_other_threads_and_shared_stages_give_the_same_result(monkeypatch):
    monkeypatch.setenv("TOPICLAB_THREADS", "3")
    stages = Stages(known())
    MODEL.changed({"topics": 2, "attention": False}).fit_variant(stages, SILENT)
    np.testing.assert_array_equal(MODEL.fit_variant(stages, SILENT).by_size().post_topic, fitted()[0].post_topic)


@pytest.mark.parametrize(
    ("posts", "topics"),
    [
        ([["a"]], 1),
        ([["a"], ["b"], ["c"]], 2),
        ([["a"], ["a", "a"], ["a"] * 3], 3),
        ([["a", "b"], ["c"], ["b"] * 200 + ["d"] * 200], 2),
    ],
    ids=["one word", "no contexts", "more topics than words", "a long post"],
)
def test_tiny_corpora_with_an_unused_word(posts, topics):
    corpus = corpus_from_tokens(posts)
    corpus = dataclasses.replace(corpus, vocabulary=(*corpus.vocabulary, "unused"))
    model = MODEL.changed({"topics": topics})
    result = fit_corpus(model, corpus)
    assert np.isfinite(result.post_topic).all() and np.isfinite(result.topic_word).all()
    assert result.n_topics == topics or "told apart" in " ".join(result.notes)
    shown = {word for topic in range(result.n_topics) for word in result.words_of(topic, corpus.vocabulary)}
    assert shown and "unused" not in shown
    unseen = dataclasses.replace(corpus, words=np.full_like(corpus.words, corpus.n_words - 1))
    np.testing.assert_allclose(model.assign(result, unseen).sum(axis=1), 1, atol=1e-5)
    with pytest.raises(InputError, match="fewer distinct posts"):
        fit_corpus(MODEL, corpus)
