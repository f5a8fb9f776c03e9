import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import topiclab
from topiclab.features.topics.tables import topic_table
from topiclab.models.fusion import scorer
from topiclab.models.fusion.consensus import agreed, stability
from topiclab.models.fusion.count import choose_count
from topiclab.models.fusion.posts import Posts
from topiclab.scores.evaluator import nmi
from topiclab.vectors.cooccurrence import cooccurrence_vectors
from topiclab.workflow.demo import demo_dataset


@pytest.mark.parametrize("topics", [3, 7, 12, 20])
def test_chooses_the_planted_number_and_finds_the_topics(planted_posts, topics):
    run = topiclab.fit(planted_posts(150 * topics, topics), label_column="planted")
    assert run.info.topics == topics
    assert run.info.scores["nmi"] > 0.98
    assert topics in run.result.tables["topic_count"]["topics"].tolist()


@pytest.mark.parametrize("topics", [2, 10, 40])
def test_gives_the_number_asked_for(planted_posts, topics):
    run = topiclab.fit(planted_posts(1500), topics=topics)
    assert run.info.topics == topics
    assert run.result.sizes.min() > 0


@pytest.mark.parametrize("language", ["chinese", "english"])
def test_finds_the_demo_themes(language):
    run = topiclab.fit(demo_dataset(language), label_column="theme")
    assert 7 <= run.info.topics <= 12
    assert run.info.scores["nmi"] > 0.85


def test_a_clear_peak_wins_and_a_ripple_does_not():
    evidence = pd.DataFrame({"topics": [2, 3, 4, 5, 6, 7], "information": [5, 8, 9, 9.5, 9.95, 10]})
    assert choose_count(evidence.assign(separation=[0.3, 0.4, 0.5, 0.45, 0.55, 0.6]))[0] == 2
    assert choose_count(evidence.assign(separation=[0.1, 0.2, 0.3, 0.29, 0.35, 0.4]))[0] == 4
    assert choose_count(evidence.assign(separation=[0.3, 0.4, 0.5, 0.49, 0.55, 0.6]))[0] == 5, "strongly separate"


def test_word_vectors_equal_a_dense_svd_of_positive_pmi():
    rng = np.random.default_rng(0)
    holds = (rng.random((200, 12)) < 0.25).astype(np.float32)
    pairs = holds.T @ holds
    contexts = pairs.sum(0) ** 0.75
    with np.errstate(divide="ignore"):
        pmi = np.maximum(np.log(pairs / pairs.sum(1, keepdims=True) / (contexts / contexts.sum())), 0)
    axes, values, _ = np.linalg.svd(pmi)
    vectors = cooccurrence_vectors(sparse.csr_array(holds), 5, rng)
    assert vectors @ vectors.T == pytest.approx(axes[:, :5] * values[:5] @ axes[:, :5].T, abs=1e-3)


def test_topics_span_both_languages():
    table = pd.concat([demo_dataset(language).table.iloc[::3] for language in ("chinese", "english")])
    posts = topiclab.fit(table, text_column="text").posts()
    same = {"暴雨洪水": "Storm and flood", "流感": "Winter flu", "街头美食": "Eating out", "猫狗宠物": "Dogs and pets"}
    found = [posts["topic"][posts["theme"].isin(pair)].value_counts(normalize=True) for pair in same.items()]
    assert min(shares.iloc[0] for shares in found) > 0.9
    assert len({shares.index[0] for shares in found}) == len(same)


def test_posts_that_share_no_word_meet_through_the_shipped_vectors():
    subjects = [
        "pizza pasta, burger fries, noodles soup, salad sandwich, cheese bread, steak sausage",
        "soccer goalkeeper, tennis tournament, basketball referee, rugby stadium, hockey playoffs, baseball league",
        "vaccine infection, doctor hospital, fever cough, surgery patient, cancer therapy, nurse clinic",
    ]
    posts = pd.DataFrame([(text, str(n)) for n, texts in enumerate(subjects) for text in texts.split(", ")])
    run = topiclab.fit(posts.set_axis(["text", "subject"], axis=1), topics=3, label_column="subject")
    assert run.info.scores["nmi"] == pytest.approx(1)


