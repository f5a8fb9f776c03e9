import dataclasses

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import topiclab
from tests.streams import drawn, labels_of, stream
from topiclab.errors import InputError
from topiclab.features.trends.event import around_event
from topiclab.features.trends.result import Trends
from topiclab.features.trends.slopes import Slopes
from topiclab.text.subset import Subset
from topiclab.workflow.demo import demo_dataset

MONTHS = np.arange(12)
HARD = {"authors": 40, "stay": True, "floods": 10}


def trends(labels, period="month", **more):
    subset = Subset(labels.dataset)
    return Trends(labels, subset, subset.periods(period), **more)


def change_of(labels, name="t7", **more):
    return trends(labels, **more).changes.set_index("category").loc[name]


def by_month(chances_of, groups_in, months=12, posts=600, seed=0):
    """`chances_of(month, group)` are those of the topics, and `groups_in(month)` post equally much."""
    rng = np.random.default_rng(seed)
    month = np.repeat(np.arange(months), posts)
    group = np.concatenate([rng.choice(groups_in(own), posts) for own in range(months)])
    topics = drawn(rng, np.array([chances_of(*both) for both in zip(month, group, strict=True)]))
    times = (np.datetime64("2020-01") + month).astype("datetime64[D]") + rng.integers(0, 28, len(month))
    return labels_of(topics, times=times, group=group)


def test_the_line_and_the_curve_are_those_of_fixed_effects_in_statsmodels():
    labels = stream(0, authors=12, stay=True, focus=50, gain=MONTHS / 200)
    found, posts = trends(labels), pd.DataFrame({"y": 1.0 * (labels.of_post == 0), "author": labels.dataset.authors})
    posts["month"] = found.periods.of_post
    posts["x"] = (line := Slopes(found.held.curves).line)[posts["month"]]
    assert np.allclose(line, MONTHS / 11, atol=0.005)
    ours = found.changes.set_index("category").loc["t0"]
    within = smf.ols("y ~ x + C(author)", posts).fit(cov_type="cluster", cov_kwds={"groups": posts["author"]})
    assert ours["change"] == pytest.approx(100 * within.params["x"])
    assert ours["pooled_change"] == pytest.approx(100 * smf.ols("y ~ x", posts).fit().params["x"])
    by_month = smf.ols("y ~ x + C(author)", posts).fit(cov_type="cluster", cov_kwds={"groups": posts["month"]})
    assert 0.95 < (ours["high"] - ours["low"]) / 392 / max(within.bse["x"], by_month.bse["x"]) < 1.6
    levels = smf.ols("y ~ 0 + C(month) + C(author)", posts).fit().params.to_numpy()[:12]
    curve = found.shares.query("category == 't0'")
    assert np.diff(curve["share"]) == pytest.approx(np.diff(levels))
    assert np.average(curve["share"], weights=curve["total"]) == pytest.approx(posts["y"].mean())


@pytest.mark.parametrize("kind", [{}, {"bursts": 0.3}, {**HARD, "bursts": 0.3}, {"authors": 40}], ids=str)
def test_with_no_change_few_runs_name_one_and_intervals_hold_zero(kind):
    runs = [trends(stream(seed, posts=3000, **kind)).changes for seed in range(45)]
    assert np.mean([(run["verdict"] != "unclear").any() for run in runs]) <= 0.07
    assert np.mean([(run["low"] <= 0) & (run["high"] >= 0) for run in runs]) >= 0.92


@pytest.mark.parametrize("seed", range(3))
def test_planted_changes_are_found_sized_and_dated_among_heavy_authors_and_floods(seed):
    def planted(gain):
        return change_of(stream(seed, posts=20_000, gain=gain, **HARD))

    rise, step, peak = map(planted, (0.05 * MONTHS / 11, 0.06 * (MONTHS < 7), 0.1 * (MONTHS == 4)))
    assert rise["verdict"] == "rose" and rise["low"] < 5 < rise["high"]
    assert (step["verdict"], step["shape"], step["period"]) == ("fell", "step", "2020-08")
    assert (peak["verdict"], peak["period"]) == ("peaked", "2020-05") and peak["size"] == pytest.approx(10, abs=3)
    assert peak["sentence"].startswith("Peaked in 2020-05, ")


@pytest.mark.parametrize("month", [10, 11])
def test_a_late_burst_is_no_rise(month):
    assert change_of(stream(0, gain=0.3 * (month == MONTHS)))["verdict"] == "peaked"


@pytest.mark.parametrize("groups_in", [lambda month: [0, 1, 2][: 2 + (month > 5)], lambda month: [2 * (month > 5)]])
def test_an_account_that_joins_is_no_trend_and_is_pointed_out(groups_in):
    labels = by_month(lambda _, group: [0.2, 0.2, 0.6] if group == 2 else [0.49, 0.49, 0.02], groups_in)
    found = trends(labels)
    own, curve = change_of(labels, "t2"), found.shares.query("category == 't2'")
    assert (own["verdict"], own["pooled_verdict"]) == ("unclear", "rose") and "Pooled" in own["sentence"]
    assert np.ptp(curve["share"]) < 0.1 < 0.18 < np.ptp(curve["pooled_share"])
    joins = found.breaks.set_index("name").loc["2"]
    assert abs(joins["date"] - pd.Timestamp("2020-07-01")).days <= 7 and joins["before"] < 0.05
    assert change_of(labels, "t2", hold_mix=False)["verdict"] == "rose"


