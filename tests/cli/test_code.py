import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import topiclab
from topiclab.cli import topiclab as commands

IS_CHECKED = np.random.default_rng(0).random(600) < 0.15


@pytest.fixture(scope="module")
def frame(planted_posts):
    return planted_posts(600, topics=3)


@pytest.fixture
def run(frame, tmp_path):
    """Each keyword is a column, given as the cell for each planted topic. `said` is filled in only for a sample."""

    def run(command, *flags, rows=IS_CHECKED, empty="", **columns):
        table = frame.assign(**{name: np.array(cells)[frame["planted"].astype(int)] for name, cells in columns.items()})
        if "said" in table:
            table["said"] = table["said"].where(rows, empty)
        table.to_csv(tmp_path / "posts.csv", index=False)
        arguments = [command, str(tmp_path / "posts.csv"), "--out", str(tmp_path / "out"), *flags]
        return CliRunner().invoke(commands, arguments, catch_exceptions=False)

    return run


@pytest.fixture
def written(tmp_path):
    return lambda name: pd.read_csv(tmp_path / "out" / f"{name}.csv", encoding="utf-8-sig", keep_default_na=False)


def assert_covers(totals, frame, names):
    rows, true = totals.set_index("category").loc[names], frame["planted"].value_counts(normalize=True).sort_index()
    assert set(rows["basis"]) == {"checked"}
    assert rows["share"].tolist() == pytest.approx(true.tolist(), abs=0.03)


@pytest.mark.parametrize("empty", ["", "NA"])
def test_code_labels_every_post_and_corrects_the_shares(run, written, frame, tmp_path, empty):
    result = run("code", "--checked", "Said", said=["Web 2.0", "价格 ", "3.0"], empty=empty)
    assert "100 more checks" in result.stderr
    posts = written("posts")
    assert (posts["code"] == np.array(["Web 2.0", "价格", "3"])[posts["planted"]]).mean() > 0.98
    assert ((posts["code_by"] == "people") == IS_CHECKED).all()
    assert_covers(written("totals"), frame, ["Web 2.0", "价格", "3"])
    assert written("shares").groupby("period")["share"].sum().tolist() == pytest.approx([1] * 4)
    assert json.loads((tmp_path / "out" / "code.json").read_text("utf-8"))["checks"]["random"] == IS_CHECKED.sum()


@pytest.mark.parametrize("said", [[" Happy", "ANGRY", "neutral"], ["高兴", "愤怒", "无情绪"]])
def test_checked_emotions_as_people_write_them(run, written, frame, said):
    run("emotions", "--checked", "said", said=said)
    assert_covers(written("totals"), frame, ["joy", "anger", "none"])
    assert_covers(written("totals"), frame, ["positive", "negative", "neutral"])


@pytest.mark.parametrize("said", [["1", "-1.0", "0"], ["积极", "消极", "中性"], ["joy", "negative", "neutral"]])
def test_polarities_correct_only_polarities(run, written, frame, said):
    result = run("emotions", "--checked", "said", said=said)
    assert "emotion shares are unchecked" in result.stderr
    assert_covers(written("totals"), frame, ["positive", "negative", "neutral"])
    assert set(written("totals")["basis"][:8]) == {"unchecked"}


def test_a_classifiers_labels_stay_and_checks_correct_their_shares(run, written, frame):
    run("emotions", "--from-column", "mine", mine=["joy", "fear", ""])
    assert written("posts")["emotion"].tolist() == written("posts")["mine"].tolist()
    assert (
        written("totals")["total"][0] == (frame["planted"] != "2").sum() == 600 - written("periods")["left_out"].sum()
    )
    run(
        "emotions",
        "--from-column",
        "mine",
        "--checked",
        "said",
        mine=["joy", "fear", "fear"],
        said=["joy", "sad", "fear"],
    )
    assert (written("posts")["emotion"] == written("posts")["mine"])[~IS_CHECKED].all()
    assert_covers(written("totals"), frame, ["joy", "sadness", "fear"])
    run("emotions", "--from-column", "mine", "--checked", "said", mine=["1", "-1", "-1"], said=["joy", "sad", "none"])
    assert_covers(written("totals"), frame, ["positive", "negative", "neutral"])


def test_the_first_rows_are_no_random_sample(run, written):
    result = run("emotions", "--checked", "said", said=["joy", "sad", "fear"], rows=np.arange(600) < 90)
    assert result.exit_code == 0 and "no random sample" in result.stderr
    assert set(written("totals")["basis"]) == {"unchecked"}


def test_a_shuffled_files_first_rows_and_a_full_column_from_python(frame):
    table = frame.sample(frac=1, random_state=0).reset_index(drop=True)
    table["said"] = table["planted"].astype(float).where(table.index < 90)
    assert_covers(topiclab.code(table, "said", shuffled=True, group_column="said").totals(), frame, ["0", "1", "2"])
    assert set(topiclab.code(table, "said").totals()["basis"]) == {"unchecked"}
    full = topiclab.code(table, "planted").totals()
    assert full["share"].tolist() == pytest.approx((full["count"] / 600).tolist())


def test_without_checks_no_text_is_prepared(run, monkeypatch):
    monkeypatch.delattr("topiclab.features.coding.post_features.prepare")
    assert run("emotions", "--from-column", "mine", mine=["joy", "fear", "none"]).exit_code == 0


@pytest.mark.parametrize(
    ("command", "column", "said", "message"),
    [
        ("emotions", "said", ["joy", "bored", "none"], "'bored', which is no emotion"),
        ("emotions", "said", ["0", "1", "1"], "only 0 and 1"),
        ("emotions", "absent", ["joy"] * 3, "no column 'absent'"),
        ("code", "said", ["", "", "?"], "is empty"),
        ("code", "said", ["yes", "Yes", ""], "only one category"),
        ("code", "text", ["a", "b", "c"], "posts' text"),
    ],
)
def test_a_fault_exits_2_and_writes_nothing(run, tmp_path, command, column, said, message):
    result = run(command, "--checked", column, said=said)
    assert result.exit_code == 2 and message in result.stderr
    assert not (tmp_path / "out").exists()
