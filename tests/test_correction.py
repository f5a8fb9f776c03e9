import functools

import numpy as np
import pytest

from tests import streams
from topiclab.agreement import agreement
from topiclab.correction import Evidence
from topiclab.labels import Labels


@functools.cache
def posts(count):
    return streams.labels_of([0] * count).dataset


def labels_of(said, chances, sample):
    answers = np.where(np.isin(np.arange(len(said)), sample), said, -1)
    evidence = Evidence(chances.argmax(axis=1), answers, np.asarray(sample), chances)
    names, labels = list("abcd"[: chances.shape[1]]), np.where(answers >= 0, said, evidence.guesses)
    return Labels(posts(len(said)), "kind", names, labels, evidence)


def bins_of(of_post):
    return Labels(posts(len(of_post)), "bin", [str(number) for number in range(of_post.max() + 1)], of_post)


def scored(said, shares, rng, clearness=1.2):
    """The true chances of a scorer that sees each answer through noise."""
    seen = clearness * np.eye(len(shares))[said] + rng.standard_normal((len(said), len(shares)))
    chances = shares * np.exp(clearness * seen)
    return chances / chances.sum(axis=1, keepdims=True)


def test_a_worked_case_agrees_with_ppi_python():
    """ppi-python 0.2.3: `ppi_mean_ci(y[sample], f[sample], f[~sample], alpha=0.05)`. Its interval is symmetric."""
    rows = np.arange(20_000)
    f = rows * 37 % 101 / 101 * 0.9 + 0.05
    y, sample = rows * 61 % 103 / 103 < 0.15 + 0.6 * f, rows * rows % 10007 < 150
    found = labels_of(1 - y, np.column_stack([f, 1 - f]), rows[sample]).shares().iloc[0]
    assert found["share"] == pytest.approx(0.4367986, abs=0.001)
    assert (found["low"], found["high"]) == pytest.approx((0.38501793, 0.48857927), abs=0.002)
    assert (found["basis"], found["checked"]) == ("checked", 314)


@pytest.mark.parametrize("scorer", ["good", "biased", "useless", "backwards"])
def test_intervals_cover_common_rare_and_absent_categories_whatever_the_scorer(scorer):
    rng, shares = np.random.default_rng(0), np.array([0.6, 0.39, 0.01, 0])
    said = rng.choice(4, 4000, p=shares)
    good = scored(said, shares + 0.001, rng, 1.6)
    skewed = good * [1, 8, 8, 50]
    chances = {
        "good": good,
        "biased": skewed / skewed.sum(axis=1, keepdims=True),
        "useless": rng.permutation(good),
        "backwards": good[:, [1, 0, 3, 2]],
    }[scorer]
    true, covered = np.bincount(said, minlength=4) / 4000, []
    for _ in range(150):
        labels = labels_of(said, chances, rng.choice(4000, 200, replace=False))
        found = labels.shares()
        assert found["share"].min() >= 0 and found["share"].sum() == pytest.approx(1)
        covered.append((found["low"] <= true) & (true <= found["high"]))
    assert np.mean(covered, axis=0).min() >= 0.9
    narrower = 1 - agreement(labels).width / agreement(labels).width_alone
    assert narrower > (0.1 if scorer in ("good", "biased") else -0.03)


def test_with_all_posts_checked_the_shares_are_peoples():
    rng = np.random.default_rng(0)
    said, by = rng.integers(3, size=25), bins_of(np.arange(25) % 4)
    found = labels_of(said, rng.dirichlet([1, 1, 1], 25), np.arange(25)).shares(by)
    expected = Labels(posts(len(said)), "kind", list("abc"), said).shares(by)
    assert set(found["basis"]) == {"checked"}
    assert found[["share", "low", "high"]].to_numpy() == pytest.approx(expected[["share", "low", "high"]].to_numpy())


def test_a_change_between_periods_with_few_checks_is_not_flattened():
    rng, period = np.random.default_rng(0), np.arange(20_000) % 20
    said = (rng.random(20_000) < np.where(period < 10, 0.2, 0.6)).astype(int)
    chances, by = scored(said, np.array([0.6, 0.4]), rng, 0.9), bins_of(period)
    assert chances[period >= 10, 1].mean() - chances[period < 10, 1].mean() < 0.15
    gaps = [
        labels_of(said, chances, rng.choice(20_000, 300, replace=False)).difference(by, "15", "5").iloc[1]
        for _ in range(30)
    ]
    assert np.mean([gap["difference"] for gap in gaps]) == pytest.approx(0.4, abs=0.08)
    assert np.mean([gap["low"] <= 0.4 <= gap["high"] for gap in gaps]) >= 0.9
    assert {gap["basis"] for gap in gaps} == {"borrowed"}


def test_borrowed_intervals_allow_for_differences_that_the_scorer_cannot_see():
    rng, group = np.random.default_rng(0), np.arange(20_000) % 20
    said = (rng.random(20_000) < np.linspace(0.25, 0.75, 20)[group]).astype(int)
    true, chances = np.bincount(group, said) / 1000, rng.dirichlet([5, 5], 20_000)
    found = [
        labels_of(said, chances, rng.choice(20_000, 300, replace=False)).shares(bins_of(group))[1::2] for _ in range(20)
    ]
    assert np.mean([(rows["low"] <= true) & (true <= rows["high"]) for rows in found]) >= 0.88


def test_merged_shares_are_sums_and_a_part_of_the_posts_borrows():
    rng = np.random.default_rng(0)
    said, by = rng.integers(3, size=2000), bins_of(np.minimum(np.arange(2000) // 100, 3))
    labels = labels_of(said, scored(said, np.ones(3) / 3, rng), rng.choice(2000, 100, replace=False))
    fine = labels.shares(by)["share"].to_numpy().reshape(-1, 3)
    merged = labels.merged("side", ["ac", "b"], np.array([0, 1, 0])).shares(by)
    assert merged["share"][::2].tolist() == pytest.approx(fine[:, 0] + fine[:, 2])
    assert merged["basis"][::2].tolist() == ["borrowed"] * 3 + ["checked"]
    assert labels.within(by.of_post == 0).shares()[["total", "basis"]].iloc[0].tolist() == [100, "borrowed"]


def test_agreement_is_scikit_learns_and_foretells_the_width():
    from sklearn.metrics import cohen_kappa_score, f1_score

    rng = np.random.default_rng(0)
    said, order = rng.integers(3, size=5000), rng.permutation(5000)
    chances = scored(said, np.ones(3) / 3, rng)
    found, pairs = (
        agreement(labels_of(said, chances, order[:200])),
        (said[order[:200]], chances.argmax(axis=1)[order[:200]]),
    )
    assert (found.kappa, found.macro_f1) == pytest.approx(
        (cohen_kappa_score(*pairs), f1_score(*pairs, average="macro"))
    )
    assert found.width_after == pytest.approx(agreement(labels_of(said, chances, order[:300])).width, rel=0.05)
