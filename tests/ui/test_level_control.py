import pytest
from streamlit.testing.v1 import AppTest

import topiclab
from tests.pages import control
from topiclab.bundled import APP_FOLDER
from topiclab.edits import Edit
from topiclab.store.workspace import Workspace
from topiclab.workflow.edits import at_level, edited_run, open_run


@pytest.fixture(scope="module")
def run(planted_posts):
    return topiclab.fit(planted_posts(400, topics=5), topics=5)


def show(run):
    workspace = Workspace.open()
    folder = workspace.folder("runs", workspace.add_run(run))
    return AppTest.from_file(str(APP_FOLDER / "pages" / "topics.py"), default_timeout=120).run(), folder


def test_the_slider_saves_a_level_and_follows_undo(run):
    app, folder = show(run)
    slider = app.select_slider[0]
    assert slider.options[slider.value] == "5 (as fitted)"
    slider.set_value(slider.options.index("9")).run()
    assert open_run(folder).result.n_topics == 9
    control(app, "Tree and themes").set_value(True).run()
    control(app, "Propose themes").click().run()
    assert len(set(open_run(folder).themes)) == 3 and app.get("plotly_chart")
    control(app, "Undo").click().run()
    assert not any(open_run(folder).themes)
    control(app, "Undo").click().run()
    assert app.select_slider[0].value == slider.options.index("5 (as fitted)")
    assert not app.exception and not app.error and not open_run(folder).edits


def test_a_topic_hidden_at_another_level_is_listed_by_its_words(run):
    broad = at_level(run, 4)
    app, _ = show(at_level(edited_run(broad, [*broad.edits, Edit("hide", (broad.numbers[-1],))]), 5))
    start = f"hidden: {broad.numbers[-1]}. {next(iter(broad.topic_words(3)))}"
    assert any(text.value.startswith(start) for text in app.text)
