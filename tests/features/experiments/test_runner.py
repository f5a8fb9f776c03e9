"""Every kind of experiment resumes where it was cut short, and gives what it gives when it is not."""

import dataclasses

import numpy as np
import pandas as pd
import pytest

import topiclab
from topiclab.features.experiments.ablation import ablate
from topiclab.features.experiments.runner import Posts
from topiclab.features.experiments.store import Store
from topiclab.scores.scoring import Scoring
from topiclab.store.workspace import Workspace
from topiclab.workflow.findings import refit_with_other_seeds
from topiclab.workflow.online import perplexity_by_window
from topiclab.workflow.periods import fit_periods

QUICK = {"topics": 3, "sweeps": 10}


def periods(run):
    fits = fit_periods(run.dataset, "lda", QUICK, period="two-months", topic_counts=[2, 3], cache=run.corpus.cache)
    return pd.DataFrame(fit.summary() | fit.choice | {"labels": fit.run.row_labels.tolist()} for fit in fits)


def windows(run):
    return perplexity_by_window(run.corpus, QUICK | {"nearest_for_sentiment": 0})


def seeds(run):
    return pd.DataFrame(refit_with_other_seeds(run))


def ablation(run):
    return ablate("ps-wetm", QUICK | {"training": 0.01, "dimensions": 8}, Posts(run.corpus))


@pytest.fixture
def run(planted_posts):
    workspace = Workspace.open()
    return workspace.run(workspace.add_run(topiclab.fit(planted_posts(200), "lda", **QUICK)))


@pytest.mark.parametrize(
    ("experiment", "trials", "done"), [(periods, 6, 4), (windows, 3, 1), (seeds, 4, 2), (ablation, 5, 3)]
)
def test_it_resumes_and_then_leaves_nothing(run, experiment, trials, done, monkeypatch):
    whole, made, add = experiment(run), [], Store.add

    def add_and_stop(store, key, outcome):
        add(store, key, outcome)
        made.append(key)
        if len(made) == done:
            raise KeyboardInterrupt

    monkeypatch.setattr(Store, "add", add_and_stop)
    with pytest.raises(KeyboardInterrupt):
        experiment(run)
    pd.testing.assert_frame_equal(experiment(run), whole, check_exact=True)
    assert len(made) == len(set(made)) == trials
    assert not list((run.corpus.cache / "trials" / "fits").iterdir())


def test_a_damaged_outcome_counts_as_not_made(tmp_path):
    store = Store(tmp_path)
    store.add("key", {"perplexity": 1.5})
    assert store.outcome("key") == {"perplexity": 1.5}
    (store.part("key") / "measured.json").write_text("{")
    assert store.outcome("key") is None and not store.part("key").exists()


def test_other_posts_or_categories_are_another_experiment(run):
    posts = Posts(run.corpus, run.dataset, scoring=Scoring(label_column="planted"))
    relabelled = dataclasses.replace(run.dataset, table=run.dataset.table.assign(planted="0"))
    changes = [
        {},
        {"dataset": relabelled},
        {"corpus": dataclasses.replace(run.corpus, words=run.corpus.words[::-1])},
        {"corpus": dataclasses.replace(run.corpus, times=run.corpus.times + np.timedelta64(1, "D"))},
        {"corpus": dataclasses.replace(run.corpus, texts=run.corpus.texts.take(np.arange(len(run.corpus))[::-1]))},
    ]
    assert len({dataclasses.replace(posts, **change).digest() for change in changes}) == len(changes)
