"""More posts than fit in memory. Here a few hundred rows stand for that."""

import json
import shutil

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import topiclab
from topiclab import dataset, executor, limits
from topiclab.cli import topiclab as cli
from topiclab.export.methods import methods_of
from topiclab.reading import disk
from topiclab.workflow import parts
from topiclab.workflow.all_labels import saved_labels

POSTS, SAMPLE = 3000, 1000
SAYS_SO = "These 1,000 posts are a random sample of 3,000"


def command(*arguments, code=0):
    outcome = CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)
    assert outcome.exit_code == code, outcome.output
    return outcome.output


def make_large(patch):
    patch.setattr(limits, "_limits", limits.Limits(rows=POSTS - 1))
    patch.setattr(parts, "SAMPLE_POSTS", SAMPLE)
    patch.setattr(dataset, "PART_ROWS", 700)
    patch.setattr(disk, "IN_MEMORY", 0)


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.suffix in (".csv", ".json", ".tex")}


@pytest.fixture(scope="module")
def file(tmp_path_factory, planted_posts):
    """Authors keep to their subjects, one post is copied throughout, and the last row has no text."""
    table, rng = planted_posts(POSTS + 1, words=200, length=12), np.random.default_rng(0)
    table["author"] = "person" + table["planted"] + rng.integers(10, size=POSTS + 1).astype(str)
    table["group"] = rng.choice(["north", "south"], POSTS + 1)
    table["text"] += rng.choice(["", "", ",\nso happy", " terrible"], POSTS + 1)
    table.loc[5::20, "text"], table.loc[9, "text"], table.loc[POSTS, "text"] = table["text"][5], "the and of", ""
    table["feeling"] = rng.choice(["joy", "anger", ""], POSTS + 1)
    table.to_csv(path := tmp_path_factory.mktemp("posts") / "posts.csv", index=False)
    return path


@pytest.fixture(scope="module")
def run(file):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TOPICLAB_HOME", str(file.parent / "workspace"))
        make_large(patch)
        said = command("fit", file, "--topics", 4, "--out", file.parent / "run")
    assert "Fitting on 1,000 of the 3,000 posts" in said and "% Labelling posts" in said
    return file.parent / "run"


def test_every_post_gets_its_row_and_is_counted(file, run):
    given, posts, topics = pd.read_csv(file)[:POSTS], pd.read_csv(run / "posts.csv"), pd.read_csv(run / "topics.csv")
    pd.testing.assert_frame_equal(posts[list(given)], given)
    assert pd.crosstab(posts["topic"], posts["planted"]).max(axis=1).sum() > 0.9 * POSTS
    assert topics["posts"].tolist() == posts["topic"].value_counts().sort_index().tolist()
    assert topics["share"].tolist() == pytest.approx(topics["posts"] / posts["topic"].count())
    assert 0.9 * SAMPLE < topics["posts_in_sample"].sum() <= SAMPLE
    fates = json.loads((run / "all_posts.json").read_text())["rows"]
    assert fates["given a topic"] == posts["topic"].count() and fates["only stop words"] == 1
    assert sum(fates.values()) == POSTS + 1 == sum(json.loads((run / "run.json").read_text())["rows"].values())


