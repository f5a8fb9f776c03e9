import functools

import numpy as np
import pytest

import topiclab
from tests.corpora import corpus_from_tokens
from topiclab.models.counts.dmm import DMM
from topiclab.models.counts.lda import LDA
from topiclab.models.extension import NO_WORD, Extension, learn_extension, written_counts
from topiclab.progress import SILENT
from topiclab.result import TopicResult
from topiclab.scores.evaluator import nmi

THEMES = np.arange(600) % 3


@functools.cache
def planted():
    rng = np.random.default_rng(0)
    return corpus_from_tokens([[f"{theme}-{word}" for word in rng.integers(100, size=6)] for theme in THEMES])


def test_each_word_is_followed_by_its_own_added_words():
    corpus = corpus_from_tokens([["a", "b", "a"], ["c"], ["b"]])
    extension = Extension(np.array([[2, 1], [NO_WORD, NO_WORD], [0, NO_WORD]], np.int32))
    extended, written = extension.apply(corpus)
    assert ["".join(extended.tokens(post)) for post in range(3)] == ["acbbacb", "ca", "b"]
    np.testing.assert_array_equal(extended.words[written], corpus.words)
    np.testing.assert_array_equal(
        (corpus.counts + corpus.counts @ extension.links()).toarray(), extended.counts.toarray()
    )
    assert extension.of_post(corpus, 0) == [("a", ["c", "b"]), ("b", []), ("a", ["c", "b"])]


def test_added_words_share_their_theme_and_pass_the_least_similarity():
    extension, table = learn_extension(planted(), 3, 0.0, 0, SILENT)
    assert (table["word"].str[0] == table["added"].str[0]).mean() > 0.95
    assert len(table) == extension.added.size and (table["word"] != table["added"]).all()
    least = float(table["cosine"].median())
    fewer, kept = learn_extension(planted(), 3, least, 0, SILENT)
    assert len(kept) == (table["cosine"] > least).sum() == (fewer.added != NO_WORD).sum()


def test_written_counts_in_a_worked_case():
    corpus = corpus_from_tokens([["a", "a", "b"], ["b"], ["a"]])
    topic_word, post_topic = np.array([[0.75, 0.25], [0.25, 0.75]]), np.array([[0.5, 0.5], [0, 1], [0, 0]])
    result = TopicResult.ranked_by(topic_word, topic_word=topic_word, post_topic=post_topic)
    np.testing.assert_allclose(written_counts(corpus, result), [[1.5, 0.25], [0.5, 1.75]], atol=1e-6)


@pytest.mark.parametrize("kind", [LDA, DMM])
def test_reports_hold_written_words_and_new_posts_are_extended_alike(kind):
    model, corpus = kind(topics=3, sweeps=60, added_words=2), planted()
    result = model.fit(corpus).by_size()
    assert nmi(THEMES, result.labels) > 0.95
    for topic in range(3):
        written = corpus.select(np.flatnonzero(result.labels == topic)).word_counts
        np.testing.assert_allclose(result.topic_word[topic], written / written.sum(), atol=1e-3)
        assert np.abs(result.by_topic["extended_topic_word"][topic] - written / written.sum()).max() > 5e-3
    np.testing.assert_allclose(model.assign(result, corpus), result.post_topic, atol=1e-5)
    np.testing.assert_allclose(model.assign(result, corpus.select(np.array([7])))[0], result.post_topic[7], atol=1e-5)


def test_no_added_words_is_the_plain_model():
    model = LDA(topics=3, sweeps=5)
    np.testing.assert_array_equal(model.fit(planted()).topic_word, model._fit(planted(), SILENT).topic_word)


@pytest.mark.parametrize("name", ["weighted-lda", "gpu-dmm", "sptm", "wetm-like", "nmf"])
def test_a_saved_extended_run_labels_its_posts_as_it_fitted_them(name, planted_posts, tmp_path):
    posts = planted_posts(150)
    run = topiclab.fit(posts, name, topics=4, added_words=1, **({} if name == "nmf" else {"sweeps": 20}))
    assert "extension" in run.result.tables and "word_weights" not in run.result.tables
    topiclab.save(run, tmp_path / "run")
    labelled = topiclab.label(topiclab.load(tmp_path / "run"), posts)
    np.testing.assert_allclose(labelled["topic_share"], run.posts()["topic_share"], atol=2e-4)
