"""The pages around the deck, which itself needs a browser: tests/browser/test_checking.py."""

import json

import numpy as np
import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

import topiclab
from tests.pages import choose, control
from topiclab.bundled import APP_FOLDER
from topiclab.store.workspace import Workspace
from topiclab.text.subset import Subset
from topiclab.workflow import coding
from topiclab.workflow.coding import CANNOT_TELL, EMOTION_SCHEME

ROWS = np.arange(400)
IS_TRAM = np.random.default_rng(0).random(400) < 0.3
ANGER, NONE = map(EMOTION_SCHEME.categories.index, ("anger", "none"))


@pytest.fixture
def posts():
    frame = pd.DataFrame(
        {
            "text": np.where(IS_TRAM, "the tram timetable changes on route ", "river water level at gauge ")
            + ROWS.astype(str),
            "time": pd.date_range("2020-01-01", periods=400, freq="6h").astype(str),
            "group": np.where(ROWS % 5, "east", "west"),
            "mine": np.where(IS_TRAM, "fear", "joy"),
            "about": np.where(np.random.default_rng(1).random(400) < 0.2, np.where(IS_TRAM, "tram", "river"), ""),
        }
    )
    dataset = topiclab.read(frame, text_column="text", group_column="group")
    Workspace.open().remember(dataset=Workspace.open().add_dataset(dataset))
    return dataset


def open_page(name, **tabs):
    app = AppTest.from_string("import app; app.main()", default_timeout=120).run()
    for key, tab in tabs.items():
        app.session_state[key] = tab
    return rerun(app.switch_page(str(APP_FOLDER / "pages" / f"{name}.py")), **tabs)


def rerun(changed, **tabs):
    """AppTest forgets the open tab."""
    app = changed if isinstance(changed, AppTest) else changed.root._runner
    for key, tab in tabs.items():
        app.session_state[key] = tab
    assert not app.run().exception
    return app


def check(posts, scheme, count, tram, river):
    for row in coding.next_posts(Workspace.open(), Subset(posts), scheme, count):
        coding.record(Workspace.open(), posts, scheme, row, tram if IS_TRAM[row] else river)


def said(app):
    return " ".join(element.value for element in (*app.markdown, *app.caption)).replace("\\", "")


def hovers(app, title):
    traces = json.loads(app.get("plotly_chart")[0].proto.spec)["data"]
    return [text for trace in traces for text in trace.get("hovertext", ()) if text.startswith(title)]


def share_in(hover):
    return float(next(line for line in hover.split("<br>") if "%" in line).split("%")[0]) / 100


def test_checks_from_elsewhere_correct_a_page_that_is_open(posts):
    app = open_page("emotions", emotion_tab="Totals")
    assert "Unchecked" in said(app) and share_in(hovers(app, "anger")[0]) < 0.05
    assert "Check posts" in [link.proto.label for link in app.get("page_link")]
    check(posts, EMOTION_SCHEME, 60, ANGER, NONE)
    assert "By 60 random checks" in said(rerun(app, emotion_tab="Totals")) and "Unchecked" not in said(app)
    assert share_in(hovers(app, "anger")[0]) == pytest.approx(IS_TRAM.mean(), abs=0.03)
    assert "borrow the overall correction" in said(rerun(app, emotion_tab="By group"))
    counts = control(rerun(app, emotion_tab="Over time"), "Counts instead of shares").set_value(True)
    assert "Not corrected" in said(rerun(counts, emotion_tab="Over time"))
    results = open_page("check")
    assert results.metric[0].value == "100%"
    assert results.dataframe[0].value.set_index("category").loc["anger", "without_checks"] < 5


