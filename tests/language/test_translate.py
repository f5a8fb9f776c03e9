import io
import json
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import numpy as np
import pandas as pd
import pytest
from babel.messages import Catalog

from tools import translations
from topiclab.charts.library_labels import with_map_wording
from topiclab.errors import InputError
from topiclab.features.emotions.lexicon_files import read_lexicon
from topiclab.features.topics.intertopic import intertopic_page
from topiclab.language.message import Message, from_json
from topiclab.language.translate import CHINESE, ENGLISH, browser_language, speaking, t
from topiclab.models import make_model
from topiclab.reading import ReadOptions, Upload, read_files, read_frame
from topiclab.scores.scoring import known_categories
from topiclab.store.damage import read_json
from topiclab.store.files import write_json
from topiclab.text import Preparation, prepare


def chinese(text, **values):
    with speaking(CHINESE):
        return t(text, **values)


def test_the_catalogue_has_all_the_text_of_the_source_and_no_other():
    if found := translations.problems(translations.in_source(), translations.saved()):
        pytest.fail("\n".join(["See assets/translations/README.md for what to do.", *found]), pytrace=False)


def test_the_check_finds_missing_unused_and_mismatched_entries():
    code = b"""
def read(rows):
    show(t("Sheet"), t("{count} posts", count=1), execute("SELECT name FROM judges"), key="a_key")
    raise InputError("There are {rows:,} rows.").format(rows=rows)
"""
    source, saved = Catalog(), Catalog()
    for _, _, text, _ in translations.in_python(io.BytesIO(code)):
        source.add(text)
    saved.add("{count} posts", "{posts} 条")
    saved.add("Gone", "没了")
    assert set(translations.problems(source, saved)) == {
        "Unused: 'Gone'",
        "The places differ: '{count} posts'",
        "Not translated: 'Sheet'",
        "Not translated: 'There are {rows:,} rows.'",
    }
    with pytest.raises(ValueError, match="not an f-string"):
        list(translations.in_python(io.BytesIO(b'raise InputError(f"There are {rows} rows.")')))


def test_a_terminal_gets_the_flag_and_a_page_only_the_control():
    with pytest.raises(InputError) as error:
        make_model("lda", {"topics": 0})
    assert str(error.value) == "'Number of topics' (--topics) must be between 1 and 1,000, not 0."
    assert t(str(error.value)) == "'Number of topics' must be between 1 and 1,000, not 0."
    assert chinese(str(error.value)).startswith("“主题数”应为")


def test_no_page_can_show_a_flag():
    of_commands_alone = "--out", "--study", "`topiclab app"
    for entry in translations.saved():
        if entry.id and not any(flag in entry.id for flag in of_commands_alone):
            assert "--" not in t(entry.id) + chinese(entry.id)


def test_a_message_can_be_translated_after_saving_and_in_another_process(tmp_path):
    inner = Message("{reason}: {count:,}").format(reason=Message("no date"), count=np.int64(1200))
    write_json(tmp_path / "a.json", {"notes": [inner, "no date: 3"], "rows": {inner: 1}})
    assert json.loads((tmp_path / "a.json").read_bytes())["notes"] == ["no date: 1,200", "no date: 3"]
    saved = read_json(tmp_path / "a.json")
    for copy in (saved["notes"][0], *saved["rows"], pickle.loads(pickle.dumps(inner))):
        assert (copy, chinese(copy)) == ("no date: 1,200", "没有日期：1,200")
    assert list(saved) == ["notes", "rows"] and chinese(saved["notes"][1]) == "no date: 3"


@pytest.mark.parametrize("template", ["{x.__class__}", "{x:999999999999}", "{x:.99999999f}", "{x[0]}"])
def test_someone_elses_template_is_not_run(template):
    saved = from_json(json.dumps({"notes": [template], "$messages": [[template, {"x": 1}]]}))
    assert chinese(saved["notes"][0]) == template


