import json

import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from tests.pages import control
from topiclab.bundled import APP_FOLDER, ASSETS
from topiclab.features.trends import overlays
from topiclab.glossary import Glossary
from topiclab.models.online import model as online
from topiclab.progress import SILENT
from topiclab.reading import Upload, read_frame
from topiclab.reading.kept import keep_uploads
from topiclab.store.edits import save_glossary
from topiclab.store.workspace import Workspace
from topiclab.workflow.fit import fit_task
from topiclab.workflow.online import window_scores_task
from topiclab.workflow.periods import periods_task

CHARTS = {"Sentiment": 2, "One topic": 2, "Three models": 1, "Domain dictionary": 2, "Each period on its own": 1}


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    monkeypatch.setenv("TOPICLAB_HOME", str(tmp_path))
    monkeypatch.setattr(online, "TOKENS_TO_TRAIN_ON", 50_000)
    return Workspace.open()


def demo_posts():
    return pd.read_csv(ASSETS / "demo" / "synthetic_english.csv")


def show(page, **state):
    app = AppTest.from_file(str(APP_FOLDER / "pages" / f"{page}.py"), default_timeout=300)
    for key, value in state.items():
        app.session_state[key] = value
    app.run()
    assert not app.exception and not app.error
    return app


def test_every_tab_draws_and_time_charts_get_the_overlays(workspace):
    dataset = workspace.add_dataset(read_frame(demo_posts()))
    workspace.remember(dataset=dataset)
    common = {"dataset": dataset, "preparation": {}, "settings": {"topics": 6, "sweeps": 20}}
    run = fit_task(workspace, SILENT, model="psolda", **common)
    window_scores_task(workspace, SILENT, run=run)
    periods_task(workspace, SILENT, model="lda", period="year", topic_counts=[3, 4], **common)
    workspace.remember(**{f"topic_labels.{run}": {row: (-1) ** row for row in range(6)}})
    day = workspace.run(run).result.tables["windows"]["end"][1]
    overlays.add_events(workspace, [(f"{day:%Y-%m-%d}", "the storm")])

    for tab, charts in CHARTS.items():
        drawn = show("evolution", evolution_tab=tab).get("plotly_chart")
        assert len(drawn) == charts, tab
        assert ("the storm" in drawn[0].proto.spec) == (tab in ("Sentiment", "One topic", "Three models"))
    first = workspace.run(run).result.tables["windows"].iloc[0]
    x = json.loads(show("evolution", evolution_tab="Sentiment").get("plotly_chart")[0].proto.spec)["data"][0]["x"][0]
    assert pd.Timestamp(x) - first["start"] == first["end"] + pd.Timedelta(days=1) - pd.Timestamp(x)
    assert len(show("evolution", evolution_tab="New topics").dataframe[0].value) > 0


def test_a_mark_shows_in_every_form_and_run_of_the_posts(workspace):
    dataset = workspace.add_dataset(read_frame(demo_posts()))
    workspace.remember(dataset=dataset, model="psolda")
    common = {"dataset": dataset, "preparation": {}, "settings": {"topics": 3, "sweeps": 5}, "model": "olda"}
    word = workspace.run(fit_task(workspace, SILENT, **common)).corpus.vocabulary[0]
    save_glossary(Glossary({word: "shown"}), workspace.root)
    for marked in (word, "涨"):
        app = show("evolution", evolution_tab="Domain dictionary")
        app.session_state["evolution_tab"] = "Domain dictionary"
        control(app, "Find a word").set_value(marked).run()
        app.session_state["evolution_tab"] = "Domain dictionary"
        app.get("button_group")[0].set_value(1).run()
    assert control(show("evolution", evolution_tab="Sliding windows"), "Negative words").value == f"{word}\n涨"
    control(show("model"), "Positive words").set_value("涨").run()
    assert control(show("model"), "Negative words").value == word
    fit_task(workspace, SILENT, **common)
    app = show("evolution", evolution_tab="Domain dictionary")
    assert "Words with your mark: 2" in [caption.value for caption in app.caption]


def test_posts_without_dates_get_a_plain_message(workspace):
    workspace.remember(dataset=workspace.add_dataset(read_frame(demo_posts()[["text"]])))
    for tab in ("Sliding windows", "Each period on its own"):
        assert "no dates" in show("evolution", evolution_tab=tab).info[0].value


def test_the_map_counts_unmatched_places(workspace):
    assert "Load a map" in show("places").info[0].value
    geometry = {"type": "Polygon", "coordinates": [[[110, 30], [115, 30], [115, 33], [110, 30]]]}
    area = {"type": "Feature", "properties": {"name": "湖北省"}, "geometry": geometry}
    keep_uploads(workspace, "map-areas", [Upload("map.json", json.dumps(area).encode())])
    table = "省份,日期,确诊\n湖北,2020-01-22,444\n湖北,2020-01-23,549\n境外,2020-01-23,3\n"
    keep_uploads(workspace, "map-values", [Upload("cases.csv", table.encode())])
    app = show("places")
    assert "境外" in app.warning[0].value
    assert json.loads(app.get("plotly_chart")[0].proto.spec)["data"][-1]["hovertext"] == ["湖北省: 549"]
    keep_uploads(workspace, "map-values", [Upload("years.csv", "地区,2021,2020\n湖北,58,57\n".encode())], replace=True)
    app = show("places")
    assert app.select_slider[0].options == ["2020", "2021"]
    assert json.loads(app.get("plotly_chart")[0].proto.spec)["data"][-1]["hovertext"] == ["湖北省: 58"]
