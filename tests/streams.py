"""Synthetic streams of labelled posts whose true shares are known, with heavy authors, floods of copies and bursts."""

import numpy as np
import pandas as pd

from topiclab.dataset import Dataset
from topiclab.labels import Labels


def labels_of(of_post, names=None, times=None, originals=None, **columns):
    """Columns named `author` and `group` get those roles."""
    count = len(of_post)
    table = pd.DataFrame({"text": [""] * count, **columns}).astype("str")
    times = np.full(count, "NaT", "datetime64[s]") if times is None else np.asarray(times, "datetime64[s]")
    roles = {f"{role}_column": role for role in ("group", "author") if role in columns}
    dataset = Dataset("synthetic", table, "text", times, np.full(count, np.nan, np.float32), **roles)
    names = names or [f"t{topic}" for topic in range(max(of_post) + 1)]
    return Labels(dataset, "topic", names, np.asarray(of_post), originals=originals)


def usual_shares(topics):
    return (shares := 1 / np.arange(2, topics + 2)) / shares.sum()


def drawn(rng, chances):
    """A column of each row."""
    return (chances.cumsum(axis=1) < rng.random((len(chances), 1)) * chances.sum(axis=1, keepdims=True)).sum(axis=1)


def stream(
    seed,
    *,
    posts=6000,
    months=12,
    topics=8,
    authors=0,
    stay=False,
    focus=1.0,
    floods=0,
    bursts=0.0,
    lasting=0.0,
    gain=None,
):
    """Labels whose true shares are `usual_shares`, with `gain` (months,) moved to the last topic from the others.

    There are new `authors` each month unless they `stay`; the less `focus`, the more each keeps to one subject.
    `floods` posts are each copied by up to a third of a month's posts. `bursts` is the spread of months' log
    shares, and `lasting` their correlation from one month to the next.
    """
    rng, shares = np.random.default_rng(seed), usual_shares(topics)
    month = np.sort(rng.integers(0, months, posts))
    chances, columns = np.tile(shares, (posts, 1)), {}
    if authors:
        activity = rng.lognormal(0, 1.2, (months, authors)) * (rng.lognormal(0, 1, authors) if stay else 1)
        columns["author"] = drawn(rng, activity[month]) + (0 if stay else authors * month)
        chances = rng.dirichlet(focus * shares, months * authors)[columns["author"]]
    shocks = rng.normal(0, bursts, (months, topics))
    for later in range(1, months):
        shocks[later] = lasting * shocks[later - 1] + np.sqrt(1 - lasting**2) * shocks[later]
    chances = chances * np.exp(shocks)[month]
    chances /= chances.sum(axis=1, keepdims=True)
    if gain is not None:
        moved = np.asarray(gain)[month] / (1 - shares[-1])
        chances = chances * (1 - moved[:, None]) + moved[:, None] * (np.arange(topics) == topics - 1)
    labels, originals = drawn(rng, chances), np.arange(posts)
    for flooded in rng.integers(0, months, floods):
        own = np.flatnonzero((month == flooded) & (originals == np.arange(posts)))
        copies = np.sort(rng.choice(own, 1 + int(len(own) * rng.uniform(0.02, 0.33)), replace=False))
        originals[np.isin(originals, copies)] = copies[0]
    starts = (np.datetime64("2020-01") + np.arange(months + 1)).astype("datetime64[s]")
    times = starts[month] + (np.diff(starts)[month] * rng.random(posts)).astype("timedelta64[s]")
    return labels_of(labels[originals], [f"t{topic}" for topic in range(topics)], times, originals, **columns)
