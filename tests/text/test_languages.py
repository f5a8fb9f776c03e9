import pandas as pd
import pytest

import topiclab
from topiclab.store.upgrade import with_every_setting
from topiclab.text import prepare
from topiclab.text.languages import language_notes

HANDLED = [
    "The bus to La Paz was late",
    "café latte recipe",
    "今天的公交又晚点了",
    "我の最愛是夜市的小吃",
    "好开心(ノ´▽`)ノ终于放假回家了",
    "😭 https://example.com/de/la",
    "flu vaccine shortage",
]
JAPANESE = "東京の電車は毎朝とても混んでいます"


@pytest.mark.parametrize(
    ("post", "language"),
    [
        (JAPANESE, "Japanese"),
        ("버스가 또 늦었어요", "Korean"),
        ("Автобус опять опоздал", "Cyrillic"),
        ("Το λεωφορείο άργησε πάλι", "another language"),
        ("El autobús llegó tarde y no hay asientos", "Spanish"),
        ("Der Bus ist schon wieder zu spät", "German"),
        ("Busnya terlambat lagi dan penuh", "Indonesian"),
        ("Bussi myöhästyi tänään taas", "another language"),
    ],
)
def test_much_of_another_language_is_named(post, language):
    (note,) = language_notes(pd.Series(HANDLED + [post] * 3))
    assert "30%" in note and language in note
    assert not language_notes(pd.Series(HANDLED * 3 + [post] * 3))


def test_a_run_says_so_too():
    posts = [f"el autobús {word} llegó tarde" for word in ("rojo", "azul", "verde", "gris")]
    assert any("Spanish" in note for note in topiclab.fit(posts, "lda", topics=2).info.notes)


def test_japanese_keeps_its_characters_beside_chinese(dataset_of, words_of):
    corpus = prepare(dataset_of([JAPANESE, "東京的電車"]))
    assert "東京" in corpus.tokens(0) and corpus.tokens(1) == ["东京", "电车"]
    assert "東京" not in words_of(JAPANESE, stop_words=("東京",))


def test_the_spellings_of_taiwan(words_of):
    assert words_of("妳們接著討論著名的原著") == ["讨论", "著名", "原著"]
    assert words_of("显著，什么著作") == ["显著", "著作"]
    assert words_of("活著真好", dictionary=("活著真好",)) == ["活着真好"]


@pytest.mark.parametrize("emoticon", ["[tv_doge]", "[tv_微笑]", "[星球小猫2.0_比心]", "[doge_金箍]", "[哆啦A梦吃惊]"])
def test_long_emoticons(words_of, emoticon):
    assert words_of(f"地铁233{emoticon}") == ["地铁"]
    assert words_of(f"地铁{emoticon}", emoticons=True) == ["地铁", emoticon.lower()]


def test_an_index_is_no_emoticon(words_of):
    assert words_of("rows[first_row]") == ["rows", "first_row"]


def test_a_run_saved_without_these_rules_reads_posts_as_it_did(words_of):
    saved = with_every_setting({})
    assert "tv_doge" in words_of("[tv_doge]", **saved)
    assert "接著" in words_of("接著討論", **saved)
    assert "东京" in words_of(JAPANESE, **saved)