def test_shares_are_less_sure_of_a_post_between_two_topics(planted_posts):
    table = planted_posts(600, 4)
    run = topiclab.fit(table, topics=4)
    first, second = (table["text"][table["planted"] == label].head(100).to_numpy() for label in "01")
    torn = topiclab.label(run, list(first + " " + second))["topic_share"]
    assert torn.notna().mean() > 0.8
    assert torn.mean() < 0.8 < 0.9 < run.posts()["topic_share"].mean()


def test_a_post_that_fits_no_topic_is_turned_away_and_counted(planted_posts):
    table, strangers = planted_posts(4000, 4), planted_posts(40, 40, seed=1).query("planted > '5'")["text"]
    with_one_known_word = (strangers + " " + table["text"][0].split()[0]).to_list()
    run = topiclab.fit(table["text"].to_list()[:3500] + with_one_known_word[:1], topics=4)
    assert run.posts()["left_out"].iloc[-1] == "fits no topic"
    assert run.info.rows["fits no topic"] == 1
    assert set(topiclab.label(run, with_one_known_word)["left_out"]) == {"fits no topic"}
    assert topiclab.label(run, table[3500:])["topic"].notna().all()


def test_labelling_the_fitted_posts_repeats_the_fit():
    table = demo_dataset("english").table.iloc[::5]
    run = topiclab.fit(table, duplicates="keep")
    columns = ["topic", "topic_share"]
    pd.testing.assert_frame_equal(topiclab.label(run, table)[columns], run.posts()[columns], atol=2e-4)


def test_a_real_topic_is_stable_and_an_arbitrary_part_of_one_is_not(planted_posts):
    table = planted_posts(900, 3)
    assert topic_table(topiclab.fit(table, topics=3))["stability"].min() > 0.98
    assert topic_table(topiclab.fit(table, topics=12))["stability"].mean() < 0.8


def test_the_consensus_mends_what_each_labelling_gets_wrong():
    rng = np.random.default_rng(0)
    truth = rng.integers(5, size=500)
    noisy = [np.where(rng.random(500) < 0.3, rng.integers(5, size=500), truth) for _ in range(16)]
    labellings = np.array([rng.permutation(5)[labels] for labels in noisy])
    assert nmi(agreed(labellings), truth) == pytest.approx(1)


def test_stability_by_hand():
    labels = np.array([0, 0, 0, 0, 1, 1, -1])
    one_post_moved, both_joined = [1, 1, 1, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 1]
    assert stability(labels, 2, np.array([one_post_moved, both_joined])).tolist() == [(3 / 4 + 1) / 2, (1 + 0) / 2]


def test_the_discriminants_are_those_of_linear_discriminant_analysis(monkeypatch):
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

    monkeypatch.setattr(scorer, "_EVEN_SPREAD", 0)
    monkeypatch.setattr(scorer, "_POSTS_FOR_SPREAD", 0)
    rng = np.random.default_rng(0)
    labels = rng.integers(3, size=300)
    vectors = (rng.normal(size=(3, 4))[labels] + rng.normal(size=(300, 4)) @ rng.normal(size=(4, 4))).astype("f4")
    nothing = np.zeros(300, int)
    posts = Posts(sparse.csr_array(np.ones((300, 1), "f4")), vectors, nothing, nothing[:1], nothing)
    ours = scorer.Learner(posts, alpha=0, beta=1, kappa=50).from_labels(labels)
    peer = LinearDiscriminantAnalysis(solver="lsqr").fit(vectors, labels)
    assert ours.directions == pytest.approx(peer.coef_, rel=0.01, abs=0.01)
    assert ours.offsets[:, 0] - np.log(300) == pytest.approx(peer.intercept_, rel=0.01, abs=0.01)
