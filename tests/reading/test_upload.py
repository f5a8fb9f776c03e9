import pytest
from streamlit.testing.v1 import AppTest

from tests.pages import choose
from topiclab.store.workspace import Workspace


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
