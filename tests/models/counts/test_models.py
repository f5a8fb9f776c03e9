"""What every model that works from word counts must do."""

import dataclasses
import functools

import numpy as np
import pytest

from tests.corpora import corpus_from_tokens
from topiclab.errors import InputError
from topiclab.models import make_model
from topiclab.models.fitting import fit_corpus
from topiclab.progress import Progress
from topiclab.result import labels_of
from topiclab.scores.evaluator import nmi

QUICK = {"sweeps": 100}
CASES = {
    **{
        weighting: ("weighted-lda", {"weighting": weighting, "pilot_sweeps": 50, **QUICK})
        for weighting in ("category-utility", "bdc", "tf-bdc", "tf-idf", "none")
    },
    **{name: (name, {"sweeps": 40}) for name in ("dmm", "gpu-dmm", "gltm-like")},
    "ptm": ("ptm", {"pseudo_documents": 100, **QUICK}),
    "sptm": ("sptm", {"pseudo_documents": 100, **QUICK}),
    "wetm-like": ("wetm-like", QUICK),
    "nmf": ("nmf", {}),
}
every_case = pytest.mark.parametrize("case", CASES)
THEMES = np.arange(500) % 4


def model_of(case, **settings):
    name, quick = CASES[case]
    return make_model(name, {"topics": 4} | quick | settings)


@functools.cache
def planted():
    rng = np.random.default_rng(0)
    posts = [[f"{theme}-{word}" for word in rng.integers(25, size=5)] + [f"any{rng.integers(6)}"] for theme in THEMES]
    return corpus_from_tokens(posts)


@functools.cache
def fitted(case, seed=0):
    done = []
    progress = Progress(lambda share, _: done.append(share))
    return fit_corpus(model_of(case, seed=seed), planted().select(np.arange(400)), progress), done


def final_likelihood(result):
    return result.tables["convergence"]["log_likelihood"].iloc[-1] if result.tables else 0


@every_case
def test_finds_planted_topics_and_labels_unseen_posts(case):
    # Now and then a chain settles with two themes in one topic, so the likeliest of three is judged.
    result = max((fitted(case, seed)[0] for seed in range(3)), key=final_likelihood)
    unseen = labels_of(model_of(case).assign(result, planted().select(np.arange(400, 500))))
    assert nmi(THEMES, np.concatenate([result.labels, unseen])) > 0.95
    for topic in range(4):
        assert len({word[0] for word in result.words_of(topic, planted().vocabulary, 10)} - {"a"}) == 1
    np.testing.assert_allclose(result.topic_word.sum(axis=1), 1, atol=1e-4)
    np.testing.assert_allclose(result.post_topic.sum(axis=1), 1, atol=1e-4)


@every_case
def test_a_post_has_the_same_shares_fitted_alone_or_in_a_batch(case):
    model, (result, _) = model_of(case), fitted(case)
    together = model.assign(result, planted())
    np.testing.assert_allclose(together[:400], result.post_topic, atol=1e-4)
    for post in (0, 7, 499):
        np.testing.assert_array_equal(model.assign(result, planted().select(np.array([post])))[0], together[post])


@every_case
def test_a_refit_with_other_threads_is_the_same(case, monkeypatch):
    first, _ = fitted(case)
    monkeypatch.setenv("TOPICLAB_THREADS", "3")
    again = fit_corpus(model_of(case), planted().select(np.arange(400)))
    np.testing.assert_array_equal(again.post_topic, first.post_topic)


@every_case
def test_progress_only_advances_and_samplers_leave_a_trace(case):
    result, done = fitted(case)
    assert done[-1] <= 1 and (np.diff(done) > -1e-9).all()
    if case != "nmf":
        trace = result.tables["convergence"]["log_likelihood"]
        assert np.isfinite(trace).all() and trace.iloc[-1] > trace.iloc[0]


@every_case
@pytest.mark.parametrize(
    ("posts", "topics"),
    [([["a"]], 1), ([["a"], ["a", "a"], ["a"] * 3], 3), ([["a", "b"], ["c"], ["b"] * 900 + ["d"] * 900], 2)],
    ids=["one word", "more topics than words", "a long post"],
)
def test_tiny_corpora_with_an_unused_word(case, posts, topics):
    corpus = corpus_from_tokens(posts)
    corpus = dataclasses.replace(corpus, vocabulary=(*corpus.vocabulary, "unused"))
    with np.errstate(divide="raise", invalid="raise", over="raise"):
        result = fit_corpus(model_of(case, topics=topics), corpus)
    assert np.isfinite(result.post_topic).all() and np.isfinite(result.topic_word).all()
    shown = {word for topic in range(result.n_topics) for word in result.words_of(topic, corpus.vocabulary)}
    assert shown and "unused" not in shown
    with pytest.raises(InputError, match="fewer distinct posts"):
        fit_corpus(model_of(case, topics=4), corpus)


def test_nmf_shares_are_the_least_squares_answer():
    from scipy.optimize import nnls
    from sklearn.feature_extraction.text import TfidfTransformer

    result, _ = fitted("nmf")
    rows = TfidfTransformer().fit_transform(planted().counts[:400]).toarray()
    loadings = np.array([nnls(result.topic_word.T, row)[0] for row in rows[:40]])
    np.testing.assert_allclose(result.post_topic[:40], loadings / loadings.sum(axis=1, keepdims=True), atol=1e-4)


@pytest.mark.parametrize("case", ["wetm-like", "gpu-dmm"])
def test_pretrained_vectors_join_words_that_never_meet(case, tmp_path):
    """Each theme is written in two dialects with no word in common, so only the vectors can pair them."""
    rng, themes = np.random.default_rng(0), np.arange(240) % 4
    posts = [[f"{post % 8}-{word}" for word in rng.integers(5, size=3)] for post in range(240)]
    lines = [
        f"{dialect}-{word} " + " ".join(map(str, np.eye(4)[dialect % 4] + rng.normal(0, 0.02, 4)))
        for dialect in range(8)
        for word in range(5)
    ]
    (tmp_path / "vectors.txt").write_text("\n".join(lines[1:]))
    strong = (
        {"vector_weight": 100.0, "sweeps": 300} if case == "wetm-like" else {"promotion": 1.0, "word_similarity": 0.4}
    )
    result = fit_corpus(
        model_of(case, topics=4, word_vectors=str(tmp_path / "vectors.txt"), **strong), corpus_from_tokens(posts)
    )
    assert nmi(themes, result.labels) > 0.95
    assert "39 of the 40 words" in " ".join(result.notes)


def test_two_sources_of_vectors_are_refused():
    with pytest.raises(InputError, match="one place only"):
        make_model("wetm-like", {"word_vectors": "a.txt", "encoder": "b"})


def test_dmm_drops_the_topics_that_it_does_not_need():
    result = fit_corpus(model_of("dmm", topics=30), planted())
    assert 4 <= result.n_topics <= 8 and result.sizes.min() > 0
    assert result.notes == (f"{30 - result.n_topics} of the 30 topics were empty and were dropped.",)
