import pandas as pd
import pytest
from click.testing import CliRunner
from streamlit.testing.v1 import AppTest

import topiclab
from tests.pages import control
from topiclab import cli
from topiclab.bundled import APP_FOLDER
from topiclab.edits import Edit
from topiclab.glossary import Glossary
from topiclab.language import translate
from topiclab.progress import SILENT
from topiclab.reading import Upload
from topiclab.reading.kept import keep_uploads
from topiclab.store.edits import save_glossary
from topiclab.store.workspace import Workspace
from topiclab.workflow.edits import edited_run

FILE = "id,text,topic\n1,river flood,a\n2,,b\n3,tram line,c\n,,\n4,unheard zebra,d\n"


@pytest.fixture(scope="module")
def run():
    texts = ["river flood water"] * 12 + ["tram line stop"] * 8
    return edited_run(topiclab.fit(texts, "nmf", topics=2, duplicates="keep"), [Edit("rename", (2,), "Trams")])


@pytest.fixture
def workspace(run, monkeypatch):
    workspace = Workspace.open()
    workspace.add_run(run)
    keep_uploads(workspace, "label-files", [Upload("new.csv", FILE.encode())], replace=True)
    monkeypatch.setattr("topiclab.ui.shell.work.start_job", lambda _, task, **given: task(workspace, SILENT, **given))
    return workspace


def open_page():
    return AppTest.from_file(str(APP_FOLDER / "pages" / "label.py"), default_timeout=120).run()


def test_every_row_is_counted_and_every_topic_named_as_on_other_pages(workspace):
    save_glossary(Glossary({"flood": "洪水"}, "alone"), workspace.root)
    app = control(open_page(), "Label").click().run()
    assert app.subheader[0].value == "2 of 4 rows got a topic"
    assert "Not in the table: blank row: 1." in app.text[-1].value
    table = app.dataframe[0].value
    assert table["left_out"].tolist() == ["", "no text", "", "no word that the topics know"]
    assert "洪水" in table["topic_name"][0]
    assert table["topic_name"][2] == "Trams"


def test_pasted_posts_are_labelled_while_a_file_is_kept_and_an_error_clears_them(workspace):
    app = control(open_page(), "New posts").set_value(1).run()
    control(app, "Posts, one on each line").set_value("river, flood\ntram, line\nriver, water")
    assert control(app, "Label").click().run().dataframe[0].value["topic"].tolist() == [1, 2, 1]
    control(app, "Posts, one on each line").set_value("")
    assert control(app, "Label").click().run().error
    assert not app.dataframe


def test_headings_and_reasons_in_chinese(workspace, monkeypatch):
    app = control(open_page(), "Label").click().run()
    monkeypatch.setattr(translate, "language", lambda: translate.CHINESE)
    table = open_page().dataframe[0]
    assert not table.value["left_out"].str.contains("[a-z]").any()
    assert table.proto.columns != app.dataframe[0].proto.columns


def test_the_command_and_python_return_every_row(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    topiclab.save(run, "run")
    (tmp_path / "new.csv").write_text(FILE, "utf-8")
    done = CliRunner().invoke(cli.topiclab, ["label", "run", "new.csv", "--out", "out.csv"])
    assert "2 of 4 rows got a topic" in done.stderr
    assert pd.read_csv("out.csv")["id"].tolist() == [1, 2, 3, 4]
    assert len(topiclab.label(run, pd.read_csv("new.csv").dropna(how="all"))) == 4
    for table in run.posts(), run.words():
        assert sorted(set(table["topic"].astype(str) + ". " + table["topic_name"])) == run.topic_names
