"""A list means the same in a field, a flag, a file and Python."""

import pytest
from streamlit.testing.v1 import AppTest

import topiclab
from tests.pages import control
from topiclab.bundled import APP_FOLDER
from topiclab.cli._options import take_flags
from topiclab.models import make_model
from topiclab.store.workspace import Workspace
from topiclab.text import Preparation, prepare


@pytest.mark.parametrize(
    ("name", "line", "entries"),
    [
        ("stop_words", "武汉, 疫情", ("武汉", "疫情")),
        ("stop_words", "武汉、疫情；口罩　医院,", ("武汉", "疫情", "口罩", "医院")),
        ("dictionary", "type 2 diabetes，深港通 3 n", ("type 2 diabetes", "深港通 3 n")),
        ("keywords", '"Washington, DC", “flu”', ('"Washington, DC"', "flu")),
        ("synonyms", "新冠=肺炎, 口罩=n95", ("新冠=肺炎", "口罩=n95")),
        ("where", "city=武汉, likes>=10", ("city=武汉", "likes>=10")),
    ],
)
def test_several_entries_on_one_line(name, line, entries, tmp_path):
    (file := tmp_path / "list.txt").write_text(line, "utf-8")
    assert getattr(Preparation(**{name: line}), name) == entries
    assert getattr(Preparation(**{name: "\n".join(entries)}), name) == entries
    for flag in line, str(file):
        assert take_flags(Preparation, {name: flag}) == {name: entries}


def test_a_line_that_is_one_entry_stays_whole():
    assert Preparation(synonyms="新冠, 肺炎", where="city=Paris, Texas").as_dict().items() >= {
        ("synonyms", ("新冠, 肺炎",)),
        ("where", ("city=Paris, Texas",)),
    }
    assert make_model("lda", {"seed_words": "武汉, 疫情"}).seed_words == ("武汉, 疫情",)


def test_a_keyword_in_quotes_is_found_whole(dataset_of):
    posts = dataset_of(["flood in Washington, DC", "Washington flood", "DC comics"])
    assert prepare(posts, Preparation(keywords='"Washington, DC"')).rows.tolist() == [0]


def test_stop_words_on_one_line_of_the_data_page():
    workspace = Workspace.open()
    item = workspace.add_dataset(topiclab.read(["武汉的疫情和口罩", "医院的口罩"]))
    workspace.remember(dataset=item, **{f"preparation.{item}": {"stop_words": ["医院，口罩"]}})
    app = AppTest.from_string("import app; app.main()", default_timeout=120).run()
    app.switch_page(str(APP_FOLDER / "pages" / "data.py")).run()
    assert app.metric[-1].value == "2"
    control(app, "Your stop words").set_value("武汉, 疫情, 医院").run()
    assert app.metric[-1].value == "1"


def test_a_clicked_word_with_a_comma_is_stopped_whole():
    workspace = Workspace.open()
    item = workspace.add_dataset(topiclab.read(["#武汉，加油# 口罩", "武汉的医院"]))
    workspace.remember(dataset=item, **{f"preparation.{item}": {"hashtags": "whole"}})
    app = AppTest.from_string("import app; app.main()", default_timeout=120).run()
    app.switch_page(str(APP_FOLDER / "pages" / "data.py")).run()
    control(app, "Commonest words").set_value("#武汉,加油#").run()
    assert control(app, "Your stop words").value == '"#武汉,加油#"'
    assert app.metric[-1].value == "3"
