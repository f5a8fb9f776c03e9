import numpy as np
import pandas as pd
import pytest

from topiclab.charts.shares import shares_over_time
from topiclab.features.emotions import charts
from topiclab.features.emotions import saved_lexicons as saved
from topiclab.features.emotions.scoring import LABELS, POLARITY_LABELS
from topiclab.reading import read_frame
from topiclab.store.workspace import Workspace
from topiclab.text.lexicon import BUILT_IN, Entry, Lexicon, built_in_lexicon
from topiclab.workflow.emotions import find_emotions

MIX = ["so happy", "今天真开心", "太难过了", "the bus leaves at noon"]


@pytest.fixture(scope="module")
def steady():
    """The same four posts every day until the middle of March, and three without a date."""
    days = pd.date_range("2020-01-01", "2020-03-15").strftime("%Y-%m-%d")
    rows = [(text, day) for day in days for text in MIX] + [("furious", "")] * 3
    return find_emotions(read_frame(pd.DataFrame(rows, columns=["text", "time"])))


@pytest.mark.parametrize("period", ["day", "week", "month", "two-months", "year", "10 days"])
def test_period_counts_sum_to_the_dated_posts(steady, period):
    table = steady.periods(period)
    assert table["posts"].sum() == 75 * 4
    assert table[list(LABELS)].sum(axis=1).tolist() == table["posts"].tolist()
    assert table[list(POLARITY_LABELS)].sum(axis=1).tolist() == table["posts"].tolist()


def test_totals_include_the_posts_without_a_date(steady):
    counts = steady.totals().set_index("category")["count"]
    assert counts[["joy", "sadness", "anger", "none", "negative"]].tolist() == [150, 75, 3, 75, 78]


def test_a_constant_mix_draws_flat_shares_though_the_last_month_is_half_done(steady):
    assert steady.periods()["partial"].tolist() == [False, False, True]
    figure = shares_over_time(steady.shares(), charts.looks(["joy", "sadness"]))
    assert {line.name: list(line.y) for line in figure.data if line.name} == {"joy": [0.5] * 3, "sadness": [0.25] * 3}


def test_negative_days_hang_below_the_axis(steady):
    up, down, balance = charts.positive_against_negative(steady.shares("day")).data
    assert (set(up.y), set(down.y), set(balance.y)) == ({0.5}, {-0.25}, {0.25})


def test_only_a_posts_own_comment_is_read_unless_asked():
    texts = ["难过 //@甲: 开心 开心", "转发微博//@甲:开心", "@happy http://example.com/happy"]
    dataset = read_frame(pd.DataFrame({"text": texts}))
    own = find_emotions(dataset)
    assert (own.posts()["emotion"].tolist(), own.silent_posts) == (["sadness", "", ""], 2)
    assert find_emotions(dataset, reposted_text=True).posts()["emotion"].tolist() == ["joy", "joy", ""]


def test_a_word_that_decides_an_emotion_is_pointed_out_until_it_is_muted():
    lexicon = Lexicon("test", (Entry("病毒", "fear", 5, -1), Entry("害怕", "fear", 5, -1)))
    dataset = read_frame(pd.DataFrame({"text": ["研究病毒"] * 60 + ["害怕"] * 5}))
    assert find_emotions(dataset, lexicon).deciding_words["word"].tolist() == ["病毒"]
    quiet = find_emotions(dataset, lexicon.muting(["病毒"]))
    assert quiet.deciding_words.empty
    assert np.count_nonzero(quiet.posts()["emotion"] == "fear") == 5


def test_edits_are_kept_for_each_lexicon_and_can_be_undone(tmp_path):
    workspace = Workspace.open(tmp_path)
    mine = Lexicon("mine.csv", (Entry("a", "joy", 5, 1), Entry("b", "fear", 5, -1), Entry("c", "love", 1, 1)))
    item = saved.add_lexicon(workspace, mine)
    edited = mine.replacing(["a"], [Entry("new", "anger", 9, -1)]).muting(["b"])
    saved.save_edits(workspace, item, edited)
    saved.save_edits(workspace, BUILT_IN, built_in_lexicon().muting(["happy"]))

    reopened = Workspace.open(tmp_path)
    assert saved.lexicon_names(reopened) == {BUILT_IN: BUILT_IN, item: "mine.csv"}
    assert set(saved.load_lexicon(reopened, item).entries) == set(edited.entries)
    assert saved.load_lexicon(reopened, BUILT_IN).muted == ["happy"]
    assert list(saved.edits_of(reopened, BUILT_IN)) == ["happy"]
    saved.undo_edits(reopened, item)
    assert saved.load_lexicon(reopened, item).entries == mine.entries