def test_an_outbreak_is_not_drawn_into_the_months_of_an_account_that_ignores_it():
    def chances(month, group):
        return [0.3, 0.7] if month == 9 and group else [0.998, 0.002]

    found = trends(by_month(chances, lambda month: [0] if month < 6 else [0, 1, 2]))
    assert found.shares.query("category == 't1'")["share"][:6].max() < 0.015


def test_a_flood_counts_once_and_is_no_peak():
    labels = stream(0)
    flood = np.flatnonzero(labels.dataset.times.astype("M8[M]") == np.datetime64("2020-06"))[:300]
    originals = np.where(np.isin(np.arange(6000), flood), flood[0], np.arange(6000))
    of_post = np.where(originals == flood[0], 7, labels.of_post)
    found = trends(dataclasses.replace(labels, of_post=of_post, originals=originals))
    june = found.shares.query("category == 't7' and period == '2020-06'").iloc[0]
    assert found.findings.empty and june["share"] < 0.15 < 0.5 < june["pooled_share"]
    assert any("299 posts" in note for note in found.notes)


def test_groups_of_one_period_each_cannot_be_held_constant_and_it_says_so():
    found = trends(by_month(lambda month, _: [1, 0.2 + month / 4], lambda month: [month], months=4))
    assert found.held.within == "pooled" and any("Too few" in note for note in found.notes)
    assert found.findings.set_index("category")["verdict"].to_dict() == {"t0": "fell", "t1": "rose"}


def test_few_periods_are_judged_by_shorter_ones_and_one_date_is_refused():
    labels = stream(0, months=3, gain=[0, 0.1, 0.2])
    found = trends(labels, "year")
    assert change_of(labels, period="year")["verdict"] == "rose" and "by week" in found.notes[-1]
    assert len(found.shares) == 8 and len(found.finer_shares) == 8 * 14
    same_day = labels_of(labels.of_post, times=np.full(6000, np.datetime64("2020-01-01")))
    with pytest.raises(InputError, match="one date"):
        _ = trends(same_day).changes


@pytest.mark.parametrize("seed", range(40))
def test_any_small_file_gets_numbers_or_a_message(seed):
    rng = np.random.default_rng(seed)
    count, span = rng.choice([2, 5, 30, 300]), rng.choice([1, 40, 3000, 10**5, 10**7])
    times = np.datetime64("2020-01-01T00:00:00") + 60 * rng.integers(0, span, count).astype("m8[s]")
    times[1:][rng.random(count - 1) < 0.1] = np.datetime64("NaT")
    columns = {role: rng.integers(0, rng.choice([1, 3, 8, 5000]), count) for role in ("author", "group")[seed % 3 :]}
    labels = labels_of(rng.integers(-1, rng.integers(1, 4), count), list("abcd"), times, **columns)
    for ask in (
        lambda: trends(labels, rng.choice(["month", "year", "week"])),
        lambda: around_event(labels, Subset(labels.dataset), np.nanmax(times)),
    ):
        try:
            found = ask()
            table = found.changes if isinstance(found, Trends) else found.table
        except InputError:
            continue
        assert (
            len(table) == 4
            and not (table["low"] > table["high"]).any()
            and not table["sentence"].str.contains("nan").any()
        )
        if isinstance(found, Trends):
            assert not (found.shares["share"] > found.shares["high"] + 1e-9).any() and len(found.breaks) <= 10


def test_before_and_after_is_the_difference_within_groups():
    def chances(month, group):
        return [1 - (own := 0.1 + 0.3 * (group == 2) + 0.1 * (month >= 8)), own]

    labels = by_month(chances, lambda month: [0, 1, 2, 2, 2][: 3 + 2 * (month >= 8)])
    found = around_event(labels, Subset(labels.dataset), np.datetime64("2020-09-01"), 120)
    days = (labels.dataset.times - np.datetime64("2020-09-01")) / np.timedelta64(1, "D")
    posts = pd.DataFrame({"y": labels.of_post, "group": labels.dataset.groups, "after": 1 * (days >= 0)})
    theirs = smf.ols("y ~ after + C(group)", posts[(days >= -120) & (days < 120)]).fit()
    ours = found.findings.set_index("category").loc["t1"]
    assert ours["difference"] / 100 == pytest.approx(theirs.params["after"]) == ours["after"] - ours["before"]
    assert ours["low"] < 10 < ours["high"] and ours["high"] - ours["low"] < 1.5 * 392 * theirs.bse["after"]
    with pytest.raises(InputError, match="one side"):
        around_event(labels, Subset(labels.dataset), np.datetime64("2019-01-01"))


@pytest.mark.parametrize("period", ["month", "week"])
def test_stark_changes_are_found_though_most_topics_come_and_go(period):
    run = topiclab.fit(demo_dataset("english"))
    table = run.trends(period=period).table
    found = table[table["verdict"] != "unclear"]
    verdicts = dict(zip(found["topic_name"].str.split(" · ").str[0], found["verdict"], strict=True))
    assert verdicts.keys() == {"flood", "flu", "robots"} and verdicts["flood"] == "peaked"
    assert period == "month" or (verdicts["flu"], verdicts["robots"]) == ("fell", "rose")