def test_the_sample_is_random_and_follows_the_seed(file):
    posts = parts.Subset(topiclab.read(file))
    (sample, rows), (_, other) = parts.drawn(posts, SAMPLE, 0), parts.drawn(posts, SAMPLE, 1)
    assert sample.texts.tolist() == posts.dataset.texts.iloc[rows].tolist()
    assert (sample.times == posts.dataset.times[rows]).all() and (np.diff(rows) > 0).all()
    assert abs(np.bincount(rows // 1000) - SAMPLE / 3).max() < 50
    assert abs(len(np.intersect1d(rows, other)) - SAMPLE / 3) < 50


def test_labels_in_parts_and_on_a_pool_are_those_of_one_piece(file, run, tmp_path, monkeypatch):
    command("label", run, file, "--out", tmp_path / "whole.csv")
    make_large(monkeypatch)
    monkeypatch.setattr(parts, "_FEWEST_FOR_A_POOL", 0)
    monkeypatch.setattr(executor, "pool_size", lambda tasks: 2)
    monkeypatch.setenv("TOPICLAB_THREADS", "2")
    command("label", run, file, "--out", tmp_path / "parts.csv")
    whole = (tmp_path / "whole.csv").read_bytes()
    assert (tmp_path / "parts.csv").read_bytes() == whole
    assert whole.startswith((run / "posts.csv").read_bytes()) and whole.rstrip().endswith(b'"no text",""')


@pytest.mark.parametrize(
    "flags", ["", "--scorer lexicon --without-keywords terrible --from-date 2024-02-01", "--from-column feeling"]
)
def test_emotions_in_parts_are_those_of_one_piece(file, tmp_path, monkeypatch, flags):
    command("emotions", file, *flags.split(), "--out", tmp_path / "whole")
    make_large(monkeypatch)
    assert "% Reading emotions" in command("emotions", file, *flags.split(), "--out", tmp_path / "parts")
    assert files(tmp_path / "parts") == files(tmp_path / "whole")


def test_checks_keep_the_usual_limit(file, tmp_path, monkeypatch):
    make_large(monkeypatch)
    assert "limit of 2,999" in command("emotions", file, "--checked", "feeling", "--out", tmp_path / "out", code=2)


def test_trends_count_all_posts_and_allow_for_authors_and_copies(file, run, tmp_path):
    command("trends", run, "--period", "month", "--out", tmp_path / "saved")
    command("trends", run, file, "--period", "month", "--out", tmp_path / "one piece")
    assert files(tmp_path / "saved") == files(tmp_path / "one piece")
    posts, shares = pd.read_csv(run / "posts.csv"), pd.read_csv(tmp_path / "saved" / "shares.csv")
    assert shares["count"].tolist() == pd.crosstab(posts["time"].str[:7], posts["topic"]).to_numpy().ravel().tolist()
    independent = 2 * 1.96 * np.sqrt(shares["pooled_share"] * (1 - shares["pooled_share"]) / shares["total"])
    assert (shares["pooled_high"] - shares["pooled_low"] > 2 * independent).all()
    assert json.loads((tmp_path / "saved" / "trends.json").read_text())["posts"] == POSTS
    labels, _, _ = saved_labels(topiclab.load(run), run, "topic")
    assert labels.originals.tolist() == [5 if row % 20 == 5 else row for row in range(POSTS)]


def test_an_edited_run_and_other_labels_count_all_posts_of_the_files(file, run, tmp_path, monkeypatch):
    topiclab.save(topiclab.load(run).merge(1, 2).group({"Some": [1, 3]}), tmp_path / "edited")
    make_large(monkeypatch)
    topics = pd.read_csv(run / "posts.csv")["topic"].replace(2, 1)

    def counts(kind):
        command("trends", tmp_path / "edited", file, "--of", kind, "--out", tmp_path / kind)
        return pd.read_csv(tmp_path / kind / "shares.csv").groupby(kind)["count"].sum().to_dict()

    assert counts("topic") == topics.value_counts().to_dict()
    assert counts("theme") == {"Some": topics.isin([1, 3]).sum(), "No theme": (topics == 4).sum()}
    assert sum(counts("polarity").values()) == POSTS
    said = command("trends", tmp_path / "edited", "--out", tmp_path / "sample")
    assert SAYS_SO in said and "name their files" in said


def test_a_sample_says_so_wherever_it_is_opened(run, tmp_path):
    opened = topiclab.load(run)
    assert SAYS_SO in opened.info.notes[0] and "a sample of 1,000" in repr(opened)
    assert methods_of(opened)[0].startswith("The source held 3,000 posts. A simple random sample")
    assert SAYS_SO in command("effects", run, "--by", "group", "--out", tmp_path / "effects")
    assert SAYS_SO in (tmp_path / "effects" / "effects.json").read_text()
    assert SAYS_SO in command("bundle", run, "--mask-handles", "--out", tmp_path / "run.zip")
    assert SAYS_SO in command("open", tmp_path / "run.zip", "--out", tmp_path / "opened")
    command("report", tmp_path / "run.zip", "--out", tmp_path / "report.html")
    assert f"<b>{SAYS_SO}" in (tmp_path / "report.html").read_text()


@pytest.mark.parametrize("sample", [300, 2000])
def test_the_sample_is_drawn_from_the_subset(file, tmp_path, sample):
    run, chosen = tmp_path / "run", (pd.read_csv(file)["group"][:POSTS] == "north")
    command("fit", file, "--topics", 4, "--where", "group=north", "--sample", sample, "--out", run)
    posts, opened = pd.read_csv(run / "posts.csv"), topiclab.load(run)
    assert (posts["left_out"] == "not among the chosen rows").tolist() == (~chosen).tolist()
    assert len(opened.dataset) == min(sample, chosen.sum()) and opened.dataset.is_sample == (sample == 300)
    assert f"A chosen subset held {chosen.sum():,} of them" in methods_of(opened)[0]
    command("trends", run, "--out", tmp_path / "trends")
    assert pd.read_csv(tmp_path / "trends" / "shares.csv")["count"].sum() == posts["topic"].count()


def test_posts_without_authors_or_groups_and_damaged_labels(file, tmp_path):
    roles = "--author-column", "none", "--group-column", "none"
    command("fit", file, *roles, "--topics", 4, "--sample", 300, "--out", tmp_path / "run")
    assert "Counting 3,000 posts" in command("trends", tmp_path / "run", "--out", tmp_path / "trends")
    shutil.rmtree(tmp_path / "run" / "all_posts")
    assert "all_posts" in command("trends", tmp_path / "run", "--out", tmp_path / "trends", code=2)