def test_named_places_keep_their_formats_and_values():
    assert chinese("{name}: {posts:,} posts", name="Topics {x}", posts=1234) == "Topics {x}：1,234 条帖子"


def test_real_notes_and_errors():
    file = Upload(
        "Topics.csv", b"text,time\nrain all day,2020-01-13\nsun at last,2020-01-14\nfog,soon\nhail,2020-01-15\n"
    )
    notes = [chinese(note) for note in read_files([file], ReadOptions(time_column="time")).notes]
    assert "正文列：'text'；时间列：'time'；分组列：无。" in notes
    assert "有 1 个日期无法识别，如“soon”。" in notes
    with pytest.raises(InputError) as error:
        read_files([Upload("Topics", b"%PDF-1.7 and so on")])
    assert chinese(str(error.value)).startswith("Topics：文件类型为：PDF 文档，不是文本或表格。")


@pytest.mark.parametrize("name", ["Topics", "no date", "{0} {x", "a (--b)", "it's", "Cancelled.", "多行\n文字"])
def test_users_values_stay_as_they_are(name):
    with pytest.raises(InputError) as error:
        known_categories(read_frame(pd.DataFrame({"text": ["a b"]})), name)
    assert chinese(str(error.value)) == f"没有“{name}”这一列。现有的列：text。"


def test_joined_messages_and_lists_of_reasons():
    _, notes = read_lexicon(Upload("a.csv", b"word,emotion\nglad,joy\nx,y\n"))
    assert list(map(chinese, notes)) == ["已从词典“a.csv”读入 1 个词。", "其中 1 行被略去。“x”的情绪“y”无法识别。"]
    posts = read_frame(pd.DataFrame({"text": ["a b"] * 1003, "time": [""] * 3 + ["2020-01-13"] * 1000}))
    with pytest.raises(InputError) as error:
        prepare(posts, Preparation(from_date="2021"))
    assert chinese(str(error.value)) == "1,003 条帖子都不在所选范围内（没有日期：3；早于所选日期：1,000）。请放宽条件。"


@pytest.mark.parametrize("text", ["", "It is late. Nobody wrote this: at all.", "{", "Cancelled. Who knows why."])
def test_unknown_text_stays_english(text):
    assert chinese(text) == text


def test_threads_keep_their_own_language():
    both = Barrier(2)

    def title(language):
        with speaking(language):
            both.wait()
            word = t("Topics")
            both.wait()
        return word

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(title, [CHINESE, ENGLISH])) == ["主题", "Topics"]
    assert t("Topics") == "Topics"


@pytest.mark.parametrize(
    ("tags", "expected"),
    [("zh-CN", CHINESE), ("ZH-tw", CHINESE), ("ja,zh;q=0.9,en;q=0.8", CHINESE), ("en-GB,zh", ENGLISH), (None, ENGLISH)],
)
def test_the_browsers_language(tags, expected):
    assert browser_language(tags) == expected


@pytest.mark.parametrize("hidden", [3, 2])
def test_the_maps_labels_are_replaced(hidden, planted_posts):
    import topiclab
    from topiclab.edits import Edit
    from topiclab.workflow.edits import edited_run

    run = topiclab.fit(planted_posts(), model="lda", topics=3, sweeps=5)
    page = intertopic_page(edited_run(run, [Edit("hide", (hidden,))]))
    assert with_map_wording(page) == page
    with speaking(CHINESE):
        translated = with_map_wording(page)
    for label in '"Previous Topic', "Most Salient", "Most Relevant", '"Selected Topic', '"Marginal', '"Conditional':
        assert label in page
        assert label not in translated


def test_the_shell_finds_the_language_without_the_numerical_libraries():
    code = "import sys, app; sys.exit(sorted({'pandas', 'pyarrow', 'scipy', 'numba'} & set(sys.modules)) or None)"
    subprocess.run([sys.executable, "-c", code], cwd=translations.ROOT, check=True)
