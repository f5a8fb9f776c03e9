import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

import topiclab
from tests.pages import choose, control
from topiclab.bundled import APP_FOLDER
from topiclab.store.workspace import Workspace
from topiclab.workflow.surroundings import surroundings_in


@pytest.fixture
def posts(planted_posts):
    frame, rng = planted_posts(600), np.random.default_rng(0)
    is_first = frame.pop("planted") == "0"
    frame["site"] = np.where(rng.random(600) < 0.2 + 0.6 * is_first, "**a**", "b")
    frame["text"] += np.where(frame["site"] == "b", " so happy", "")
    dataset = topiclab.read(frame.assign(likes=rng.lognormal(2 + is_first, 1.3).astype(int)), group_column="site")
    Workspace.open().remember(dataset=Workspace.open().add_dataset(dataset))
    return dataset


def opened():
    app = AppTest.from_string("import app; app.main()", default_timeout=120).run()
    return app.switch_page(str(APP_FOLDER / "pages" / "differences.py")).run()


def said(app):
    assert not app.exception and not app.error
    return " ".join(part.value for part in app.markdown).replace("\\", "").replace("\u2060", "")


def test_it_opens_on_the_groups_and_an_outcome_can_go_into_the_report(posts):
    workspace, run = Workspace.open(), topiclab.fit(posts, topics=4)
    item, app = workspace.add_run(run), opened()
    assert "points more common in site=**a** than in the other posts" in said(app)
    assert "where likes is twice as high" in said(choose(app, "Compare by", "likes").run())
    assert "% higher than in the others" in said(control(app, "Find out").set_value(1).run())
    assert not surroundings_in(workspace, run, item).report_questions(posts)
    control(app, "In the report").set_value(True).run()
    assert [asked.outcome for asked in surroundings_in(workspace, run, item).report_questions(posts)] == ["likes"]


def test_emotions_need_no_run(posts):
    app = opened()
    assert "“joy” is" in said(app) and any("checks do not correct" in line.value for line in app.caption)
