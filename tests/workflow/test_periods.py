import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from topiclab.cli import topiclab
from topiclab.errors import InputError
from topiclab.features.experiments.comparison import plan_comparison, run_comparison
from topiclab.features.experiments.grid import cross
from topiclab.reading import read_frame
from topiclab.store.runs import load_run
from topiclab.store.workspace import Workspace
from topiclab.workflow.periods import fit_periods

LETTERS = "bcdfghjklmnpqrstvwxz"


def posts():
    """Two themes in January, six in February, a handful of posts in April, and one without a date."""
    rng, rows = np.random.default_rng(0), []
    for month, themes, count in (("01", 2, 150), ("02", 6, 400), ("04", 2, 3)):
        for theme in rng.integers(themes, size=count):
            words = [f"q{LETTERS[theme]}{LETTERS[word]}o" for word in rng.choice(20, 8, replace=False)]
            rows.append((" ".join(words), f"2020-{month}-{rng.integers(1, 29):02}"))
    return pd.DataFrame([*rows, ("qbbo qbco", "")], columns=["text", "time"])


@pytest.fixture
def invoke(tmp_path, monkeypatch):
    monkeypatch.setenv("TOPICLAB_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    posts().to_csv("posts.csv", index=False)
    return lambda line: CliRunner().invoke(topiclab, line.split())


def test_each_period_gets_its_planted_number_of_topics():
    fits = list(fit_periods(read_frame(posts()), "lda", {"sweeps": 200}, topic_counts=[2, 6, 40]))
    assert [(fit.period, fit.posts, fit.summary()["topics"]) for fit in fits] == [
        ("2020-01", 150, 2),
        ("2020-02", 400, 6),
        ("2020-04", 3, None),
    ]
    assert (fits[0].run.corpus.n_words, fits[1].run.corpus.n_words) == (40, 120)
    assert "need 6 distinct posts" in fits[2].why_not


def test_it_is_an_error_when_no_period_can_be_fitted():
    with pytest.raises(InputError, match="In the fullest, 2020-02"):
        list(fit_periods(read_frame(posts()), "lda", {}, topic_counts=[500]))


def test_the_command_writes_a_run_and_a_map_for_each_period(invoke, tmp_path):
    for _ in range(2):
        outcome = invoke("periods posts.csv --out out --model lda --topics 2,6 --sweeps 50")
        assert outcome.exit_code == 0, outcome.output
    assert "1 posts have no date" in outcome.stderr
    assert pd.read_csv("out/periods.csv")["posts"].tolist() == [150, 400, 3]
    assert len(pd.read_csv("out/choices.csv")) == 4
    assert len(load_run(tmp_path / "out/2020-02").dataset) == 400
    assert "new LDAvis" in (tmp_path / "out/2020-02.html").read_text("utf-8")


@pytest.mark.parametrize(
    "flags", ["--topics many", "--topics 0", "--topics auto,5", "--period fortnightly", "--time-column none"]
)
def test_the_command_refuses_bad_input_and_leaves_nothing(invoke, tmp_path, flags):
    assert invoke(f"periods posts.csv --out out --model lda {flags}").exit_code == 2
    assert not (tmp_path / "out").exists()


def test_the_windows_command_scores_the_three_models(invoke):
    outcome = invoke("windows posts.csv --out out --topics 3 --slice-length week --nearest-for-sentiment 0 --sweeps 20")
    assert outcome.exit_code == 0, outcome.output
    assert set(pd.read_csv("out/perplexity.csv").dropna()["model"]) == {"olda", "online-lda", "psolda"}


def test_the_command_takes_a_range_of_topics(invoke):
    assert invoke("periods posts.csv --out out --model lda --topics 2-6:2 --sweeps 10").exit_code == 0
    assert pd.read_csv("out/choices.csv")["topics"].tolist() == [2, 4, 6] * 2


def test_a_period_has_the_same_topics_in_a_comparison():
    dataset, settings = read_frame(posts()), {"sweeps": 20}
    trials = cross(["lda"], [3], settings={"lda": settings})
    run_comparison(comparison := plan_comparison(Workspace.open(), dataset, trials, period="month"))
    february = list(fit_periods(dataset, "lda", settings, topic_counts=[3]))[1].run
    assert comparison.as_run(2).words().equals(february.words())
    assert np.array_equal(comparison.as_run(2).result.labels, february.result.labels)
