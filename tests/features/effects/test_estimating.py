from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy.stats.contingency import association
from statsmodels.stats.multitest import multipletests

from tests.features.effects.studies import STUDIES, ask, rates, with_columns
from tests.streams import drawn, labels_of, stream
from topiclab import InputError
from topiclab.correction import Evidence
from topiclab.features.effects import wording
from topiclab.features.trends.overlays import Series
from topiclab.workflow.labelled import looks_of


@pytest.fixture(scope="module")
def posts():
    """Synthetic: t0 is commoner on the site a and among the old, and is rated lower. Sites come and go."""
    rng, count = np.random.default_rng(0), 6000
    week, author = rng.integers(0, 60, count), rng.integers(0, 600, count)
    site = np.array(list("abc"))[drawn(rng, rng.lognormal(0, 0.5, (60, 3))[week])]
    posts = pd.DataFrame({"week": week, "author": author, "site": site, "age": 20 + author % 30, "paid": author % 2})
    chances = rng.dirichlet([8, 8, 8], 600)[author] + np.outer(0.2 * (site == "a") + posts["age"] / 200, [1, 0, 0])
    topic = drawn(rng, chances)
    stars, likes = rng.integers(2, 6, count) - (topic == 0), rng.lognormal(2 + 0.5 * (topic == 1), 1.3).astype(int)
    return posts.assign(topic=topic, stars=stars, likes=likes)


def labelled(posts):
    times = np.datetime64("2024-01-01") + 7 * posts["week"].to_numpy() + posts.index.to_numpy() % 7
    return labels_of(posts["topic"].to_numpy(), times=times, **posts.drop(columns=["topic", "week"]))


def assert_agrees(row, formula, posts, scale=1):
    """With the formula's first number. Our error may be larger, where the clustered one cannot be trusted."""
    theirs = smf.ols(formula, posts).fit(cov_type="cluster", cov_kwds={"groups": posts["author"]})
    assert row["estimate"] == pytest.approx(scale * theirs.params["x"])
    assert 0.98 < row["std_error"] / (scale * theirs.bse["x"]) < 1.08


def row_of(effects, category, term):
    return effects.table.set_index(["category", "term"]).loc[category, term]


def test_groups_and_numbers_agree_with_statsmodels(posts):
    found = ask(labelled(posts), by=["site", "age"], adjust=["paid"])
    first = posts.assign(y=1.0 * (posts["topic"] == 0))
    for site in "abc":
        own = first.assign(x=1.0 * (posts["site"] == site))
        assert_agrees(row_of(found, "t0", f"site={site}"), "y ~ x + age + paid + C(week)", own, 100)
    assert_agrees(row_of(found, "t0", "age"), "y ~ x + site + paid + C(week)", first.assign(x=posts["age"]), 100)
    np.testing.assert_allclose(found.table["p_adjusted"], multipletests(found.table["p"], method="fdr_bh")[1])
    assert ((found.table["p_adjusted"] < 0.05) == (found.table["low"] * found.table["high"] > 0)).all()


def test_a_group_is_compared_with_another_from_their_posts_alone(posts):
    found = ask(labelled(posts), by=["site"], reference="b")
    pair = posts[posts["site"] != "c"].assign(y=1.0 * (posts["topic"] == 0), x=1.0 * (posts["site"] == "a"))
    assert_agrees(row_of(found, "t0", "site=a"), "y ~ x + C(week)", pair, 100)
    assert set(found.table["group"]) == {"a", "c"}


def test_outcomes_agree_with_statsmodels_and_gaps_are_counted(posts):
    gapped = posts.assign(stars=posts["stars"].astype(str).mask(posts.index < 900, "n/a"))
    found = ask(labelled(gapped), outcome="stars", adjust=["site"])
    own = posts[900:].assign(x=1.0 * (posts["topic"] == 0))
    assert_agrees(row_of(found, "t0", "stars"), "stars ~ x + site + C(week)", own)
    assert row_of(found, "t0", "stars")["mean"] == pytest.approx(own["stars"][own["x"] == 1].mean())
    assert found.left_out == {"without a value of 'stars'": 900} and found.overall["posts"][0] == 5100


def test_likes_are_compared_as_ratios(posts):
    row = row_of(ask(labelled(posts), outcome="likes", adjust_for_time=False), "t1", "likes")
    logs = np.log1p(posts["likes"]).groupby(posts["topic"] == 1).mean()
    assert row["unit"] == "percent" and row["estimate"] == pytest.approx(100 * np.expm1(logs[True] - logs[False]))
    assert row["mean"] == pytest.approx(np.expm1(logs[True]))
    assert set(ask(labelled(posts), outcome="likes", read_as="numbers").table["unit"]) == {"own"}


def test_sizes_are_cramers_v_and_eta(posts):
    labels = labelled(posts.drop(columns="author"))
    size = ask(labels, by=["site"], adjust_for_time=False).overall["size"][0]
    assert size == pytest.approx(association(pd.crosstab(posts["site"], posts["topic"])), rel=0.06)
    size = ask(labels, outcome="stars", adjust_for_time=False).overall["size"][0]
    assert size**2 == pytest.approx(smf.ols("stars ~ C(topic)", posts).fit().rsquared, rel=0.02)


