"""Planted vectors: one subject of many topics is divided, and subjects that hold no topics are left whole."""

import json

import numpy as np
import pandas as pd
import pytest
from hdbscan import HDBSCAN

from topiclab.models import make_model, model_of
from topiclab.models.clustering import ddeo, space
from topiclab.models.clustering.density import find_clusters
from topiclab.reading import read_frame
from topiclab.result import NO_TOPIC
from topiclab.scores.evaluator import nmi
from topiclab.store.runs import load_run, save_run
from topiclab.text import Preparation
from topiclab.vectors.sphere import unit
from topiclab.workflow.fit import fit_dataset
from topiclab.workflow.repeat import repeat_run

WIDTH = 64


def planted(*subjects):
    """Each subject is (posts, topics). Subjects lie far apart, and the topics of one run into each other."""
    rng = np.random.default_rng(0)
    vectors, truth = [], []
    for subject, (posts, topics) in enumerate(subjects):
        own = np.arange(posts) % topics
        centres = 2 * rng.normal(size=WIDTH) + 0.43 * rng.normal(size=(topics, WIDTH))
        vectors.append(centres[own] + rng.normal(size=(posts, WIDTH)))
        truth.append(pd.DataFrame({"subject": subject, "topic": 100 * subject + own}))
    return unit(np.concatenate(vectors).astype(np.float32)), pd.concat(truth, ignore_index=True)


@pytest.fixture
def fit(monkeypatch):
    monkeypatch.setattr(ddeo, "DIMENSIONS", (2, 3, 5, 8, 14, 32))
    monkeypatch.setattr(ddeo, "_REPEATED", (5,))

    def fit(model, vectors, text="entry{0} item{0}", **settings):
        # Keywords are encoded too, and any vectors will do for them.
        monkeypatch.setattr(space, "encode", lambda texts, *_: np.resize(vectors, (len(texts), WIDTH)))
        dataset = read_frame(pd.DataFrame({"text": [text.format(post) for post in range(len(vectors))]}))
        settings = {"min_cluster_size": 15, **settings}
        return fit_dataset(dataset, model, settings, Preparation(duplicates="exact", phrases=False))

    return fit


def largest_share(run):
    return np.bincount(run.row_labels + 1)[1:].max() / len(run.row_labels)


@pytest.mark.parametrize("model", ["bertopic", "top2vec", "bertopic-teen"])
def test_an_island_of_foreign_posts_does_not_hide_the_topics_of_the_rest(fit, model):
    vectors, truth = planted((600, 10), (40, 1))
    assert largest_share(fit(model, vectors, avoid_giants=False)) > 0.9
    run = fit(model, vectors)
    assert largest_share(run) < 1 / 3
    placed = run.row_labels != NO_TOPIC
    assert placed.mean() > 0.6
    assert nmi(truth["topic"][placed], run.row_labels[placed]) > 0.7
    assert set(run.row_labels[600:]).isdisjoint(run.row_labels[:600])
    if model == "bertopic-teen":
        assert run.result.tables["ddeo"]["topics"].min() >= 8


@pytest.mark.parametrize("model", ["bertopic", "top2vec"])
def test_merging_joins_small_clusters_first_and_does_not_make_the_giant_again(fit, model):
    # The eight small topics lie a little further out than the four large ones, which would else be joined first.
    rng = np.random.default_rng(0)
    own = np.repeat(np.arange(12), [140] * 4 + [20] * 8)
    centres = np.eye(12, WIDTH) * np.repeat([6, 10], [4, 8])[:, None]
    vectors = unit((1 + centres[own] + 0.5 * rng.normal(size=(len(own), WIDTH))).astype(np.float32))
    run = fit(model, vectors, topics=8, umap_neighbours=10)
    assert run.result.n_topics == 8
    assert largest_share(run) < 0.25
    if model == "bertopic":
        assert largest_share(fit(model, vectors, topics=8, umap_neighbours=10, avoid_giants=False)) > 0.75


def test_words_that_all_posts_have_do_not_make_a_giant_of_the_outliers(fit):
    assert largest_share(fit("top2vec", planted((600, 10), (40, 1))[0], text="daily bulletin item{0}")) <= 0.25


@pytest.mark.parametrize("sizes", [(300, 300), (200, 200, 200), (560, 40)])
def test_subjects_without_topics_inside_stay_whole(fit, sizes):
    vectors, truth = planted(*((size, 1) for size in sizes))
    assert nmi(truth["subject"], fit("bertopic-teen", vectors, prm=False).row_labels) == pytest.approx(1)


def test_two_rich_subjects_are_divided_without_mixing_and_are_whole_if_two_topics_are_asked_for(fit):
    vectors, truth = planted((360, 6), (360, 6))
    run = fit("top2vec", vectors)
    assert run.result.n_topics >= 10
    assert truth["subject"].groupby(run.row_labels).nunique().drop(NO_TOPIC, errors="ignore").max() == 1
    assert nmi(truth["subject"], fit("top2vec", vectors, topics=2, prm=False).row_labels) == pytest.approx(1)


@pytest.mark.parametrize(("giants", "giant_share", "best"), [(1, 0.25, 1), (4, 0.25, 0), (1, 1.0, 0)])
def test_ddeo_passes_over_a_giant_only_if_most_trials_divide_it(giants, giant_share, best):
    largest = [0.6] * giants + [0.1] * (5 - giants)
    trials = pd.DataFrame({"silhouette": [0.9, 0.6, 0.5, 0.4, 0.3], "largest_share": largest})
    assert ddeo.merit(trials, giant_share).idxmax() == best


@pytest.mark.parametrize("min_size", [2, 5, 20, 200])
def test_without_a_limit_the_clusters_are_hdbscans(min_size):
    rng = np.random.default_rng(0)
    points = rng.normal(size=(400, 2)) + 6 * rng.normal(size=(8, 2))[np.arange(400) % 8]
    points[:30] = points[0]  # infinitely dense
    np.testing.assert_array_equal(find_clusters(points, min_size, 1.0), HDBSCAN(min_size).fit(points).labels_)


def test_a_run_from_before_the_setting_is_described_and_repeated_as_it_was_fitted(fit, tmp_path):
    save_run(fit("top2vec", planted((600, 10), (40, 1))[0], avoid_giants=False), tmp_path / "run")
    saved = json.loads((path := tmp_path / "run" / "run.json").read_text("utf-8"))
    del saved["settings"]["avoid_giants"]
    path.write_text(json.dumps(saved), "utf-8")
    old = load_run(tmp_path / "run")
    assert repeat_run(old).is_same
    assert "subclusters" not in model_of(old.info).methods()
    assert "over 25% of the posts was replaced by its subclusters" in make_model("top2vec", {}).methods()
