import numpy as np
import pandas as pd
import pytest

import topiclab
from topiclab.edits import Edit
from topiclab.features.topics.intertopic import intertopic_page
from topiclab.features.topics.labels import theme_labels, theme_words
from topiclab.features.topics.tables import topic_table
from topiclab.glossary import Glossary
from topiclab.reading import Upload
from topiclab.scores.evaluator import nmi
from topiclab.scores.scoring import Scoring
from topiclab.workflow.edits import edited_run, split_edit, unregrouped, without_topics
from topiclab.workflow.fit import fit_dataset
from topiclab.workflow.glossary import read_glossary, with_entries
from topiclab.workflow.search import find_posts


@pytest.fixture(scope="module", params=["fusion", "lda"])
def run(request, planted_posts):
    return topiclab.fit(planted_posts(900, 5), request.param, topics=5)


def edited(run, *edits):
    return edited_run(run, [*run.edits, *edits])


def test_a_merge_is_the_union_of_posts_and_the_sum_of_shares(run):
    merged = edited(run, Edit("rename", (4,), "Four"), Edit("theme", (2,), "Even"), Edit("merge", (4, 2)))
    before, after = run.posts(), merged.posts()
    assert merged.numbers == [1, 2, 3, 5]
    assert (merged.names, merged.themes) == (["", "Four", "", ""], ["", "Even", "", ""])
    assert after["topic"].equals(before["topic"].replace(4, 2))
    inside = (after["topic"] == 2).to_numpy(bool)
    assert after["topic_share"][inside].to_numpy() == pytest.approx(
        run.result.post_topic[inside][:, [1, 3]].sum(1), abs=1e-4
    )
    assert after["topic_share"][~inside].equals(before["topic_share"][~inside])
    assert topic_table(merged)["posts"].tolist() == after["topic"].value_counts().sort_index().tolist()
    assert {*run.topic_words(1, 2), *run.topic_words(3, 2)} <= set(merged.topic_words(1, 20))
    assert merged.topic_name(3) == run.topic_name(4)
    assert set(merged.words()["topic"]) == {1, 2, 3, 5}


def test_a_split_undoes_a_merge_and_an_undo_restores_the_fit(run):
    merged = edited(run, Edit("merge", (1, 2)), Edit("rename", (1,), "Both"), Edit("theme", (1,), "T"))
    split = edited(merged, split_edit(merged, 1))
    assert split.numbers == [1, 3, 4, 5, 6]
    assert (split.names[0], split.names[-1], split.themes[-1]) == ("Both", "", "T")
    assert nmi(split.row_labels, run.row_labels) > 0.97
    assert split.result.post_topic.sum(axis=1) == pytest.approx(1, abs=1e-4)
    pd.testing.assert_frame_equal(edited_run(split, split.edits[:-1]).posts(), merged.posts())
    pd.testing.assert_frame_equal(edited_run(split, ()).words(), run.words())


def test_hidden_posts_keep_their_row_with_a_reason(run):
    hidden = edited(run, Edit("hide", (1,))).posts()
    was_first = run.posts()["topic"] == 1
    assert hidden["topic"].isna().equals(was_first.astype(bool))
    assert set(hidden["left_out"][was_first]) == {"its topic is hidden"}
    for edit in Edit("hide", (1, 2, 3, 4, 5)), Edit("merge", (1,)), Edit("rename", (9,), "x"):
        with pytest.raises(topiclab.InputError):
            edited(run, edit)


def test_saved_edits_and_glossary_come_back_and_label_new_posts(run, tmp_path):
    changed = edited(run, Edit("merge", (1, 2)), Edit("hide", (3,)), Edit("rename", (5,), "Last. One"))
    word = next(iter(run.topic_words(3)))
    changed = edited_run(changed, [*changed.edits, split_edit(changed, 1)], Glossary({word: "词"}, "alone"))
    topiclab.save(changed, tmp_path / "run")
    loaded = topiclab.load(tmp_path / "run")
    assert loaded.topic_names == changed.topic_names
    assert loaded.topic_name(1).startswith("4. 词")
    pd.testing.assert_frame_equal(loaded.fitted.words(), run.words())
    again = topiclab.label(loaded, run.dataset.table)
    pd.testing.assert_frame_equal(again, changed.posts())
    assert set(again["topic_name"][again["topic"] == 5]) == {"Last. One"}
    assert unregrouped(loaded).names == ["", "", "", "", "Last. One"]


def test_the_map_shows_the_numbers_that_stay(run):
    merged = edited(run, Edit("merge", (1, 2)))
    page = intertopic_page(merged)
    assert "const numbers = [1, 3, 4, 5]" in page
    assert "numbers[d.topics - 1]" in page
    assert "numbers[topics - 1]" in page


