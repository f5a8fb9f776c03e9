import json

import pandas as pd
import pytest
from click.testing import CliRunner

import topiclab
from topiclab.cli import topiclab as cli
from topiclab.models import registry


def run(*arguments):
    return CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def posts(planted_posts, tmp_path):
    table = planted_posts().assign(topic="mine", id=[str(1700000000000000001 + row) for row in range(600)])
    table.loc[5, "text"] = "the of and"
    table.to_csv(tmp_path / "posts.csv.gz", index=False)
    return tmp_path / "posts.csv.gz"


def test_fit_writes_the_run_files_and_agrees_with_the_import(posts, tmp_path):
    out = tmp_path / "run"
    assert run("fit", posts, "--out", out, "--topics", 4, "--seed", 3, "--perplexity").exit_code == 0
    assert (out / "posts.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    table, given = (pd.read_csv(path, dtype=str, keep_default_na=False) for path in (out / "posts.csv", posts))
    assert table[given.columns].equals(given)
    assert list(table.columns[-4:]) == ["topiclab_topic", "topic_share", "left_out", "topic_name"]
    assert table.loc[5, "topiclab_topic"] == "" != table.loc[5, "left_out"]
    imported = topiclab.fit(pd.read_csv(posts), topics=4, seed=3)
    assert table["topiclab_topic"].tolist() == imported.posts()["topiclab_topic"].astype("string").fillna("").tolist()
    words = pd.read_csv(out / "words.csv")
    assert list(words.columns) == ["topic", "rank", "word", "weight", "topic_name"]
    assert words.groupby("topic").size().min() >= 20
    facts = json.loads((out / "run.json").read_text("utf-8"))
    assert facts["settings"]["seed"] == 3
    assert {"read", "prepare", "fit"} <= facts["seconds"].keys()
    assert 1 < facts["scores"]["perplexity"] < 150

    assert run("label", out, posts, "--out", tmp_path / "new.csv").exit_code == 0
    assert (tmp_path / "new.csv").read_bytes() == (out / "posts.csv").read_bytes()


def test_out_replaces_only_our_own_unchanged_files(posts, tmp_path):
    out = tmp_path / "run"
    for topics in (2, 3):
        assert run("fit", posts, "--out", out, "--topics", topics).exit_code == 0
        assert topiclab.load(out).info.topics == topics
    (out / "posts.csv").write_text("my coding")
    assert run("fit", posts, "--out", out).exit_code == 2
    assert run("fit", posts, "--out", posts).exit_code == 2
    assert run("fit", posts, "--out", tmp_path).exit_code == 2
    assert (out / "posts.csv").read_text() == "my coding"


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--topics", "0"], "between 1 and"),
        (["--topics", "many"], "whole number"),
        (["--topics", "900"], "fewer distinct posts"),
        (["--alpha", "nan"], "between"),
        (["--model", "lsa"], "no model 'lsa'"),
        (["--model", "lda", "--kappa", "3"], "not a setting of lda"),
        (["--text-column", "body"], "body"),
        (["--label-column", "kind"], "no column 'kind'"),
        (["--stop-words", "missing.txt"], "no file"),
        (["--colour", "red"], "--colour"),
    ],
)
def test_a_fault_exits_2_with_its_cause(posts, tmp_path, flags, cause):
    result = run("fit", posts, "--out", tmp_path / "run", *flags)
    assert result.exit_code == 2
    assert cause in result.stderr.splitlines()[-1]
    assert not (tmp_path / "run").exists()


def test_a_list_is_texts_unless_it_names_files(posts):
    assert topiclab.read(["red tomato", "x" * 5000]).texts.iloc[0] == "red tomato"
    assert len(topiclab.read([str(posts), str(posts)])) == 1200


def test_models_lists_a_name_a_line():
    assert [line.split()[0] for line in run("models").stdout.splitlines()] == list(registry())
    assert next(iter(registry())) == "fusion"


def test_no_two_kinds_of_setting_share_a_flag():
    from topiclab.reading import ReadOptions
    from topiclab.scores.scoring import Scoring
    from topiclab.text import Preparation

    of_models = {(s.name, s.kind is bool) for entry in registry().values() for s in entry.defaults.describe()}
    names = [name for name, _ in of_models] + [
        s.name for c in (ReadOptions, Preparation, Scoring) for s in c.describe()
    ]
    assert len(names) == len(set(names))
