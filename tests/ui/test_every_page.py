"""Every page and tab gives a result or a plain message, whatever the posts."""

from contextlib import contextmanager
from types import SimpleNamespace

import pandas as pd
import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

import topiclab
from tests.pages import control
from topiclab.bundled import APP_FOLDER
from topiclab.edits import Edit
from topiclab.glossary import Glossary
from topiclab.language import translate
from topiclab.store.edits import save_glossary
from topiclab.store.workspace import Workspace
from topiclab.ui.shell.plain import show_errors
from topiclab.ui.widgets import controls as widgets
from topiclab.workflow.demo import demo_dataset
from topiclab.workflow.edits import edited_run, split_edit

PAGES = sorted(path for path in (APP_FOLDER / "pages").glob("*.py") if path.stem != "classroom")


def posts():
    return demo_dataset("english").table.iloc[::15]


CASES = {
    "nothing": lambda: (None, {}),
    "five posts": lambda: (posts().head(5), {}),
    "copies of one post": lambda: (posts().iloc[[0] * 51], {}),
    "only stop words": lambda: (pd.DataFrame({"text": ["the and of", "的了吗"] * 10}), {}),
    "one topic": lambda: (posts(), {"topics": 1}),
    "more topics than posts": lambda: (posts().head(20), {"topics": 50}),
    "no time column": lambda: (posts()[["text"]], {"topics": 3, "model": "lda"}),
    "an empty month": lambda: (posts()[posts()["time"].str.match("2024-0[134]")], {"topics": 3}),
}


@pytest.fixture(autouse=True)
def all_tabs_open(monkeypatch):
    tabs, expander = st.tabs, st.expander

    def opened(*arguments, **options):
        for tab in (made := tabs(*arguments, **options)):
            tab.open = True
        return made

    def unfolded(*arguments, **options):
        (made := expander(*arguments, **options)).open = True
        return made

    def stop():
        raise topiclab.InputError("This tab waits for an earlier step.")

    @contextmanager
    def stopping_one_tab():
        with show_errors(), monkeypatch.context() as patch:
            patch.setattr(st, "stop", stop)
            yield

    monkeypatch.setattr(st, "tabs", opened)
    monkeypatch.setattr(st, "expander", unfolded)
    monkeypatch.setattr(widgets, "show_errors", stopping_one_tab)


def visit_all():
    app = AppTest.from_string("import app; app.main()", default_timeout=300).run()
    for page in PAGES:
        app.switch_page(str(page)).run()
        assert not [error.message for error in app.exception], page.name
        assert len(app.main.children) > 1, f"{page.name} shows nothing but its title"
        assert all(tab.children for tab in app.tabs), f"a tab of {page.name} was not drawn"
        yield page.stem, app


@pytest.mark.parametrize("case", CASES)
def test_awkward_posts(case):
    workspace, (frame, settings) = Workspace.open(), CASES[case]()
    if frame is not None:
        dataset = topiclab.read(frame)
        workspace.remember(dataset=workspace.add_dataset(dataset))
        if case in ("only stop words", "more topics than posts"):
            with pytest.raises(topiclab.InputError):
                topiclab.fit(dataset, **settings)
        else:
            workspace.add_run(topiclab.fit(dataset, **settings))
    assert len(dict(visit_all())) == len(PAGES)


@pytest.mark.parametrize("model", ["fusion", "psolda"])
def test_every_page_follows_edits_and_the_glossary(model):
    workspace, dataset = Workspace.open(), topiclab.read(posts())
    workspace.remember(dataset=workspace.add_dataset(dataset))
    run = topiclab.fit(dataset, model, topics=6)
    edits = [Edit("merge", (1, 2)), Edit("hide", (3,)), Edit("rename", (4,), "My name"), Edit("theme", (4,), "Mine")]
    run = edited_run(run, [*edits, split_edit(edited_run(run, edits), 1)])
    workspace.add_run(run)
    save_glossary(Glossary({word.lower(): f"译{word}" for word in run.corpus.vocabulary}, "alone"), workspace.root)
    for name, app in visit_all():
        assert not app.error, (name, app.error[0].value)
        if name == "topics":
            table = app.dataframe[0].value
            assert table["topic"].tolist() == run.numbers
            assert table["posts"].tolist() == run.posts()["topic"].value_counts().sort_index().tolist()
            assert table["words"].str.startswith("译").all()
            assert control(app, "Name of topic 4").value == "My name"
            assert set(table["words"]) <= {text.value for text in app.text}
        if name in ("over_time", "search", "emotions"):
            assert "4. My name" in [option for box in (*app.selectbox, *app.multiselect) for option in box.options]


def test_in_chinese_no_page_or_note_is_left_in_english(monkeypatch):
    workspace, dataset, untranslated = Workspace.open(), topiclab.read(posts()), []
    workspace.remember(dataset=workspace.add_dataset(dataset), language=translate.CHINESE)
    workspace.add_run(topiclab.fit(dataset, "psolda", topics=3, from_date="2024-02"))
    monkeypatch.setattr("topiclab.ui.shell.language._by_session", {})  # every AppTest has the same session
    fallback = SimpleNamespace(gettext=lambda text: untranslated.append(text) or text)
    monkeypatch.setattr(translate._catalogue(translate.CHINESE), "_fallback", fallback)
    with translate.speaking(translate.CHINESE):  # AppTest words the options again, on this thread
        assert {name: app.title[0].value for name, app in visit_all()}["data"] == "数据"
    assert not {text for text in untranslated if " " in text}
