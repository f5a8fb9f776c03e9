"""Synthetic studies in which nothing truly differs."""

from dataclasses import replace

import numpy as np
import pandas as pd

from tests.streams import drawn, stream
from topiclab.features.effects.question import Question
from topiclab.features.trends.overlays import Series
from topiclab.text.subset import Subset
from topiclab.workflow.effects import find_effects

HARD = {"authors": 40, "floods": 4, "bursts": 0.5}


def with_columns(labels, **columns):
    table = labels.dataset.table.assign(**{name: pd.Series(cells).astype("str") for name, cells in columns.items()})
    return replace(labels, dataset=replace(labels.dataset, table=table))


def ask(labels, *series, **question):
    return find_effects(labels, Subset(labels.dataset), Question(**question), series)


def _of_authors(labels, values):
    return values[labels.dataset.authors][labels.originals]


def _months(labels):
    return labels.dataset.times.astype("datetime64[M]").astype(int) % 12


def groups_of_authors(rng):
    labels = stream(rng, **HARD)
    return ask(with_columns(labels, party=_of_authors(labels, rng.integers(0, 4, 500))), by=["party"])


def few_authors_who_stay(rng):
    labels = stream(rng, **HARD, stay=True)
    return ask(with_columns(labels, party=labels.dataset.authors % 3), by=["party"])


def groups_that_come_and_go(rng):
    labels = stream(rng, floods=4, bursts=0.5)
    site = drawn(rng, rng.lognormal(0, 1, (12, 5))[_months(labels)])
    return ask(with_columns(labels, site=site[labels.originals]), by=["site"])


def small_groups_and_rare_topics(rng):
    labels = stream(rng, posts=1500, topics=30)
    return ask(with_columns(labels, site_id=rng.zipf(1.6, 1500).clip(max=25)), by=["site_id"])


def followers_of_authors(rng):
    labels = stream(rng, **HARD)
    return ask(with_columns(labels, fans=_of_authors(labels, rng.lognormal(5, 2, 500).round())), by=["fans"])


def likes_with_a_long_tail(rng):
    labels = stream(rng, **HARD)
    likes = _of_authors(labels, rng.lognormal(1, 1.5, 500)) * rng.lognormal(0, 1, 6000)
    return ask(with_columns(labels, likes=likes.astype(int)), outcome="likes")


def ratings_with_gaps(rng):
    labels = stream(rng, posts=1500, topics=30, floods=4, bursts=0.5)
    stars = rng.choice(["1", "2", "3", "4", "5", ""], 1500, p=[0.1, 0.03, 0.05, 0.12, 0.5, 0.2])
    return ask(with_columns(labels, stars=stars[labels.originals]), outcome="stars")


def a_wandering_series(rng):
    days = pd.date_range("2020-01-01", "2020-12-31")
    series = Series("price", pd.DataFrame({"time": days, "value": rng.normal(size=len(days)).cumsum()}))
    return ask(stream(rng, **HARD), series, outcome="price")


STUDIES = (
    groups_of_authors,
    few_authors_who_stay,
    groups_that_come_and_go,
    small_groups_and_rare_topics,
    followers_of_authors,
    likes_with_a_long_tail,
    ratings_with_gaps,
    a_wandering_series,
)


def rates(study, runs):
    """How often a single 95% interval holds the truth, and the share of runs that name any difference."""
    tables = [study(np.random.default_rng(seed)).table.dropna(subset="p") for seed in range(runs)]
    return (pd.concat(tables)["p"] > 0.05).mean(), np.mean([(own["p_adjusted"] < 0.05).any() for own in tables])
