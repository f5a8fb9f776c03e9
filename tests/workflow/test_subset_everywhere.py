"""One subset holds for every view and command."""

import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from streamlit.testing.v1 import AppTest

import topiclab
from topiclab.bundled import APP_FOLDER
from topiclab.cli.emotions import command as emotions_command
from topiclab.export.sharing import Masks, Sharing, reduced
from topiclab.features.experiments.comparison import plan_comparison
from topiclab.features.experiments.grid import cross
from topiclab.store.workspace import Workspace
from topiclab.text import Preparation
from topiclab.text.subset import Subset
from topiclab.workflow import judging
from topiclab.workflow.periods import fit_periods
from topiclab.workflow.report import labelled_table, make_report
from topiclab.workflow.search import find_posts

CHOICE = {"from_date": "2024-02-25", "keywords": ("tram",)}
MONTHS = [["2024-02", 5, True], ["2024-03", 31, False], ["2024-04", 30, False]]


@pytest.fixture(scope="module")
def posts():
    """Two posts on each day from January to April, of which one is about the tram."""
    days = pd.date_range("2024-01-01", "2024-04-30").strftime("%Y-%m-%d").repeat(2)
    texts = [f"{'sad flood' if n % 2 else 'happy tram'} line{n % 7} stop{n % 11}" for n in range(len(days))]
    frame = pd.DataFrame({"text": texts, "time": days, "group": ["rail", "river"] * (len(days) // 2)})
    return topiclab.read(frame, group_column="group")


@pytest.fixture(scope="module")
def run(posts):
    return topiclab.fit(posts, "lda", topics=2, sweeps=5, duplicates="keep", **CHOICE)


def months(table):
    return table[["period", "posts", "partial"]].to_numpy().tolist()


def test_periods_and_groups_are_those_of_the_subset(run):
    sharing = Sharing(mask_handles=True, text=False)
    shared = reduced(run, sharing, Masks.of(run, sharing, []))[0]
    for subset in Subset.of(run), Subset.of(shared):
        assert months(subset.periods("month").table) == MONTHS
        assert len(subset.groups().names) == 1


@pytest.mark.parametrize(
    ("choice", "expected"),
    [
        ({"to_date": "2024-02"}, [["2024-01", 62, False], ["2024-02", 58, False]]),
        ({"from_date": "2023", "to_date": "2024-01-10"}, [["2024-01", 20, True]]),
        ({"where": ("time=2024-03-20",)}, [["2024-03", 2, False]]),
    ],
)
def test_only_the_chosen_dates_leave_a_period_partial(posts, choice, expected):
    assert months(Subset.chosen(posts, Preparation(**choice)).periods("month").table) == expected


def test_period_fits_and_comparisons_count_the_subset(posts):
    fits = fit_periods(posts, "lda", {"sweeps": 2, "topics": 1}, Preparation(**CHOICE), topic_counts=())
    assert [[fit.period, fit.posts, fit.partial] for fit in fits] == MONTHS
    plan = plan_comparison(Workspace.open(), posts, cross(["lda"]), Preparation(**CHOICE), period="month").plan
    assert [[name, count, partial] for name, partial, count, *_ in (fit["period"] for fit in plan["fits"])] == MONTHS


def test_the_emotions_command_takes_the_subset(posts, tmp_path):
    posts.table.to_csv(tmp_path / "posts.csv", index=False)
    flags = "--from-date", "2024-02-25", "--keywords", "tram", "--out", str(out := tmp_path / "out")
    assert CliRunner().invoke(emotions_command, [str(tmp_path / "posts.csv"), *flags]).exit_code == 0
    assert months(pd.read_csv(out / "periods.csv")) == MONTHS
    assert pd.read_csv(out / "posts.csv")["emotion"].tolist() == ["joy"] * 66
    assert pd.read_csv(out / "words.csv")[["word", "posts"]].to_numpy().tolist() == [["happy", 66]]
    assert sum(json.loads((out / "emotions.json").read_text("utf-8"))["posts_outside_subset"].values()) == 242 - 66
    assert topiclab.emotions(posts, **CHOICE).totals()["total"].unique().tolist() == [66]


def test_what_is_made_of_a_run_keeps_to_its_subset(run):
    inside = np.flatnonzero(Subset.of(run).holds).tolist()
    assert find_posts(run).tolist() == inside
    assert np.flatnonzero(labelled_table(run)["emotion"] != "").tolist() == inside
    assert labelled_table(run, rows=3)["emotion"].tolist() == [""] * 3
    study = judging.create_study(Workspace.open(), [run], judging.StudyDesign(emotion_posts=30))
    sampled = [item.number - 1 for item in judging.open_study(Workspace.open(), study).items if item.task == "emotion"]
    assert len(set(sampled) & set(inside)) == 30
    report = make_report(run, period="month").decode()
    assert "only the 66 of 242 posts from 2024-02-25; holding any of: tram. " in report
    assert "2024-01-31" not in report
    assert "sadness<td>" not in report


@pytest.mark.parametrize("page", ["data", "model", "topics", "over_time", "emotions", "search", "compare", "evolution"])
def test_each_page_says_which_posts_it_covers(run, page):
    workspace = Workspace.open()
    item = workspace.add_dataset(run.dataset)
    workspace.remember(dataset=item, run=workspace.add_run(run), **{f"preparation.{item}": CHOICE})
    app = AppTest.from_string("import app; app.main()", default_timeout=120).run()
    app.session_state["time_tab"] = "Clouds by period"
    app.switch_page(str(APP_FOLDER / "pages" / f"{page}.py")).run()
    assert not app.exception
    assert any("only the 66 of 242 posts" in caption.value for caption in app.caption)
    if page == "over_time":
        assert app.text[0].value == "2024-02-19 – 2024-02-25 (partial) · 1 posts"
