import pandas as pd
import pytest
from click.testing import CliRunner

from topiclab.cli import topiclab

POSTS = """text,time,group
今天真开心,2020-01-05,a
so sad,2020-01-20,b
病毒 flurb,2020-03-02,a
furious,,b
"""


@pytest.fixture
def run(tmp_path):
    def run(*flags, posts=POSTS):
        (tmp_path / "posts.csv").write_text(posts, encoding="utf-8")
        arguments = ["emotions", str(tmp_path / "posts.csv"), "--out", str(tmp_path / "out"), *map(str, flags)]
        return CliRunner().invoke(topiclab, arguments, catch_exceptions=False)

    return run


@pytest.fixture
def written(tmp_path):
    return lambda name: pd.read_csv(tmp_path / "out" / f"{name}.csv", encoding="utf-8-sig", keep_default_na=False)


def test_posts_periods_and_groups(run, written):
    result = run("--group-column", "group")
    assert result.exit_code == 0
    assert written("posts")[["emotion", "polarity"]].to_numpy().tolist() == [
        ["joy", "positive"],
        ["sadness", "negative"],
        ["none", "neutral"],
        ["anger", "negative"],
    ]
    assert written("periods")[["period", "start", "posts", "joy", "negative"]].to_numpy().tolist() == [
        ["2020-01", "2020-01-01", 2, 1, 1],
        ["2020-02", "2020-02-01", 0, 0, 0],
        ["2020-03", "2020-03-01", 1, 0, 0],
    ]
    assert written("groups").set_index(["group", "category"])["share"]["b", "negative"] == 1
    assert "1 posts have no date" in result.stderr


def test_a_file_without_dates_gets_its_totals_and_keeps_its_own_emotion_column(run, written):
    assert run("--text-column", "text", posts="text,emotion\nso happy,mine\nso sad,mine\nhappy,mine\n").exit_code == 0
    assert written("periods")[["period", "posts", "joy", "sadness"]].to_numpy().tolist() == [["all", 3, 2, 1]]
    assert written("totals").set_index("category")["count"]["positive"] == 2
    assert written("posts")[["emotion", "topiclab_emotion"]].iloc[0].tolist() == ["mine", "joy"]


def test_a_lexicon_replaces_or_extends_the_built_in_one(run, written, tmp_path):
    lexicon = tmp_path / "mine.csv"
    lexicon.write_text("word,emotion\n病毒,fear\nfurious,joy\n", encoding="utf-8")
    run("--lexicon", lexicon)
    assert written("posts")["emotion"].tolist() == ["none", "none", "fear", "joy"]
    run("--lexicon", lexicon, "--with-built-in", "--mute", "病毒")
    assert written("posts")["emotion"].tolist() == ["joy", "sadness", "none", "joy"]


@pytest.mark.parametrize("flags", [("--period", "moon"), ("--lexicon", "absent.csv"), ("--mute", "flurb")])
def test_a_fault_exits_2_and_writes_nothing(run, flags, tmp_path):
    result = run(*flags)
    assert result.exit_code == 2
    assert flags[1] in result.stderr
    assert not (tmp_path / "out").exists()
