import pytest
from streamlit.testing.v1 import AppTest

from tests.pages import choose
from topiclab.reading import ReadOptions, Upload, read_files
from topiclab.store.workspace import Workspace
from topiclab.workflow.upload import read_upload


@pytest.fixture
def paste(tmp_path, monkeypatch):
    monkeypatch.setenv("TOPICLAB_HOME", str(tmp_path))

    def paste(text):
        app = AppTest.from_string(
            "from topiclab.ui.data.upload import upload_section\nupload_section()", default_timeout=120
        )
        app.run().text_area[0].set_value(text)
        return app.button[0].click().run()

    return paste


def current():
    workspace = Workspace.open()
    return workspace.dataset(workspace.recall("dataset"))


def test_a_reading_becomes_current_and_a_correction_replaces_it(paste):
    app = paste("date\ttext\n01/02/2023\tfirst post\n03/04/2023\tsecond post")
    assert list(current().texts) == ["first post", "second post"]
    assert app.warning and not current().is_dated

    choose(app, "Date order", "day-first").run()
    assert not app.warning and not app.exception
    assert str(current().times[0]) == "2023-02-01T00:00:00"
    assert len(Workspace.open().datasets()) == 1

    choose(app, "Time column", "(none)").run()
    assert current().time_column is None


def test_a_refusal_offers_the_columns(paste):
    app = paste("id\tcode\n1\tab\n2\tcd")
    assert "No column looks like" in app.error[0].value
    choose(app, "Text column", "code").run()
    assert list(current().texts) == ["ab", "cd"]


def test_several_columns_can_make_the_text(paste):
    app = paste("why\ttext\tlikes\nit is cheap\ttake the bus\t1\nit is fast\ttake the tram\t2")
    app.multiselect[0].select("why").run()
    assert list(current().texts) == ["it is cheap\ntake the bus", "it is fast\ntake the tram"]
    app.multiselect[0].unselect("why").run()
    assert current().text_column == "text"


def test_the_page_names_the_platform_and_an_unhandled_language(paste):
    app = paste("13/03/2024, 09:05 - Ada: el autobús llegó tarde\n13/03/2024, 09:06 - Bo: y no hay asientos")
    assert "Recognised as a WhatsApp chat." in app.text[0].value
    assert "Spanish" in app.warning[0].value


def test_choices_outlive_a_new_way_of_reading_the_same_file(tmp_path):
    workspace, file = Workspace.open(tmp_path), Upload("a.csv", b"text,user\none post,ada\nanother post,bo\n")
    earlier = workspace.add_dataset(read_files([file], ReadOptions(author_column="none")))
    workspace.remember(**{f"preparation.{earlier}": {"stop_words": ["post"]}})
    item = read_upload(workspace, [file], None)
    assert item != earlier and workspace.recall(f"preparation.{item}") == {"stop_words": ["post"]}
    other = read_upload(workspace, [Upload("a.csv", file.data.replace(b"one", b"a"))], item)
    assert workspace.recall(f"preparation.{other}") is None
