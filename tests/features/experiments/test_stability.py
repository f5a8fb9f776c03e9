import numpy as np
import pytest

import topiclab
from topiclab.features.experiments.stability import side_by_side, stability_table, topic_stability
from topiclab.workflow.findings import refit_with_other_seeds


def test_a_worked_case_with_one_partner_each():
    topics = ["abcd", "abce", "wxyz"]
    kept = topic_stability(topics, [["wxyz", "abce", "abcd"], ["abcd", "wxqr"], ["mnop"]])
    assert kept.tolist() == [[1, 1, 1], [1, 0, 0.5], [0, 0, 0]]
    assert topic_stability([[], "ab"], [[[], "ab"]]).tolist() == [[0, 1]]


def test_planted_topics_come_back_and_those_of_noise_only_through_general_words(planted_posts):
    def stability(posts):
        run = topiclab.fit(posts, model="lda", topics=4, sweeps=100)
        return stability_table(run, refit_with_other_seeds(run, 2))[["stability", "own_words"]].mean()

    planted = stability(planted_posts())
    assert planted["stability"] > 0.85 and planted["own_words"] > 8
    even_noise = np.random.default_rng(0).choice(sorted(set(" ".join(planted_posts()["text"]).split())), (600, 9))
    assert stability(planted_posts().assign(text=list(map(" ".join, even_noise))))["stability"] < 0.5
    assert stability(planted_posts(topics=1, words=400))["own_words"] < 5


def test_side_by_side_pairs_by_words_across_vocabularies(planted_posts):
    posts = planted_posts()
    first = topiclab.fit(posts, model="fusion", topics=4)
    second = topiclab.fit(posts[posts["planted"] != "0"], model="fusion", topics=3)
    assert first.corpus.vocabulary != second.corpus.vocabulary
    table = side_by_side(first, second)
    assert sorted(table["first_topic"]) == [1, 2, 3, 4]
    assert table["similarity"][:3].tolist() == pytest.approx([1, 1, 1], abs=0.02)
    assert table["shared_words"][:3].min() >= 9 and np.isnan(table["similarity"][3])
    alone = first.row_labels == table["first_topic"][3] - 1
    assert set(posts["planted"][alone]) == {"0"}