def test_own_categories_from_their_naming_to_their_views(posts):
    assert "Sort the posts" in open_page("categories").info[0].value
    app = rerun(control(open_page("check"), "New categories").click())
    rerun(control(app, "Name of the set").set_value("*About*"))
    rerun(control(app, "Its categories").set_value("tram\nTram"))
    assert "Two categories" in rerun(control(app, "Begin checking").click()).error[0].value
    rerun(control(app, "Its categories").set_value("tram\n\nriver"))
    rerun(control(app, "Begin checking").click())
    _, scheme = coding.schemes(Workspace.open(), posts)
    check(posts, scheme, 10, 0, 1)
    assert "10 so far" in open_page("categories").info[0].value
    check(posts, scheme, 30, 0, 1)

    tab = {"check_tab": "Change the categories"}
    rerun(control(rerun(app, **tab), "Category 1").set_value("<i>transport"), **tab)
    rerun(control(app, "Another category").set_value("other"), **tab)
    rerun(control(app, "Add").click(), **tab)
    checks = coding.checks_of(Workspace.open(), posts, scheme)
    assert (checks.scheme.categories, len(checks)) == (["<i>transport", "river", "other"], 40)

    Workspace.open().add_run(topiclab.fit(posts, "lda", topics=2, sweeps=5))
    for name in ("Over time", "By topic", "By group", "Totals"):
        app = open_page("categories", code_tab=name)
        assert not app.error and all("tram" in text.value for text in app.text) and len(app.text) == 5
    assert share_in(hovers(app, "&lt;i&gt;transport")[0]) == pytest.approx(IS_TRAM.mean(), abs=0.03)


def test_search_and_export_follow_the_checks(posts):
    workspace = Workspace.open()
    workspace.add_run(topiclab.fit(posts, "lda", topics=2, sweeps=5))
    export = open_page("export")
    assert "anger" not in set(export.dataframe[0].value["emotion"])
    check(posts, EMOTION_SCHEME, 40, ANGER, NONE)
    check(posts, coding.add_scheme(workspace, posts, "About", ["tram", "river"]), 40, 0, 1)
    table = rerun(export).dataframe[0].value
    assert (table["emotion"] == "anger").tolist() == (table["code_About"] == "tram").tolist() == IS_TRAM[:100].tolist()
    search = open_page("search")
    for label, wanted in (("About", "tram"), ("Emotion", "anger")):
        assert rerun(control(search, label).select(wanted)).subheader[0].value == f"{IS_TRAM.sum()} of 400 posts"
    assert "About: tram" in said(search)
    assert "By 40 random checks" in said(open_page("topics"))


def test_one_group_over_time(posts):
    app = rerun(choose(open_page("emotions"), "Of one topic or group", "Group: west"))
    totals = [int(hover.split(" of ")[1].split()[0]) for hover in hovers(app, "joy")]
    assert sum(totals) == 80


def test_a_column_gives_the_labels_or_the_checks(posts):
    tab = {"check_tab": "Columns of your file"}
    app = rerun(choose(open_page("check", **tab), "Column", "about"), **tab)
    assert rerun(control(app, "Use as labels").click(), **tab).error
    rerun(choose(app, "Column", "mine"), **tab)
    rerun(control(app, "Use as labels").click(), **tab)
    emotions = open_page("emotions", emotion_tab="Totals")
    assert share_in(hovers(emotions, "fear")[0]) == pytest.approx(IS_TRAM.mean(), abs=0.001)
    rerun(control(rerun(app, **tab), "Stop using it").click(), **tab)
    assert share_in(hovers(rerun(emotions, emotion_tab="Totals"), "fear")[0]) < 0.05

    rerun(control(app, "New categories").click())
    rerun(choose(app, "Or take them, and their checks, from a column", "about"))
    rerun(control(app, "Begin checking").click())
    assert open_page("check").metric[0].value == "100%"


def test_the_table_of_checks_has_each_answer_beside_its_row(posts):
    workspace = Workspace.open()
    for row, answer in ((7, ANGER), (3, CANNOT_TELL), (5, NONE), (9, NONE)):
        coding.record(workspace, posts, EMOTION_SCHEME, row, answer)
    assert coding.undo(workspace, posts, EMOTION_SCHEME, 5) == 5
    table = coding.checks_table(posts, coding.checks_of(workspace, posts))
    assert table["text"].tolist() == posts.texts.iloc[[7, 3, 9]].tolist()
    assert table["check"].tolist() == ["anger", "cannot tell", "none"]
