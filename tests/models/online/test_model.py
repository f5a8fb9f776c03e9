import dataclasses
import functools

import numpy as np
import pytest

from tests.corpora import corpus_from_tokens
from topiclab.features.evolution.tables import window_counts
from topiclab.features.experiments import windows as scoring
from topiclab.models import make_model
from topiclab.models.fitting import fit_corpus
from topiclab.models.online import model as online
from topiclab.store.runs import load_result, save_result
from topiclab.workflow import online as workflow

MODELS = ("olda", "online-lda", "psolda")
SETTINGS = {"topics": 10, "slice_length": "day", "sweeps": 100}
GOOD, BAD = ["happy", "wonderful", "love"], ["terrible", "awful", "angry"]
NEW_DAY, TURN_DAY = 3, 6


@pytest.fixture(autouse=True)
def little_training(monkeypatch):
    monkeypatch.setattr(online, "TOKENS_TO_TRAIN_ON", 100_000)


@functools.cache
def stream(seed=0):
    """Eight days of six themes. Theme 6 comes on NEW_DAY, and praise turns into complaint on TURN_DAY."""
    rng, zipf = np.random.default_rng(seed), 1 / np.arange(1, 31) / (1 / np.arange(1, 31)).sum()
    days = np.repeat(np.arange(8), 200)
    themes = rng.integers(np.where(days >= NEW_DAY, 7, 6))
    posts = [
        [f"t{theme}w{word}" for word in rng.choice(30, 8, p=zipf)] + [rng.choice(BAD if day >= TURN_DAY else GOOD)]
        for day, theme in zip(days, themes, strict=True)
    ]
    return corpus_from_tokens(posts, np.datetime64("2020-01-01") + days), themes


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", MODELS)
def test_a_planted_topic_is_flagged_in_the_first_window_that_holds_it(name, seed):
    corpus, themes = stream(seed)
    result = fit_corpus(make_model(name, {**SETTINGS, "seed": seed}), corpus)
    topics = result.tables["window_topics"]
    new = topics[topics["status"] == "new"]
    # Window 1 holds days 0 and 1, so day d first comes into window d.
    assert set(new.loc[new["words"].str.startswith("t6"), "window"]) == {NEW_DAY}
    assert set(new["window"]) <= {NEW_DAY, TURN_DAY}
    # A number means one theme: that of the planted topic is on hardly any post of another.
    labelled = np.isin(result.labels + 1, new.loc[new["window"] == NEW_DAY, "topic"])
    assert (themes[labelled] == 6).mean() > 0.9
    assert labelled[themes == 6].mean() > 0.6


@pytest.mark.parametrize("seed", range(3))
def test_c_falls_in_the_window_where_sentiment_turns(seed):
    settings = {**SETTINGS, "window_slices": 1, "seed": seed}
    windows = fit_corpus(make_model("psolda", settings), stream(seed)[0]).tables["windows"]
    assert np.isnan(windows["c"][0])
    assert (windows["c"][1:TURN_DAY] == 0.5).all()
    assert windows["c"][TURN_DAY] < 0.001
    assert windows["c"][TURN_DAY + 1] > 100 * windows["c"][TURN_DAY]
    assert windows["negative"][TURN_DAY - 1] == 0 < 6 < windows["negative"][TURN_DAY]
    assert windows["new"][NEW_DAY] >= 1


def test_psolda_is_online_twitter_lda_while_sentiment_is_steady():
    steady = stream()[0].select(np.arange(200 * TURN_DAY))
    first, second = (fit_corpus(make_model(name, SETTINGS), steady) for name in ("online-lda", "psolda"))
    assert np.array_equal(first.post_topic, second.post_topic)


def test_the_vocabulary_and_the_counts_follow_the_window():
    corpus, _ = stream()
    result = fit_corpus(make_model("olda", SETTINGS), corpus)
    counts, windows = window_counts(result), result.tables["windows"]
    for place in range(len(windows)):
        part = corpus.select(np.arange(200 * place, 200 * (place + 2)))
        assert np.array_equal(counts[10 * place : 10 * (place + 1)].sum(axis=0), part.word_counts)
        assert windows["words"][place] == np.count_nonzero(part.word_counts)
    assert (result.tables["window_topics"].groupby("window")["posts"].sum() == 400).all()


def test_every_post_has_a_topic_and_a_saved_run_gives_it_the_same_again(tmp_path):
    corpus, themes = stream()
    times = corpus.times.copy()
    times[::10], times[1] = np.datetime64("NaT"), np.datetime64("2019-06-01")
    corpus, model = dataclasses.replace(corpus, times=times), make_model("online-lda", SETTINGS)
    result = fit_corpus(model, corpus)
    assert result.post_topic.sum(axis=1) == pytest.approx(1, abs=1e-4)
    assert "in no window: 161, of which 160 have no date" in result.notes[-1]
    leading = np.array([corpus.vocabulary[word][:2] for word in result.top_words[:, 0]])
    assert (leading[result.labels] == [f"t{theme}" for theme in themes])[::10].mean() > 0.9

    save_result(result, tmp_path)
    some = np.array([1, 10, 11, 1599])
    assert model.assign(load_result(tmp_path), corpus.select(some)) == pytest.approx(result.post_topic[some], abs=1e-4)


def test_a_theme_that_returns_has_its_old_number():
    themes = [0, 1] * 30 + [1, 2] * 30 + [0, 2] * 30
    posts = [[f"t{theme}w{word}" for word in range(6)] for theme in themes]
    corpus = corpus_from_tokens(posts, np.datetime64("2020-01-01") + np.repeat([0, 1, 2], 60))
    result = fit_corpus(make_model("online-lda", {**SETTINGS, "topics": 2, "window_slices": 1}), corpus)
    assert result.n_topics == len(set(zip(themes, result.labels, strict=True))) == 3


def test_no_topic_gets_a_new_number_at_zero():
    assert fit_corpus(make_model("olda", {**SETTINGS, "new_below": 0}), stream()[0]).n_topics == 10


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize("topics", [1, 3])
def test_a_tiny_corpus_of_one_word_a_day(name, topics):
    corpus = corpus_from_tokens([["a"]] * 9 + [["b"]] * 9, np.datetime64("2020-01-01") + np.repeat([0, 1], 9))
    result = fit_corpus(make_model(name, {**SETTINGS, "topics": topics, "window_slices": 1}), corpus)
    assert np.isfinite(result.topic_word).all()
    assert result.labels[0] != result.labels[-1]


def test_a_held_out_post_is_in_no_window_of_any_model(monkeypatch):
    seen, scored, perplexity = set(), [], scoring.perplexity

    def spy(topic_word, fitted, held_out):
        seen.update(fitted.rows)
        scored.extend(held_out.rows)
        return perplexity(topic_word, fitted, held_out)

    monkeypatch.setattr(scoring, "perplexity", spy)
    table = workflow.perplexity_by_window(stream()[0], SETTINGS)
    assert (len(seen), len(set(scored)), seen & set(scored)) == (1440, 160, set())
    assert table.groupby("model").size().to_dict() == dict.fromkeys(MODELS, 7)
    assert table["perplexity"].between(15, 60).all()
    assert table.loc[table["window"] == 1, "perplexity"].nunique() == 1
