import io

import openpyxl
import pytest

import topiclab
from topiclab.errors import InputError
from topiclab.export.tables import csv_bytes
from topiclab.features.emotions.lexicon_files import changed_entry, lexicon_table, read_lexicon
from topiclab.reading import Upload
from topiclab.text.lexicon import Entry, built_in_lexicon, with_built_in
from topiclab.workflow.emotions import find_emotions

DUTIR_HEADER = ["词语", "词性种类", "词义数", "词义序号", "情感分类", "强度", "极性", "辅助情感分类", "强度", "极性"]


def test_a_workbook_laid_out_like_dutir():
    workbook = openpyxl.Workbook()
    for row in [
        [*DUTIR_HEADER, None, " "],
        ["气恼", "adj", 1, 1, "NA", 5, 2],
        ["开心", "adj", 1, 1, "PA ", 7, 1, "NB", 9, 2],
        [666, "nw", 1, 1, "PH", 3, 1],
        ["骄傲", "adj", 3, 1, "PH", 3, 1],
        ["骄傲", "adj", 3, 2, "NN", 5, 2],
        ["骄傲", "adj", 3, 3, "PD", 7, 3],
        ["思念", "verb", 1, 1, "PF", 5, 0],
    ]:
        workbook.active.append(row)
    workbook.create_sheet("Sheet2")
    workbook.save(file := io.BytesIO())
    lexicon, notes = read_lexicon(Upload("情感词汇本体.xlsx", file.getvalue()))
    assert lexicon.entries == (
        Entry("气恼", "anger", 5, -1),
        Entry("开心", "joy", 7, 1),
        Entry("666", "love", 3, 1),
        Entry("骄傲", "love", 7, 0),
        Entry("骄傲", "disgust", 5, -1),
        Entry("思念", "sadness", 5, 0),
    )
    assert notes == ["Read 5 words from the lexicon '情感词汇本体.xlsx'."]


@pytest.mark.parametrize(
    "data",
    [
        "word,emotion\n开心,joy\nnull,Anger\n".encode(),
        "开心,joy\nnull,anger\n".encode(),
        "情感\t词语\n乐\t开心\n怒\tnull\n".encode("gb18030"),
    ],
)
def test_plain_tables(data):
    assert read_lexicon(Upload("mine.csv", data))[0].entries == (
        Entry("开心", "joy", 5, 1),
        Entry("null", "anger", 5, -1),
    )


def test_rows_that_cannot_be_read_are_counted():
    lexicon, notes = read_lexicon(
        Upload("mine.csv", b"word,emotion,intensity\na,joy,9\nb,trust,1\nc,joy,nan\n,joy,1\n")
    )
    assert [entry.word for entry in lexicon.entries] == ["a"]
    assert notes[1].startswith("3 of its rows were left out. 'b' has the unknown emotion 'trust'.")


@pytest.mark.parametrize("data", [b"text,time\nhello,2020-01-01\n", b"one\ntwo\n", b"word,emotion\n"])
def test_a_file_that_is_no_lexicon_is_refused(data):
    with pytest.raises(InputError):
        read_lexicon(Upload("mine.csv", data))


def test_an_export_reads_back_the_same():
    lexicon = built_in_lexicon().muting(["happy"])
    assert read_lexicon(Upload("lexicon.csv", csv_bytes(lexicon_table(lexicon.entries))))[0].entries == lexicon.entries


def test_polarity_follows_an_edited_emotion_unless_it_was_unusual():
    entries = [Entry("a", "joy", 5, 1), Entry("b", "surprise", 7, 1, True)]
    assert [changed_entry(entry, "word", entry.word) for entry in entries] == entries
    assert [changed_entry(entry, "emotion", "anger").polarity for entry in entries] == [-1, 1]


def test_an_unknown_polarity_is_reported():
    lexicon, notes = read_lexicon(Upload("a.csv", b"word,emotion,polarity\nsmug,joy,neg\nglad,joy,3\n"))
    assert [entry.word for entry in lexicon.entries] == ["glad"] and "unknown polarity 'neg'" in notes[-1]


def test_an_entry_in_traditional_characters_replaces_the_built_in_one():
    lexicon, _ = read_lexicon(Upload("a.csv", "word,emotion,intensity\n開心,anger,3\n".encode()))
    assert find_emotions(topiclab.read(["今天開心"]), with_built_in(lexicon)).posts()["emotion"].item() == "anger"
