"""The list of topics, on posts whose topics, dates and emotions are known."""

import dataclasses
import re

import numpy as np
import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

import topiclab
from tests.pages import control
from topiclab.bundled import APP_FOLDER
from topiclab.edits import Edit
from topiclab.export.sharing import Masks, Sharing, reduced
from topiclab.features.emotions.saved_lexicons import change_lexicon
from topiclab.result import STABILITY
from topiclab.store.workspace import Workspace
from topiclab.text.lexicon import BUILT_IN
from topiclab.workflow.edits import edited_run, open_run


@pytest.fixture(scope="module")
def run(planted_posts):
    """Topics of 150, 100 and 50 posts. The second is all of March, and a quarter of it is happy."""
    posts = planted_posts(900, topics=3)
    parts = [posts[posts["planted"] == str(topic)][:size].copy() for topic, size in enumerate([150, 100, 50])]
    parts[0]["time"], parts[1]["time"], parts[2]["time"] = "2024-01-10", "2024-03-10", "2024-05-10"
    parts[1].iloc[:25, 0] += " happy"
    links = pd.DataFrame({"text": [f"http://example.org/{number}" for number in range(7)], "time": "2024-01-10"})
    fitted = topiclab.fit(pd.concat([*parts, links]).drop(columns="planted"), "lda", topics=3, sweeps=60)
    assert fitted.result.sizes.tolist() == [150, 100, 50]
    return fitted


def show(run=None):
    if run:
        Workspace.open().add_run(run)
    app = AppTest.from_file(str(APP_FOLDER / "pages" / "topics.py"), default_timeout=120).run()
    assert not app.exception and not app.error
    return app


def cells(app):
    """What the rows' figures say, and show when pointed at."""
    bodies = [body for row in app.get("html") for body in re.split('(?=<[a-z]+ class="topic-cell)', row.proto.body)[1:]]
    return "\n".join(" ".join([*re.findall('title="(.*?)["\n]', body), re.sub("<[^>]*>", "", body)]) for body in bodies)


def texts(app):
    return [text.value for text in app.text]


def saved():
    workspace = Workspace.open()
    return open_run(workspace.folder("runs", next(iter(workspace.runs()))))


def test_a_row_follows_the_period_and_the_lexicon_of_the_other_pages(run):
    shown, workspace = cells(show(run)), Workspace.open()
    assert "33.3% 100" in shown and "Highest: 100.0% in 2024-03 " in shown and "joy 25.0%" in shown
    period = f"trend_period.{next(iter(workspace.runs()))}"
    workspace.remember(**{period: "quarter"})
    change_lexicon(workspace, BUILT_IN, lambda lexicon: lexicon.muting(["happy"]))
    shown = cells(show())
    assert "Highest: 40.0% in 2024 Q1" in shown and "joy 25.0%" not in shown
    workspace.remember(**{period: "custom", f"{period}.custom": "no period"})
    assert "in 2024-03 " in cells(show())


def test_random_posts_stay_until_others_are_drawn(run):
    own = set(run.dataset.texts[150:250])

    def random_posts(app):
        return [text for text in texts(app) if text in own][:5]

    app = show(run).button("opener.2").click().run()
    first = random_posts(app)
    assert len(first) == 5 and random_posts(control(app, "Name of topic 2").set_value("March").run()) == first
    assert not set(random_posts(control(app, "Draw others").click().run())) & set(first)


def test_posts_without_a_topic_are_counted_by_reason_and_can_be_read(run):
    app = control(show(run).button("opener.3").click().run(), "Hide").click().run()
    assert "57 posts have no topic" in app.markdown[0].value
    assert {"only links, handles or symbols", "7 posts, 2.3% of all", "50 posts, 16.3% of all"} <= set(texts(app))
    assert sum("example.org" in text for text in texts(app.button("opener.reason-1").click().run())) == 5
    assert len(set(texts(app.button("opener.hidden-3").click().run())) & set(run.dataset.texts[250:300])) == 5
    control(app, "Show again").click().run()
    assert saved().numbers == [1, 2, 3]


def test_an_open_topic_is_merged_and_split_and_that_is_undone(run):
    app = show(run).button("opener.3").click().run()
    assert control(app, "Merge").disabled
    control(control(app, "Together with other topics").select(2).run(), "Merge").click().run()
    assert saved().result.sizes.tolist() == [150, 150]
    control(app, "Split").click().run()
    assert (saved().numbers, saved().result.sizes.tolist()) == ([1, 2, 4], [150, 100, 50])
    control(control(app, "Undo").click().run(), "Undo").click().run()
    assert saved().numbers == [1, 2, 3]


def test_a_run_without_text_has_neither_posts_nor_emotions(run):
    app = show(reduced(run, Sharing(text=False), Masks())[0]).button("opener.2").click().run()
    assert not app.exception and not app.error and control(app, "Split")
    assert "Highest" in cells(app) and "joy" not in cells(app)
    assert "Random posts" not in [heading.value for heading in app.subheader]


def test_a_flag_is_shown_with_its_account_as_text(run):
    accounts = [f"*a{row % 6}*" if row < 250 else "*a0*" for row in range(len(run.dataset))]
    dataset = dataclasses.replace(run.dataset, table=run.dataset.table.assign(who=accounts), group_column="who")
    app = show(dataclasses.replace(run, dataset=dataset)).button("opener.3").click().run()
    assert sum("One account" in badge.value for badge in app.markdown) == 1
    assert any(r"from \*a0\*" in warning.value for warning in app.warning)


def test_stability_is_shown_where_it_is_known(run):
    table = pd.DataFrame({"topic": [1, 2, 3], "stability": [0.87, 0.5, 0.4]})
    measured = dataclasses.replace(run, result=dataclasses.replace(run.result, tables={STABILITY: table}))
    shown = cells(show(edited_run(measured, [Edit("merge", (2, 3))]))).splitlines()
    assert [cell for cell in shown if cell in ("87%", "50%", "40%", "–")] == ["87%", "–"]


def test_of_many_topics_a_page_is_drawn_and_any_is_found(planted_posts):
    app = show(topiclab.fit(planted_posts(300), "lda", topics=45, sweeps=2))
    assert sum(field.label.startswith("Name of") for field in app.text_input) == 40
    control(app, "Find a topic by its number, name, theme or words").set_value("44").run()
    assert [field.label for field in app.text_input if field.label.startswith("Name of")] == ["Name of topic 44"]
    app.session_state["as_table"] = True
    assert np.array_equal(app.run().dataframe[0].value["topic"], np.arange(1, 46))
