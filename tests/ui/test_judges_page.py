from streamlit.testing.v1 import AppTest

from tests.features.judging.worked_case import make_study
from tests.pages import control
from topiclab.store.workspace import Workspace


def test_judges_are_added_and_excluded_while_the_server_is_stopped():
    study = make_study(Workspace.open())
    app = AppTest.from_string("from topiclab.ui.judges.views import show_page; show_page()", default_timeout=300).run()
    control(app, "Add a judge").click().run()
    control(app, "Count their answers").uncheck().run()
    assert [judge.counted for judge in study.judges()] == [False, True, True, True]
