import itertools

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import confusion_matrix, f1_score

from topiclab.features.judging.agreement import alpha_table, lexicon_tables
from topiclab.features.judging.intervals import estimate, holm, overall, paired_difference
from topiclab.features.judging.items import EMOTION, WORD_INTRUSION, Item
from topiclab.features.judging.ratings import Ratings


def units(*judges):
    return np.array([[np.nan if value == "." else int(value) for value in judge] for judge in judges]).T


def krippendorff_alpha(values):
    items = [Item(task=EMOTION, options=(), number=1)] * len(values)
    return alpha_table(Ratings(items, values, np.empty((len(values), 0, values.shape[1]))))["alpha"].item()


def test_alpha_of_krippendorffs_example():
    """Four observers and twelve units, from "Computing Krippendorff's Alpha-Reliability"."""
    values = units("123321412...", "1233224125.3", ".3332342251.", "12332441251.")
    assert krippendorff_alpha(values) == pytest.approx(0.743421, abs=1e-6)


def test_alpha_of_wikipedias_example():
    values = units(".....34121133.3", "1.213343.......", "..21344.21133.4")
    assert krippendorff_alpha(values) == pytest.approx(0.691, abs=5e-4)


@pytest.mark.parametrize("seed", range(5))
def test_alpha_equals_a_count_of_all_pairs(seed):
    rng = np.random.default_rng(seed)
    values = np.where(rng.random((15, 4)) < 0.3, np.nan, rng.integers(3, size=(15, 4)))
    rows = [row[~np.isnan(row)] for row in values if np.sum(~np.isnan(row)) > 1]
    pooled = np.concatenate(rows)
    observed = sum(a != b and 1 / (len(row) - 1) for row in rows for a, b in itertools.permutations(row, 2))
    expected = np.mean([a != b for a, b in itertools.permutations(pooled, 2)])
    assert krippendorff_alpha(values) == pytest.approx(1 - observed / len(pooled) / expected)


@pytest.mark.parametrize("judges", [("111", "111"), ("12.", "..1"), ("...", "...")])
def test_alpha_is_undefined_without_pairs_or_variety(judges):
    assert np.isnan(krippendorff_alpha(units(*judges)))


def test_judges_who_mostly_find_the_intruder_agree_beyond_chance():
    rng = np.random.default_rng(0)
    choices = np.where(rng.random((300, 6)) < 0.8, 5.0, rng.integers(6, size=(300, 6)))
    items = [Item(task=WORD_INTRUSION, options=tuple("abcdef"), number=1, key=5)] * 300
    found = alpha_table(Ratings(items, choices, np.empty((300, 0, 6)))).iloc[0]
    assert found["low"] < 0.8**2 < found["high"] < found["low"] + 0.1


def test_intervals_and_tests_agree_with_scipy():
    rng = np.random.default_rng(0)
    first, second = rng.uniform(0.3, 0.7, (8, 6)), rng.uniform(0.2, 0.7, (11, 6))
    found = estimate(first[0].mean(), first[0])
    assert (found.low, found.high) == pytest.approx(tuple(stats.ttest_1samp(first[0], 0).confidence_interval()))
    welch = stats.ttest_ind(first[:, 0], second[:, 0], equal_var=False)
    assert estimate(first[:, 0].mean() - second[:, 0].mean(), first[:, 0], second[:, 0]).p == pytest.approx(
        welch.pvalue
    )
    paired = stats.ttest_rel(first.mean(axis=0), second.mean(axis=0))
    assert paired_difference(first, second)["p_these_topics"] == pytest.approx(paired.pvalue)


@pytest.mark.parametrize("pooled", [False, True])
def test_intervals_cover_the_truth_though_topics_and_judges_both_vary(pooled):
    rng = np.random.default_rng(1)
    covered, false_alarms = [], []
    for _ in range(400):
        leniency = rng.normal(0, 0.08, 5)
        first, second = 0.5 + leniency + rng.normal(0, 0.15, (2, 12, 1)) + rng.normal(0, 0.1, (2, 12, 5))
        first[rng.random(first.shape) < 0.15] = np.nan
        found = overall(first, pooled)
        covered.append(found.low < 0.5 < found.high)
        false_alarms.append(paired_difference(first, second, pooled)["p"] < 0.05)
    assert 0.93 < np.mean(covered) < 0.99
    assert 0.01 < np.mean(false_alarms) < 0.07


def test_a_judge_of_one_model_only_is_left_out_of_the_comparison():
    found = paired_difference(np.array([[0.5, 0.7, 0.0]]), np.array([[0.4, 0.4, np.nan]]))
    assert (found["difference"], found["judges"], found["first_ahead"]) == (pytest.approx(0.2), 2, 2)


def test_holm():
    assert holm(np.array([0.04, np.nan, 0.01, 0.03])) == pytest.approx([0.06, np.nan, 0.03, 0.06], nan_ok=True)


def test_the_lexicon_is_scored_against_the_majority_as_scikit_learn_would():
    rng = np.random.default_rng(2)
    truth, said = rng.integers(4, size=(2, 60))
    choices = np.column_stack([truth, truth, rng.integers(4, size=60)]).astype(float)
    choices[0], choices[1], choices[2, 1:] = [0, 1, np.nan], np.nan, np.nan
    items = [Item(task=EMOTION, options=tuple("abcde"), number=1, key=key) for key in said]
    tables = lexicon_tables(Ratings(items, choices, np.empty((60, 0, 3))))
    summary = tables["lexicon"].iloc[0]
    assert list(summary[["scored", "tied", "unanswered", "emotions"]]) == [58, 1, 1, 4]
    assert summary["macro_f1"] == pytest.approx(f1_score(truth[2:], said[2:], average="macro"))
    assert (tables["lexicon_confusion"].iloc[:4, 1:5] == confusion_matrix(truth[2:], said[2:])).all(axis=None)