def test_a_few_authors_tastes_give_no_size():
    labels = stream(0, authors=40, stay=True, focus=0.5)
    party = labels.dataset.authors % 2
    overall = ask(with_columns(labels, party=party), by=["party"]).overall.iloc[0]
    assert association(pd.crosstab(party, labels.of_post)) > 0.3 and overall["size"] < 0.2 and overall["p"] > 0.05


@pytest.mark.parametrize("study", STUDIES)
def test_intervals_hold_and_chance_is_seldom_named(study):
    coverage, false_findings = rates(study, 30)
    assert coverage >= 0.92 and false_findings <= 0.07


def test_five_planted_points_are_found_among_heavy_authors():
    labels, rng = stream(0, posts=20_000, authors=40, stay=True), np.random.default_rng(0)
    paid = rng.random(20_000) < 0.5
    moved = paid & (rng.random(20_000) < 0.05 / np.mean(labels.of_post != 7))
    labels = with_columns(replace(labels, of_post=np.where(moved, 7, labels.of_post)), paid=paid)
    row = row_of(ask(labels, by=["paid"]), "t7", "paid=True")
    assert 2 < row["low"] < 5 < row["high"] < 8


def test_a_group_that_left_before_a_subject_came_up_does_not_shun_it():
    """Nor can it be compared with a group that came later."""
    rng, day = np.random.default_rng(0), np.arange(6000) // 100
    site = np.where(rng.random(6000) < 0.5, "stays", np.where(day < 30, "early", "late"))
    topic = 1 * (rng.random(6000) < np.where(day < 30, 0.02, np.where(site == "late", 0.7, 0.3)))
    labels = labels_of(topic, times=np.datetime64("2024-01-01") + day, site=site)
    assert abs(row_of(ask(labels, by=["site"]), "t1", "site=early")["estimate"]) < 1.5
    assert row_of(ask(labels, by=["site"], adjust_for_time=False), "t1", "site=early")["estimate"] < -25
    apart = ask(labels, by=["site"], reference="late")
    assert np.isnan(row_of(apart, "t1", "site=early")["estimate"]) and "No result for site=early" in apart.notes[-1]


def test_a_column_that_follows_the_date_is_not_adjusted_away():
    labels = stream(0, gain=[0] * 6 + [0.1] * 6)
    found = ask(with_columns(labels, late=labels.dataset.times >= np.datetime64("2020-07")), by=["late"])
    assert 5 < row_of(found, "t7", "late=True")["low"] < 10 and "follows the date" in found.notes[0]


def test_a_series_is_joined_by_day_and_posts_beyond_it_are_counted():
    rng, day = np.random.default_rng(0), np.arange(6000) // 50
    heat = rng.normal(size=120)
    labels = labels_of(1 * (rng.normal(size=6000) < heat[day]), times=np.datetime64("2024-01-01") + day)
    series = Series("heat", pd.DataFrame({"time": pd.date_range("2024-01-01", periods=100), "value": heat[:100]}))
    found = ask(labels, series, outcome="heat")
    row = row_of(found, "t1", "heat")
    assert row["low"] > 0.5 and found.left_out == {"without a value of 'heat'": 1000}
    assert row["mean"] == pytest.approx(heat[day][:5000][labels.of_post[:5000] == 1].mean())


def test_authors_can_be_compared_and_only_the_largest_of_many_groups_are():
    labels = stream(0, posts=30_000, authors=420, focus=0.5)
    found = ask(labels, by=["author"], most_groups=20)
    assert labels.dataset.authors.max() > 4000 and found.table["group"].nunique() == 20
    assert found.overall["p"][0] < 0.001 and found.overall["posts"][0] == 30_000
    assert any("take other posts as independent" in note for note in found.notes)


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ({"by": ["paid"], "adjust": ["author"]}, "do not differ in 'paid'"),
        ({"outcome": "age", "adjust": ["author"]}, "do not differ in 'age'"),
        ({"by": ["site", "again"]}, "do not differ in 'site'"),
        ({"by": ["site"], "reference": "z"}, "no group 'z'"),
        ({"by": ["site"], "outcome": "stars"}, "not both"),
        ({"by": ["pairs"]}, "No group of 'pairs' has"),
        ({"outcome": "rare"}, "Only 5 posts"),
        ({"outcome": "same"}, "same value"),
        ({}, "Name a column"),
    ],
)
def test_what_cannot_be_told_is_refused_with_its_cause(posts, question, said):
    more = {"again": posts["site"], "pairs": [f"p{n // 2}" for n in posts.index], "rare": [*"12345", *[""] * 5995]}
    with pytest.raises(InputError, match=said):
        ask(labelled(posts.assign(same="1", **more)), **question)


def test_adjusting_twice_for_the_same_changes_nothing(posts):
    labels = labelled(posts.assign(months=12 * posts["age"]))
    once, twice = (ask(labels, by=["site"], adjust=adjust).table for adjust in (["age"], ["age", "months"]))
    np.testing.assert_allclose(once["estimate"], twice["estimate"])


def test_a_sentence_gives_direction_size_and_interval():
    labels = labels_of(np.repeat([0, 1, 0, 1], [600, 400, 400, 600]), site=np.repeat(["a", "b"], 1000))
    found = ask(replace(labels, evidence=Evidence(labels.of_post, np.full(2000, -1))), by=["site"], reference="a")
    said = wording.sentence(found.table.iloc[0], looks_of(labels, None))
    assert said == "“t0” is 20 points less common in site=b than in site=a (16 to 24)."
    assert "checks do not correct" in found.notes[-1]
