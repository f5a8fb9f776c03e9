import json
from types import SimpleNamespace

import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

import topiclab.api
from tests.pages import choose
from topiclab.bundled import APP_FOLDER
from topiclab.features.emotions.saved_lexicons import load_lexicon, scorer_key
from topiclab.store.workspace import Workspace
from topiclab.text.lexicon import BUILT_IN, LEXICON_ALONE

TEXTS = ["happy about the **tram** line", "sad about the flood water", "river flood water rises", "tram line opens"]


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    monkeypatch.setenv("TOPICLAB_HOME", str(tmp_path))
    Workspace.open().remember(**{scorer_key(BUILT_IN): LEXICON_ALONE})  # whose words are known by heart
    return Workspace.open()


def load(workspace, texts=TEXTS, dated=True):
    frame = pd.DataFrame({"text": texts * 10, "group": ["<b>east</b>", "west"] * (5 * len(texts))})
    if dated:
        frame["time"] = pd.date_range("2020-01-01", periods=len(frame), freq="3D").strftime("%Y-%m-%d")
    dataset = topiclab.api.read(frame, text_column="text", group_column="group")
    workspace.remember(dataset=workspace.add_dataset(dataset))
    return dataset


def open_tab(tab=None):
    app = AppTest.from_file(str(APP_FOLDER / "pages" / "emotions.py"), default_timeout=120)
    if tab:
        app.session_state["emotion_tab"] = tab
    app.run()
    assert not app.exception
    assert not app.error
    return app


@pytest.mark.parametrize("tab", ["Over time", "Day by day", "Totals", "By topic", "By group"])
def test_each_chart_shows_the_words_and_posts_behind_it(workspace, tab):
    dataset = load(workspace)
    if tab == "By topic":
        workspace.add_run(topiclab.api.fit(dataset, "lda", topics=2, sweeps=5))
    app = open_tab(tab)
    assert app.get("plotly_chart")
    assert app.dataframe[0].value[["word", "posts"]].to_numpy().tolist() == [["happy", 10]]
    assert {text.value for text in app.text} == {TEXTS[0]}


def test_a_run_of_other_posts_shows_its_own_emotions(workspace):
    workspace.add_run(topiclab.api.fit(load(workspace), "lda", topics=2, sweeps=5))
    load(workspace, ["glad to be here", "other posts"])
    assert open_tab("By topic").dataframe[0].value["word"].tolist() == ["happy"]


def test_choosing_a_period_narrows_the_posts(workspace):
    load(workspace)
    app = open_tab()
    choose(app, "Period", "2020-01").run()
    assert app.dataframe[0].value["posts"].tolist() == [3]


def test_posts_without_dates_or_emotions_open_on_their_totals(workspace):
    load(workspace, TEXTS[2:], dated=False)
    app = open_tab()
    assert [tab.label for tab in app.tabs] == ["Totals", "By topic", "By group", "Lexicon"]
    assert app.get("plotly_chart")


def test_muting_a_word_is_kept_and_can_be_undone(workspace):
    load(workspace)
    app = open_tab()
    app.multiselect[0].select("happy")
    next(button for button in app.button if button.label == "Mute").click().run()
    assert not app.dataframe
    assert load_lexicon(workspace, BUILT_IN).muted == ["happy"]
    next(button for button in open_tab("Lexicon").button if button.label.startswith("Restore 1 ")).click().run()
    assert load_lexicon(workspace, BUILT_IN).muted == []


@pytest.mark.parametrize("tab", ["Over time", "Totals", "By group"])
def test_a_click_on_a_chart_chooses_its_emotion_whatever_the_titles(workspace, tab, monkeypatch):
    def click_on_sadness(figure, **options):
        cells = (list(cell) for trace in figure.data if trace.customdata is not None for cell in trace.customdata)
        points = [{"customdata": cell} for cell in cells if cell[1] == "sadness"]
        return SimpleNamespace(selection=SimpleNamespace(points=points[-1:]))

    monkeypatch.setattr("streamlit.plotly_chart", click_on_sadness)
    monkeypatch.setattr("topiclab.features.emotions.charts.t", str.upper)
    load(workspace)
    assert open_tab(tab).dataframe[0].value[["word", "emotion"]].to_numpy().tolist() == [["sad", "SADNESS"]]


def test_days_give_way_to_longer_periods_after_a_year(workspace):
    def traces():
        return [trace["type"] for trace in json.loads(app.get("plotly_chart")[0].proto.spec)["data"]]

    load(workspace, TEXTS * 4)  # 160 posts in 478 days
    app = open_tab("Day by day")
    assert traces() == ["bar", "bar", "scatter"]
    workspace.remember(**{f"emotion_days.{workspace.recall('dataset')}.period": "day"})
    app = open_tab("Day by day")
    assert traces() == ["bar", "bar"]
