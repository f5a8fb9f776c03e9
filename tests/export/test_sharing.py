import dataclasses
import io
import json
import zipfile

import numpy as np
import pandas as pd
import pytest

import topiclab
from topiclab.edits import Edit
from topiclab.errors import InputError
from topiclab.export.handles import Handles
from topiclab.export.sharing import Sharing
from topiclab.glossary import Glossary
from topiclab.workflow.bundle import make_bundle, read_bundle
from topiclab.workflow.edits import edited_run, split_edit
from topiclab.workflow.repeat import repeat_run
from topiclab.workflow.report import labelled_table, make_report

HANDLES = ["quillfox", "zed_harker", "霍兰娅", "marlowvane", "ottokrell", "pimwardle", "linkowner", "mailowner"]
SENTENCE = "purple giraffes devour seventeen umbrellas"


@pytest.fixture(scope="module")
def private_run(planted_posts):
    frame = planted_posts(200).drop(columns="planted")
    frame["text"] += [" @QuillFox quillfox", " //@霍兰娅:好 霍兰娅", " Zed_Harker", " https://x.com/linkowner"] * 50
    frame.loc[0, "text"] = f"{SENTENCE} mailowner@example.org"
    frame = frame.assign(author="zed_harker", group=["marlowvane", "ottokrell"] * 100, quoted=frame["text"])
    frame["reply"] = "＠pimwardle"
    dataset = topiclab.read(frame, text_column="text", time_column="time", group_column="group")
    dataset = dataclasses.replace(dataset, name="quillfox.csv", notes=(f"Read quillfox.csv: {SENTENCE}",))
    settings = {"where": ["group!=marlowvane2"], "stop_words": ["pimwardle"], "dictionary": ["霍兰娅"], "min_posts": 1}
    run = topiclab.fit(dataset, model="weighted-lda", topics=3, sweeps=20, pilot_sweeps=10, **settings)
    assert {"quillfox", "霍兰娅"} <= set(run.corpus.vocabulary)
    tables = {**run.result.tables, "examples": pd.DataFrame({"shown": [run.dataset.texts[0]]})}
    run = dataclasses.replace(run, result=dataclasses.replace(run.result, tables=tables))
    edits = [split_edit(run, 1), Edit("rename", (2,), "Fans of @QuillFox"), Edit("theme", (2,), "zed_harker")]
    return edited_run(run, edits, Glossary({"霍兰娅": "Huo Lanya", "unused": "ottokrell"}))


def everything_in(bundle):
    parts = []
    with zipfile.ZipFile(io.BytesIO(bundle)) as archive:
        for name in archive.namelist():
            data = archive.read(name)
            is_table = name.endswith(".parquet")
            parts += name, pd.read_parquet(io.BytesIO(data)).to_csv() if is_table else data.decode(errors="ignore")
    return " ".join(parts).lower()


def everything_on(report):
    page, _, rest = report.decode().partition('id="figures">')
    return (page + json.dumps(json.loads(rest.partition("</script>")[0]), ensure_ascii=False)).lower()


def test_masked_files_hold_no_handle(private_run, workspace):
    assert all(handle in everything_in(make_bundle(private_run, workspace)) for handle in HANDLES)
    bundle = make_bundle(private_run, workspace, Sharing(mask_handles=True, keep_columns=("reply",)))
    for content in (everything_in(bundle), everything_on(make_report(private_run))):
        assert [secret for secret in (*HANDLES, "huo lanya") if secret in content] == []
    opened = read_bundle(io.BytesIO(bundle), workspace)
    assert np.array_equal(opened.row_labels, private_run.row_labels) and opened.numbers == private_run.numbers
    assert opened.dataset.groups.tolist() == ["Group 1", "Group 2"] * 100
    assert repeat_run(opened).is_same


def test_files_without_text_hold_neither_text_nor_order(private_run, workspace):
    sharing, first_posts = Sharing(text=False), [" ".join(text.split()[:5]) for text in private_run.dataset.texts]
    assert any(post in everything_on(make_report(private_run)) for post in first_posts)
    bundle = make_bundle(private_run, workspace, sharing)
    for content in (everything_in(bundle), everything_on(make_report(private_run, sharing))):
        assert [post for post in first_posts if post in content] == []
    opened = read_bundle(io.BytesIO(bundle), workspace)
    corpus = opened.corpus
    assert all((np.diff(words) >= 0).all() for words in np.split(corpus.words, corpus.starts[1:-1]))
    assert np.array_equal(np.flatnonzero(corpus.opens_sentence), corpus.starts[:-1])
    assert (corpus.counts != private_run.corpus.counts).nnz == 0
    assert np.array_equal(opened.row_labels, private_run.row_labels)
    assert "emotion" not in labelled_table(opened)
    assert 100 < repeat_run(opened).alike <= 200
    assert "emotion" not in everything_on(make_report(opened)).partition("<header>")[2]


def test_no_word_or_phrase_is_a_piece_of_a_handle(planted_posts, workspace):
    frame = planted_posts(60)[["text"]]
    frame["text"] += [" Marnie-Louvel, @marnie-louvel", "，爱吃鱼的小猫咪。 @爱吃鱼的小猫咪 ", " rain"] * 20
    run = topiclab.fit(frame, model="lda", topics=2, sweeps=3)
    pieces = ["marnie", "louvel", "吃鱼", "猫咪"]
    assert all(piece in " ".join(run.corpus.vocabulary) for piece in pieces)
    content = everything_in(make_bundle(run, workspace, Sharing(mask_handles=True)))
    assert [piece for piece in pieces if piece in content] == [] and '"rain"' in content


@pytest.mark.parametrize("column", ["text", "missing"])
def test_a_column_that_cannot_be_kept_is_refused(private_run, workspace, column):
    with pytest.raises(InputError, match=column):
        make_bundle(private_run, workspace, Sharing(text=False, keep_columns=(column,)))


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("RT @Ann_9: ann_9's day, not joann_9", "RT @user1: user1's day, not joann_9"),
        ("好//@張三豐:对 张三丰说", "好//@user1:对 user1说"),
        ("＠ＡＢＣ hi abc", "@user1 hi user1"),
        ("看 http://t.cn/A6P//@李四四:好", "看 <url>//@user1:好"),
        ("L王五日记的微博视频", "Luser1的微博视频"),
        ("ask u/somebody or a.b@c.org, see x.com/who/1", "ask u/user1 or <email>, see <url>"),
        ("@health " + "health " * 20, "@user1 " + "health " * 20),
        ("@Vicky陈思思 陈思思 @CCTV新闻 新闻", "@user1 user3 @user4 新闻"),
        ("@happy @武汉 happy in 武汉", "@user1 @user2 happy in 武汉"),
        ("@user今天医院开门, says a user", "@user今天医院开门, says a user"),
        ("nothing @ all", "nothing @ all"),
    ],
)
def test_handles_are_found_in_each_form(text, masked):
    dataset = topiclab.read(pd.DataFrame({"text": [text]}), text_column="text")
    assert Handles(dataset).masked([text, ""]) == [masked, ""]
