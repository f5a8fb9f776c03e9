"""A change made on a page is added to what is on disk, and a wrong one loses nothing."""

import json

import pytest
from streamlit.testing.v1 import AppTest

import topiclab
from tests.pages import choose, control
from topiclab.bundled import APP_FOLDER
from topiclab.features.emotions.saved_lexicons import change_lexicon, load_lexicon
from topiclab.features.trends import overlays
from topiclab.reading import Upload
from topiclab.reading.kept import keep_uploads, upload_names
from topiclab.store.edits import load_glossary
from topiclab.store.workspace import Workspace
from topiclab.text.lexicon import BUILT_IN, Entry
from topiclab.ui.shell.work import QUEUE
from topiclab.workflow.upload import read_upload


@pytest.fixture
def workspace(planted_posts):
    workspace = Workspace.open()
    workspace.remember(dataset=workspace.add_dataset(topiclab.read(planted_posts(100))))
    return workspace


def show(page, **tabs):
    app = AppTest.from_file(str(APP_FOLDER / "pages" / f"{page}.py"), default_timeout=120)
    for key, tab in tabs.items():
        app.session_state[key] = tab
    return app.run()


def test_an_older_data_tab_resets_neither_dates_nor_words(workspace):
    newer, older = show("data"), show("data")
    control(newer, "From date").set_value("2024-02-01").run()
    control(newer, "Your stop words").set_value("first").run()
    control(older, "Your stop words").set_value("second").run()
    saved = workspace.recall(f"preparation.{workspace.recall('dataset')}")
    assert saved == {"from_date": "2024-02-01", "stop_words": ["second", "first"]}
    assert control(older, "Your stop words").value == "second\nfirst"


@pytest.mark.parametrize(("label", "text"), [("Beta", "50"), ("Alpha", "0"), ("Number of topics", "many")])
def test_a_wrong_setting_is_kept_and_refused(workspace, label, text):
    workspace.remember(model="lda")
    control(show("model"), label).set_value(text).run()
    app = show("model")
    assert control(app, label).value == text and "must be" in app.error[0].value
    assert "Fit" not in [button.label for button in app.button]


def test_deleting_the_posts_leaves_the_runs_in_sight(workspace):
    item = workspace.recall("dataset")
    workspace.add_run(topiclab.fit(workspace.dataset(item), "lda", topics=2, sweeps=5))
    workspace.delete("datasets", item)
    assert show("model").subheader[0].value == "Saved runs"


def test_a_click_for_deleted_posts_does_not_fit_others(workspace, planted_posts):
    app = AppTest.from_string("import app; app.main()", default_timeout=120).run()
    app.switch_page(str(APP_FOLDER / "pages" / "model.py")).run()
    workspace.delete("datasets", workspace.recall("dataset"))
    workspace.remember(dataset=workspace.add_dataset(topiclab.read(planted_posts(50))))
    control(app, "Fit").click().run()
    assert "deleted" in app.toast[0].value and not QUEUE.find(workspace, "fit")


def test_a_file_is_added_to_those_of_an_earlier_visit(workspace):
    first = Upload("a.csv", b"text\nfirst post\nsecond post\n")
    workspace.remember(dataset=read_upload(workspace, [first], None))
    app = control(show("data"), "Your stop words").set_value("post").run()
    app.checkbox[0].check().run().file_uploader[0].upload("b.csv", b"text\nthird post\n").run()
    assert len(workspace.dataset(workspace.recall("dataset"))) == 3
    assert control(app, "Your stop words").value == "post"


def test_two_tabs_fill_one_glossary(workspace):
    workspace.add_run(topiclab.fit(workspace.dataset(workspace.recall("dataset")), "lda", topics=2, sweeps=5))
    tabs = show("topics", topics_tab="Glossary"), show("topics", topics_tab="Glossary")
    for place, tab in enumerate(tabs):
        tab.text_input[2 + place].set_value(f"word {place}").run()
    assert list(load_glossary(workspace.root).entries.values()) == ["word 0", "word 1"]


def test_a_wrong_file_does_not_replace_the_map(workspace):
    area = {"type": "Feature", "properties": {"name": "East"}}
    area["geometry"] = {"type": "Polygon", "coordinates": [[[0, 0], [1, 0], [1, 1], [0, 0]]]}
    keep_uploads(workspace, "map-areas", [Upload("map.json", json.dumps(area).encode())])
    app = show("places").file_uploader[0].upload("cases.csv", b"place,cases\nEast,1\n").run()
    assert app.error and list(upload_names(workspace, "map-areas").values()) == ["map.json"]


def test_an_imported_lexicon_keeps_the_mutes(workspace):
    change_lexicon(workspace, BUILT_IN, lambda lexicon: lexicon.muting(["happy"]))
    keep_uploads(workspace, "lexicon-file", [Upload("mine.csv", b"word,emotion\nhappy,joy\nglum,sadness\n")])
    control(show("emotions", emotion_tab="Lexicon"), "Import").click().run()
    lexicon = load_lexicon(workspace, workspace.recall("lexicon"))
    assert (lexicon.name, lexicon.muted) == ("mine.csv", ["happy"])


def test_a_word_is_added_to_the_lexicon_and_given_an_emotion(workspace):
    workspace.remember(**{"lexicon.find": "zorp"})
    for _ in range(2):
        control(show("emotions", emotion_tab="Lexicon"), "Add this word").click().run()
    choose(show("emotions", emotion_tab="Lexicon"), "Emotion\\: zorp", "anger").run()
    assert load_lexicon(workspace, BUILT_IN).entries_of("zorp") == [Entry("zorp", "anger", 5, -1)]


def test_events_are_changed_and_removed_beside_those_that_another_tab_added(workspace):
    overlays.add_events(workspace, [("2020-01-23", "first"), ("2020-02-01", "second")])
    seen = overlays.saved_events(workspace)
    overlays.add_events(workspace, [("2020-04-08", "unseen")])
    overlays.change_event(workspace, seen[0], 0, "2020年1月24日")
    overlays.change_event(workspace, seen[0], 1, "changed")
    overlays.remove_events(workspace, seen[1:])
    assert overlays.saved_events(workspace) == [["2020-01-24", "changed"], ["2020-04-08", "unseen"]]
