import json

import pandas as pd
import pytest

from tests.reading.exports import TOOT
from topiclab.errors import InputError
from topiclab.reading import ReadOptions, Upload, read_files, read_frame, read_pasted

POSTS = [f"The number {n} bus was late again" for n in range(6)]
NAMES, IDS = ["ada", "bo", "ada"] * 2, ["81", "82", "83"] * 2


def read_columns(columns, **options):
    return read_frame(pd.DataFrame(columns), ReadOptions(**options))


@pytest.mark.parametrize(
    ("columns", "author"),
    [
        ({"screen_name": NAMES, "user_id": IDS}, "user_id"),
        ({"user.name": NAMES, "user.id_str": IDS, "id": IDS}, "user.id_str"),
        ({"用户昵称": NAMES}, "用户昵称"),
        ({"in_reply_to_user_id": IDS, "retweeted_status.user.id": IDS, "reblog.account.id": IDS}, None),
        ({"from": ["iPhone", "Android"] * 3}, None),
        ({"user_id": ["1.2E+18", "1.3E+18"] * 3, "username": NAMES}, "username"),
        ({"user": [str({"name": "ada", "followers": n}) for n in range(6)]}, None),
        ({"user_id": ["81", *[""] * 5], "nickname": NAMES}, "nickname"),
        ({"author": "ada"}, None),
    ],
)
def test_the_author_is_proposed(columns, author):
    assert read_columns({"text": POSTS, **columns}).author_column == author


def test_the_user_names_the_author_and_nobody_is_no_author():
    columns = {"text": POSTS, "user_id": IDS, "who": ["ada", " ada", "[deleted]", "", "bo", "匿名"]}
    assert read_columns(columns, author_column="WHO").authors.tolist() == [0, 0, -1, -1, 1, -1]
    assert read_columns(columns, author_column="none").authors.tolist() == [-1] * 6
    with pytest.raises(InputError, match=r"no column 'name' \(--author-column\)"):
        read_columns(columns, author_column="name")


def test_a_title_is_read_with_its_text():
    dataset = read_columns({"title": ["Late bus", "Only a title", "", ""], "body": ["It is cold", "", "No title", " "]})
    assert list(dataset.texts) == ["Late bus\nIt is cold", "Only a title", "No title"]
    assert (dataset.text_column, dataset.skipped) == ("title + body", {"no text": 1})
    assert list(dataset.table["body"]) == ["It is cold", "", "No title"]
    assert list(read_frame(dataset.table).texts) == list(dataset.texts)


@pytest.mark.parametrize(
    ("columns", "text"),
    [
        ({"title": ["How to catch a bus", "How to miss one"] * 3, "content": POSTS}, "content"),
        ({"title": [f"Video number {n}" for n in range(6)], "comment": POSTS}, "comment"),
        ({"subject": [f"S{n}" for n in range(6)], "text": POSTS}, "text"),
        ({"subject": ["Buses again", *[""] * 5], "body": POSTS}, "subject + body"),
        ({"笔记标题": list("猫狗鱼鸟虫花"), "话题标签": [f"今天的日常 生活记录{n}" for n in range(6)]}, "笔记标题"),
        ({"A": [f"第{n}条笔记" for n in range(6)], "B": [f"日常,分享,好物,生活记录,第{n}期" for n in range(6)]}, "A"),
        ({"A": [f"第{n}条笔记" for n in range(6)], "B": [f"#日常 #生活记录 #第{n}期" for n in range(6)]}, "A"),
        ({"A": [f"第{n}条笔记" for n in range(6)], "B": [f"#日常#今天写了第{n}条" for n in range(6)]}, "B"),
    ],
)
def test_the_text_is_proposed(columns, text):
    assert read_columns(columns).text_column == text


def test_the_user_names_several_text_columns():
    columns = {"Why, in short?": ["It is cheap"], "What else?": ["It is warm"], "title": ["Buses"]}
    for wanted in "what else?,Why, in short?", "What else? + Why, in short?":
        assert list(read_columns(columns, text_column=wanted).texts) == ["It is warm\nIt is cheap"]
    assert list(read_columns(columns, text_column="Why, in short?").texts) == ["It is cheap"]
    with pytest.raises(InputError, match="no column 'title,body'"):
        read_columns(columns, text_column="title,body")


def test_files_with_and_without_titles():
    files = [Upload("a.csv", b"title,body\nLate bus,It is cold\n"), Upload("b.csv", b"id,body\n1,So it is\n")]
    assert list(read_files(files).texts) == ["Late bus\nIt is cold", "So it is"]


def test_byte_literals_are_decoded():
    posts = ["It’s late… 😭\n\tagain", 'don\'t \\ "wait"', "don't", "公交"]
    cells = [*(repr(post.encode()) for post in posts), "b''", "b'day cake", "b'cut \\xe2\\x80"]
    assert list(read_columns({"text": cells}).texts) == [*posts, "b'day cake", "cut \ufffd"]


def test_html_is_made_plain_where_the_column_is_html():
    plain = "@ada seeds & pots :leaf:\nhttps://b.example/x"
    assert list(read_columns({"content": [TOOT, TOOT, "1 < 2"]}).texts) == [plain, plain, "1 < 2"]
    assert read_columns({"content": [*POSTS, "<p> opens a paragraph"]}).texts.iloc[-1] == "<p> opens a paragraph"


def test_nested_replies_are_read_or_mentioned(read):
    def comment(text, **more):
        return {"id": 1, "ctime": 1710320700, "content": {"message": text}, **more}

    thread = comment("first post", replies=[comment("a reply", replies=[comment("and its reply")])])
    dataset = read(json.dumps([thread, comment("last post", comments=[{"text": "of another kind"}] * 3)]))
    assert list(dataset.texts) == ["first post", "a reply", "and its reply", "last post"]
    assert "Replies or comments inside the posts, not read: 3." in dataset.notes


@pytest.mark.parametrize("above", [["三月意见汇总", "意见内容"], ["Spring survey", "Saved in May", "", "Comments"]])
def test_a_title_above_a_single_column(read, xlsx, above):
    dataset = read(xlsx(A=[[cell] for cell in (*above, *POSTS)]), "a.xlsx")
    assert (dataset.text_column, list(dataset.texts)) == (above[-1], POSTS)


@pytest.mark.parametrize(
    "posts",
    [
        ["Good food, location, price", "Too loud, could not sleep", "Cold eggs", "Kind staff, soft beds, fine view"],
        ["Good food, location, price", "Too loud, too hot, no sleep", "Kind staff, soft beds, fine view"],
        ["What a day!", "Comment", *POSTS],
    ],
)
def test_a_usual_name_in_a_post_makes_no_header(posts):
    assert list(read_pasted("\n".join(posts)).texts) == posts
