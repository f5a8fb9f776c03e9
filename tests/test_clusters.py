import numpy as np
import pyarrow as pa
import pytest
import statsmodels.api as sm
from statsmodels.stats.proportion import proportion_confint

import topiclab
from tests.streams import labels_of, stream, usual_shares
from topiclab.features.topics.labels import topic_labels
from topiclab.labels import Labels
from topiclab.periods import split_periods
from topiclab.text.copies import originals_of


@pytest.mark.parametrize(
    "kind",
    [{}, {"authors": 40}, {"authors": 16, "stay": True, "focus": 0.3}, {"floods": 20}, {"authors": 40, "floods": 20}],
    ids=str,
)
def test_intervals_hold_the_true_share_and_are_not_much_wider_than_they_must_be(kind):
    streams = [stream(seed, **kind) for seed in range(25)]
    tables = [own.shares(split_periods(own.dataset.times, "month"))[["share", "low", "high"]] for own in streams]
    (share, low, high), truth = np.concatenate(tables).T, np.tile(usual_shares(8), 12 * 25)
    assert np.mean((low <= truth) & (truth <= high)) > 0.93
    assert np.mean(high - low) < 1.2 * 2 * 1.96 * np.std(share - truth)


def test_with_many_authors_the_interval_is_that_of_clustered_errors():
    labels = stream(0, posts=40_000, authors=600, months=6)
    ours, is_first = labels.shares().iloc[0], 1.0 * (labels.of_post == 0)
    theirs = sm.OLS(is_first, np.ones(40_000)).fit(cov_type="cluster", cov_kwds={"groups": labels.dataset.authors})
    assert (ours["low"], ours["high"]) == pytest.approx(theirs.conf_int()[0], abs=0.001)
    assert ours["high"] - ours["low"] > 3 * np.diff(proportion_confint(ours["count"], 40_000))


def test_authors_are_no_sample_where_they_are_few_or_are_what_is_compared():
    topics = np.arange(600) // 25 % 3
    wilson = labels_of(topics).shares()
    assert labels_of(topics, author=np.arange(600) // 200).shares().equals(wilson)
    assert labels_of(topics, author=["[deleted]", "", "匿名"] * 200).shares().equals(wilson)
    labels = labels_of(topics, author=np.arange(600) // 50, group=np.arange(600) // 50)
    by_author = labels.shares(Labels.of_groups(labels.dataset))
    np.testing.assert_allclose(
        by_author["low"], proportion_confint(by_author["count"], 50, method="wilson")[0], atol=1e-6
    )
    assert (labels.shares()["high"] > wilson["high"] + 0.05).all()


def test_copies_are_found_in_unprepared_text_but_a_few_common_words_are_none():
    texts = [
        "Win a brand new phone today, just follow us and share this post with code 4411",
        "win a brand new phone today just follow us and share this post with code 98",
        "Win a brand new phone today, just follow us and share this post with Anna",
        "转发这条微博，关注我们，就有机会赢取最新款手机一部，编号甲",
        "转发这条微博关注我们，就有机会赢取最新款手机一部，编号乙",
        "The river has risen again and the road to the old bridge is closed",
        "很好",
        "很好",
        "",
    ]
    assert originals_of(pa.array(["skipped", *texts])[1:]).tolist() == [0, 0, 0, 3, 3, 5, 6, 7, 8]


@pytest.mark.parametrize("duplicates", ["keep", None])
def test_a_flood_does_not_make_shares_of_topics_or_emotions_exact(duplicates):
    rng = np.random.default_rng(0)
    subjects = ["river rain flood bridge road storm boat", "cat dog vet puppy kitten leash paw"]
    posts = [" ".join(rng.choice(subjects[post % 2].split(), 4)) for post in range(200)]
    posts += ["What a wonderful prize, win a lovely phone, follow us and share this happy post"] * 200
    run = topiclab.fit(posts, "lda", topics=2, sweeps=5, **{"duplicates": duplicates} if duplicates else {})
    for labels in (topic_labels(run), topiclab.emotions(posts).labels):
        largest = labels.shares().nlargest(1, "share").iloc[0]
        assert largest["high"] - largest["low"] > 0.5