def test_the_map_has_the_names_and_the_tables_words(run):
    page = intertopic_page(edited(run, Edit("rename", (1,), "</script> funding")))
    assert '"1. \\u003c/script> funding"' in page and ", ".join(run.topic_words(1)) in page
    assert "tell(d.topics)" in page


def test_themes_gather_topics(run):
    themed = edited(run, Edit("theme", (1, 3), "Odd"), Edit("theme", (2,), "Two"))
    themes = theme_labels(themed, "Other")
    sizes = run.result.sizes
    assert themes.names == ["Odd", "Two", "Other"]
    assert np.bincount(themes.of_post).tolist() == [sizes[0] + sizes[2], sizes[1], sizes[3] + sizes[4]]
    assert next(iter(theme_words(themed, themes)[1])) in run.topic_words(1, 3)


def test_dropped_posts_keep_their_rows_in_the_next_fit(run):
    dataset, preparation = without_topics(run, [1])
    again = fit_dataset(dataset, "fusion", {"topics": 4}, preparation, Scoring(label_column="planted"))
    assert again.posts()["topic"].isna().equals((run.posts()["topic"] == 1).astype(bool))
    assert again.info.scores["nmi"] > 0.95


def test_glossary_keeps_words_apart():
    entries = {"疫情": "epidemic", "疫病": "epidemic", "口罩": "mask", "武汉": "wuhan"}
    words = ["疫情", "疫病", "口罩", "武汉", "wuhan", "医生"]
    alone = "epidemic (疫情)", "epidemic (疫病)", "mask", "wuhan (武汉)", "wuhan", "医生"
    assert Glossary(entries, "alone").shown(words) == alone
    assert Glossary(entries).shown(words)[2] == "mask (口罩)"
    assert Glossary(entries, "off").shown(words) == tuple(words)


@pytest.mark.parametrize(
    "text",
    [
        "word,display\n口罩,mask\n医生,\nN95,respirator\n",
        "display,word\nmask,口罩\nrespirator,N95\n",
        "My glossary,\n中文,English name\n口罩,mask\nN95,respirator\n",
        "口罩\tmask\r\nN95\trespirator\r\n",
    ],
)
def test_glossary_import(text):
    glossary = with_entries(Glossary(), read_glossary(Upload("glossary.csv", text.encode("utf-8-sig"))))
    assert glossary.entries == {"口罩": "mask", "n95": "respirator"}


@pytest.mark.parametrize(
    "rows", ["口罩,mask 中文,Chinese 词,word", "中文,Chinese 口罩,mask", "单词,word 口罩,mask", "词语,phrase"]
)
def test_a_glossary_without_a_header_keeps_every_row(rows):
    pairs = read_glossary(Upload("glossary.csv", rows.replace(" ", "\n").encode()))
    assert pairs == [tuple(row.split(",")) for row in rows.split()]


def test_search_finds_what_the_run_counts_as_one_word():
    texts = ["武汉的口罩", "武漢醫院", "新冠来了", "COVID vaccines", "肺炎, 口罩", "a vaccine"]
    run = topiclab.fit(texts, topics=1, synonyms=["新冠=covid", "covid=肺炎"], stemming=True)
    run = edited_run(run, [], Glossary({"口罩": "mask"}))
    expected = {
        "口罩，武汉": [0],
        "口罩、武汉": [0],
        "武汉": [0, 1],
        "新冠": [2, 3, 4],
        "肺炎 Mask": [4],
        "vaccine": [3, 5],
    }
    assert {query: find_posts(run, query).tolist() for query in expected} == expected
    assert find_posts(run, '"肺炎, 口罩"').tolist() == [4]


def test_search():
    texts = ["Happy cat, happy dog", "a sad category", "the dog and the cat", "猫和狗", "hot dog stand"]
    frame = pd.DataFrame(
        {"text": texts, "time": [f"2024-01-0{day} 23:30" for day in range(1, 6)], "group": list("aabba")}
    )
    run = topiclab.fit(frame, topics=1, group_column="group")
    day = pd.Timestamp("2024-01-03").date()
    assert find_posts(run, "CAT dog").tolist() == [0, 2]
    assert find_posts(run, "cat*").tolist() == [0, 1, 2]
    assert find_posts(run, '"hot dog"').tolist() == [4]
    assert find_posts(run, "狗 (").tolist() == []
    assert find_posts(run, first_day=day, last_day=day).tolist() == [2]
    assert find_posts(run, "dog", groups=["a"], emotions=["joy"], topics=[0]).tolist() == [0]
