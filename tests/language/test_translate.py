import ast
import string
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Barrier

import pytest

from tools import translations
from topiclab.charts.library_labels import with_map_wording
from topiclab.errors import InputError
from topiclab.features.topics.intertopic import intertopic_page
from topiclab.language import catalogue as matching
from topiclab.language.translate import CHINESE, ENGLISH, browser_language, catalogue, speaking, t
from topiclab.reading import ReadOptions, Upload, read_files


def chinese(text, **values):
    with speaking(CHINESE):
        return t(text, **values)


def test_the_catalogue_has_all_the_text_of_the_source_and_no_other():
    found = translations.problems(translations.source_texts(), translations.read_catalogue())
    if found:
        pytest.fail("\n".join(["See docs/language.md, and run python tools/translations.py", *found]), pytrace=False)


def test_the_check_finds_missing_unused_and_mismatched_entries():
    source = '''
def read(rows):
    """Not for users."""
    show(t("Sheet"), t("{count} posts", count=1), execute("SELECT name FROM judges"), key="a_key")
    raise InputError(f"There are {rows:,} rows.")
'''
    texts = list(translations.texts_in(ast.parse(source), "topiclab/reading/files.py"))
    found = translations.problems(texts, {Path("app.toml"): {"{count} posts": "{posts} 条", "Gone": "没了"}})
    assert [line.split(",")[0] for line in found[:2]] == ["# The places differ", "# Unused"]
    assert "reading.toml" in found[2]
    assert found[3:] == ['"Sheet" = ""', '"There are {0} rows." = ""  # {0} is rows']


def test_every_template_is_found_again_from_its_message():
    """So no template hides another, and every value arrives in its own place."""
    words = catalogue(CHINESE)
    assert len(words.templates) > 150
    for template in words.templates:
        marks = {place: mark for _, place, _, mark in string.Formatter().parse(template.wording)}
        given, expected = {}, template.wording
        for number, place in enumerate(template.places):
            own = f"值{number}"
            given[place], shown = {"t": ("no date", "没有日期"), "n": (f"1,00{number} rows", f"1,00{number}")}.get(
                marks[place], (own, "" if marks[place] == "x" else own)
            )
            expected = expected.replace(f"{{{place}!{marks[place]}}}" if marks[place] else f"{{{place}}}", shown)
        message = "".join(a + b for a, b in zip(template.literals, [*given.values(), ""], strict=True))
        assert words.message(message) == expected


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


@pytest.mark.parametrize("name", ["Topics", "no date", "{0} {x", "a. b: c", "it's", "Cancelled.", "多行\n文字"])
def test_users_values_stay_as_they_are(name):
    assert (
        chinese(f"There is no column '{name}'. The columns are: {name}.") == f"没有“{name}”这一列。现有的列：{name}。"
    )


def test_joined_messages_and_lists_of_reasons():
    assert (
        chinese("Read 12 words from the lexicon 'a.csv'. 2 of its rows were left out. 'x' has the unknown emotion 'y'.")
        == "已从词典“a.csv”读入 12 个词。其中 2 行被略去。“x”的情绪“y”无法识别。"
    )
    assert (
        chinese(
            "None of the 1,003 posts is in the chosen subset (no date: 3; before the chosen dates: 1,000). Widen it."
        )
        == "1,003 条帖子都不在所选范围内（没有日期：3；早于所选日期：1,000）。请放宽条件。"
    )


@pytest.mark.parametrize("text", ["", "It is late. Nobody wrote this: at all.", "{", "Cancelled. Who knows why."])
def test_unknown_text_stays_english(text):
    assert chinese(text) == text


@pytest.mark.parametrize("piece", ["a: ", "Cancelled. ", "x is y. ", "no date: 1; ", "There is no column '", " and "])
@pytest.mark.parametrize("length", [matching.LONGEST_MESSAGE - 30, 10**6])
def test_the_work_on_hostile_text_is_bounded(piece, length, monkeypatch):
    passes = []
    filled = matching._Search._filled
    monkeypatch.setattr(matching._Search, "_filled", lambda self, text: passes.append(1) or filled(self, text))
    text = piece * (length // len(piece)) + "zzz."
    assert "zzz" in chinese(text)
    assert len(passes) <= matching.MOST_ATTEMPTS * (matching.MOST_JOINTS + 1)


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


@pytest.mark.parametrize("numbers", [[1, 2], [1, 3]])
def test_the_maps_labels_are_replaced(numbers, planted_posts):
    import topiclab

    run = topiclab.fit(planted_posts(), model="lda", topics=2, sweeps=5)
    page = intertopic_page(run.result, run.corpus, numbers)
    assert with_map_wording(page) == page
    with speaking(CHINESE):
        translated = with_map_wording(page)
    for label in '"Previous Topic', "Most Salient", "Most Relevant", '"Selected Topic', '"Marginal', '"Conditional':
        assert label in page
        assert label not in translated


def test_the_shell_finds_the_language_without_the_numerical_libraries():
    code = "import sys, app; sys.exit(sorted({'pandas', 'pyarrow', 'scipy', 'numba'} & set(sys.modules)) or None)"
    subprocess.run([sys.executable, "-c", code], cwd=translations.ROOT, check=True)
