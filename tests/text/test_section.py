import pytest
from streamlit.testing.v1 import AppTest

from tests.pages import choose, control
from topiclab.store.workspace import Workspace

SCRIPT = "from topiclab.ui.data.preparing import preparation_section; preparation_section()"


@pytest.fixture
def section(dataset_of, tmp_path, monkeypatch):
    monkeypatch.setenv("TOPICLAB_HOME", str(tmp_path))
    texts = ["flu shot", "flu shot", "**flu** <b>口罩</b>", "the"]
    dataset = dataset_of(texts, ["2020-01-01", "2020-01-02", "2020-02-01", "NaT"], city=["a", "a", "b", "b"])
    workspace = Workspace.open()
    workspace.remember(dataset=workspace.add_dataset(dataset))
    return AppTest.from_string(SCRIPT, default_timeout=120).run()


def numbers(section):
    assert not section.exception
    return [int(metric.value) for metric in section.metric]


def test_one_click_stops_a_word_and_another_brings_it_back(section):
    assert numbers(section) == [3, 2, 1, 3]
    section.pills[0].set_value("flu").run()
    assert numbers(section) == [3, 2, 1, 2]
    section.pills[1].set_value("flu").run()
    assert numbers(section) == [3, 2, 1, 3]


def test_subsets(section):
    control(section, "From date").set_value("2020/1/2").run()
    assert numbers(section)[0] == 2
    choose(section, "Add a condition on the column", "city").run()
    choose(section, "with the value", "b").run()
    assert numbers(section)[0] == 1


def test_a_choice_that_leaves_no_words_can_be_undone(section):
    section.text_area[0].set_value("flu\nshot\n口罩").run()
    assert "No words are left" in section.error[0].value
    section.text_area[0].set_value("").run()
    assert numbers(section)[0] == 3


@pytest.mark.parametrize("tab", ["Before and after", "Phrases", "Duplicates", "Posts per period", "Every row"])
def test_every_tab_draws(section, tab):
    section.session_state["preparation_views"] = tab
    [opened] = [view for view in section.run().tabs if view.children]
    assert opened.label == tab
    assert not section.exception
    assert not section.error
