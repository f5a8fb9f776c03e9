import re
import subprocess
import sys

import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

import topiclab
from tests.pages import control
from tools.demo_findings import DEMOS, demo_cards
from topiclab.bundled import APP_FOLDER
from topiclab.edits import Edit
from topiclab.features.emotions.saved_lexicons import scorer_key
from topiclab.store.workspace import Workspace
from topiclab.text.lexicon import BUILT_IN, LEXICON_ALONE
from topiclab.ui.home.cards import example_cards
from topiclab.workflow.edits import edited_run


def home():
    app = AppTest.from_string("import app; app.main()", default_timeout=120).run()
    assert not app.exception and not app.error
    return app


def bars(app):
    return [found for part in app.get("html") for found in re.findall(r'(#\w{6})">.*<b>(.*)</b>', part.proto.body)]


def said(app):
    return " ".join(part.value for part in (*app.caption, *app.markdown)).replace("\\", "").replace("\u2060", "")


@pytest.fixture
def study():
    """Of each month's 100 posts, 20 are about floods until June, and 60 from July on."""
    is_flood = [post < (20 if month < 7 else 60) for month in range(1, 13) for post in range(100)]
    texts = ["sad flood river water rain" if own else "happy tram line ticket fare" for own in is_flood]
    times = [f"2020-{month:02}-{post % 28 + 1:02}" for month in range(1, 13) for post in range(100)]
    dataset = topiclab.read(pd.DataFrame({"text": [f"{text} w{n}x" for n, text in enumerate(texts)], "time": times}))
    run = topiclab.fit(dataset, "nmf", topics=2, duplicates="keep")
    workspace = Workspace.open()
    item = workspace.add_run(edited_run(run, [Edit("rename", (2,), "<b>Floods {x}")]))
    workspace.remember(run=item, **{scorer_key(BUILT_IN): LEXICON_ALONE})
    return item


def test_a_study_shows_its_own_findings_and_no_demos(study):
    app = home()
    assert bars(app) == [("#2b7bba", "60.0%"), ("#e8822a", "40.0%"), ("#e0a800", "60.0%"), ("#2b6fba", "40.0%")]
    assert [text.value for text in app.text].count("2. <b>Floods {x}") == 2
    assert re.search(r"Rose by 40.0 points \(.*?\) around 2020-07", said(app))
    assert "Unchecked" in said(app) and "An example" not in said(app)


def test_changes_follow_the_period_of_over_time(study):
    Workspace.open().remember(**{f"trend_period.{study}": "two-months"})
    assert "around 2020-07 – " in said(home())


def test_changes_of_a_model_with_windows_come_with_a_warning(study):
    assert "only in some windows" not in said(home())
    workspace = Workspace.open()
    run = topiclab.fit(workspace.run(study).dataset, "olda", topics=2, sweeps=5, duplicates="keep")
    workspace.remember(run=workspace.add_run(run))
    assert "only in some windows" in said(app := home())
    assert "only in some windows" in said(app.switch_page(str(APP_FOLDER / "pages" / "over_time.py")).run())
    assert "only in some windows" in " ".join(topiclab.trends(run).summary)


def test_a_large_study_waits_to_be_asked(study, monkeypatch):
    monkeypatch.setattr("topiclab.ui.data.preload._MOST_POSTS", 1000)
    assert not bars(app := home())
    assert len(bars(control(app, "Show the main findings").click().run())) == 4


def test_a_newcomer_is_told_that_the_findings_are_a_demos():
    app = home()
    assert len(bars(app)) == 10 and "saved from a fit of the synthetic English demo" in said(app)


def test_the_example_needs_no_numerical_library():
    code = "import sys, topiclab.ui.home.views; sys.exit(sorted({'pandas', 'numba'} & set(sys.modules)) or None)"
    subprocess.run([sys.executable, "-c", code], cwd=APP_FOLDER, check=True)


@pytest.mark.parametrize("demo", DEMOS)
def test_the_saved_example_is_what_the_demo_gives(demo):
    """If not, run `python tools/demo_findings.py`. Another processor may put a few posts elsewhere."""
    saved, fitted = example_cards(demo), demo_cards(demo)
    for name in ("topics", "emotions"):
        shares = [line.share for line in fitted[name].lines]
        assert [line.share for line in saved[name].lines] == pytest.approx(shares, abs=0.005)
    changes = [[line.remark.values for line in cards["over_time"].lines] for cards in (saved, fitted)]
    assert changes[0] and changes[0] == [pytest.approx(values, abs=1.5) for values in changes[1]]
