"""The commands that take --scheduler give what they give without it."""

import pandas as pd
import psutil
from click.testing import CliRunner

from topiclab import dataset, executor
from topiclab.cli import topiclab
from topiclab.features.experiments import runner
from topiclab.features.experiments.store import Store
from topiclab.workflow import parts


def command(*arguments):
    outcome = CliRunner().invoke(topiclab, list(map(str, arguments)), catch_exceptions=False)
    assert outcome.exit_code == 0, outcome.output


def test_labels(cluster, planted_posts, tmp_path, monkeypatch):
    monkeypatch.setattr(parts, "POSTS_PER_CLUSTER_TASK", 70)
    planted_posts().to_csv(tmp_path / "old.csv", index=False)
    new = planted_posts(300, seed=1).assign(topic="theirs")
    new.loc[70:139, "text"] = "words that the run never saw"
    new.to_csv(tmp_path / "new.csv", index=False)
    command("fit", tmp_path / "old.csv", "--model", "lda", "--topics", 4, "--sweeps", 50, "--out", tmp_path / "run")
    labelling = "label", tmp_path / "run", tmp_path / "new.csv", "--out"
    command(*labelling, tmp_path / "here.csv")
    command(*labelling, tmp_path / "there.csv", "--scheduler", cluster.scheduler_address)
    assert (tmp_path / "here.csv").read_bytes() == (tmp_path / "there.csv").read_bytes()
    labelled = pd.read_csv(tmp_path / "there.csv")
    assert set(labelled["topic"]) == {"theirs"}
    assert labelled["topiclab_topic"].isna().tolist() == [70 <= row < 140 for row in range(300)]


def test_a_grid_here_on_a_pool_and_on_a_cluster_that_loses_a_worker(cluster, planted_posts, tmp_path, monkeypatch):
    planted_posts().to_csv(tmp_path / "posts.csv", index=False)

    def scores(name, *flags):
        monkeypatch.setenv("TOPICLAB_HOME", str(tmp_path / f"workspace-{name}"))
        grid = "--models", "lda,fusion", "--topics", "3,5", "--seeds", 2, "--label-column", "planted"
        command("compare", tmp_path / "posts.csv", *grid, "--out", tmp_path / name, *flags)
        return pd.read_csv(tmp_path / name / "scores.csv").drop(columns="seconds")

    here = scores("here")
    assert len(here) == 8 and here["error"].isna().all()

    monkeypatch.setattr(runner, "_WORTH_A_POOL", 0)
    monkeypatch.setattr(executor, "pool_size", lambda tasks: 2)
    monkeypatch.setenv("TOPICLAB_THREADS", "2")
    pd.testing.assert_frame_equal(scores("pool"), here, check_exact=True)

    victims, add_fit = [cluster.workers[0].pid], Store.add

    def add_fit_and_kill(*arguments):
        while victims:
            psutil.Process(victims.pop()).kill()
        add_fit(*arguments)

    monkeypatch.setattr(Store, "add", add_fit_and_kill)
    pd.testing.assert_frame_equal(scores("there", "--scheduler", cluster.scheduler_address), here, check_exact=True)
    assert not victims


def tables(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.csv")}


def test_work_in_parts_on_a_cluster_that_loses_a_worker(cluster, planted_posts, tmp_path, monkeypatch):
    monkeypatch.setattr(dataset, "PART_ROWS", 100)
    monkeypatch.setattr(parts, "POSTS_PER_CLUSTER_TASK", 100)
    planted_posts(1200).to_csv(file := tmp_path / "posts.csv", index=False)

    def work(folder, *flags):
        command("fit", file, "--topics", 4, "--sample", 400, "--out", folder / "run", *flags)
        command("trends", folder / "run", file, "--out", folder / "trends", *flags)
        command("emotions", file, "--out", folder / "emotions", *flags)
        return tables(folder)

    here = work(tmp_path / "here")
    cluster.wait_for_workers(2, 120)
    victims, or_raise = [cluster.workers[1].pid], executor.or_raise

    def kill_after_a_part(output):
        while victims:
            psutil.Process(victims.pop()).kill()
        return or_raise(output)

    monkeypatch.setattr(executor, "or_raise", kill_after_a_part)
    assert work(tmp_path / "there", "--scheduler", cluster.scheduler_address) == here
    assert not victims and len(here) > 10


def test_periods(cluster, planted_posts, tmp_path):
    posts = planted_posts(800)
    posts.loc[799, "time"] = "2024-05-20T10:00:00"
    posts.to_csv(tmp_path / "posts.csv", index=False)
    fitting = "periods", tmp_path / "posts.csv", "--model", "lda", "--sweeps", 30, "--topics", "3,4", "--out"
    command(*fitting, tmp_path / "here")
    command(*fitting, tmp_path / "there", "--scheduler", cluster.scheduler_address)
    assert tables(tmp_path / "there") == tables(tmp_path / "here")
    assert pd.read_csv(tmp_path / "there" / "periods.csv")["folder"].isna().tolist() == [False] * 4 + [True]
