import csv

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.reading.exports import written
from topiclab.errors import InputError
from topiclab.reading import ReadOptions, Upload, decoding, read_lines, read_pasted, read_table

ENGLISH = ["The café’s soup was cold, again", 'She said "wait" and left', "It’s raining; no plans | no bus"]
SIMPLIFIED = ["今天的公交车又晚点了，等了半个小时", "周末去公园看花，人比花还多", "新买的耳机音质不错，就是有点夹头"]
TRADITIONAL = ["今天的公車又誤點了，等了半個小時", "週末去公園看花，人比花還多", "新買的耳機音質不錯，就是有點夾頭"]


def table(posts, header=("id", "time", "text")):
    return [header, *((n, f"2024-03-{n:02} 10:00", post) for n, post in enumerate(posts, 1))]


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize(
    ("encoding", "posts"),
    [
        ("utf-8", [*ENGLISH, "Buë Söté-Tiçdâmé"]),
        ("utf-8", ["Buë Söté-Tiçdâmé", "plain words here"]),
        ("utf-8-sig", SIMPLIFIED),
        ("utf-16", ["上上上 and 🙂", *SIMPLIFIED]),
        ("gbk", SIMPLIFIED),
        ("gbk", ["It’s cold and I can’t find my hat", "Don’t wait up for me"]),
        ("big5", TRADITIONAL),
        ("cp950", ["這裏的碁盤很漂亮‧真的", *TRADITIONAL]),
        ("cp950", ["It’s cold and I can’t find my hat", "Don’t wait up for me"]),
        ("cp1252", ENGLISH),
    ],
)
def test_encodings_and_separators(read, encoding, posts, separator):
    dataset = read(written(table(posts), delimiter=separator).encode(encoding))
    assert list(dataset.texts) == posts
    assert str(dataset.times[1]) == "2024-03-02T10:00:00"


def test_encoding_is_found_far_into_the_file(read):
    posts = ["plain words in a row"] * 20_000 + SIMPLIFIED
    assert list(read(written([["text"], *([p] for p in posts)]).encode("gbk")).texts) == posts


def test_damaged_bytes_are_refused_with_the_remedy_and_then_counted(read):
    data = written(table(SIMPLIFIED)).encode("utf-8-sig").replace("多".encode(), "多".encode()[:2])
    with pytest.raises(InputError, match=r"damaged bytes.*--encoding utf-8"):
        read(data)
    dataset = read(data, encoding="utf-8")
    assert list(dataset.texts) == [SIMPLIFIED[0], SIMPLIFIED[1][:-1] + "\ufffd", SIMPLIFIED[2]]
    assert any("Damaged bytes were found in 1 place" in note for note in dataset.notes)


@pytest.mark.parametrize(("encoding", "post"), [("gbk", "今天下雨了，后天去爬山"), ("utf-8", "It’s a café 🙂")])
def test_a_file_cut_within_its_last_character_is_read_and_marked(read, encoding, post):
    dataset = read(f"text\n{post}".encode(encoding)[:-1])
    assert list(dataset.texts) == [post[:-1] + "\ufffd"]
    assert any("Damaged bytes" in note for note in dataset.notes)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    posts=st.lists(st.text("ab 猫,;|\t\n\"'\\🙂", max_size=20).map("x{}".format), min_size=1, max_size=8),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    ending=st.sampled_from(["\n", "\r\n"]),
    title=st.sampled_from(["", "An export\n\n"]),
)
def test_whatever_the_csv_module_writes_comes_back(read, posts, quoting, ending, title):
    content = title + written(table(posts), quoting=quoting, lineterminator=ending)
    assert list(read(content).texts) == posts


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "gb18030"])
def test_rows_and_characters_may_straddle_blocks(read, monkeypatch, encoding):
    monkeypatch.setattr(decoding.Text.pieces, "__defaults__", (37,))
    posts = [f"{post}\n第{n}行，上" for n, post in enumerate(SIMPLIFIED * 9)]
    for title in ("", "An export\r\n\r\n"):
        assert list(read((title + written(table(posts))).encode(encoding)).texts) == posts


def test_cells_stay_text_and_no_column_is_lost(read):
    dataset = read("id,text,text,\n1700000000000000001,NA,a,x\n,null,b,y\n007,None,c,z\n", text_column="text")
    assert dataset.table.to_dict("list") == {
        "id": ["1700000000000000001", "", "007"],
        "text": ["NA", "null", "None"],
        "text (2)": ["a", "b", "c"],
        "Column 4": ["x", "y", "z"],
    }
    assert set(map(str, dataset.table.dtypes)) == {"str"}


def test_every_row_is_accounted_for(read):
    dataset = read(
        "My export\nSaved on,2024-05-01\n\nid,text,likes\n1,first post,3\n\n,,\n2,  ,0\n"
        "\ufeffid,text,likes\n3,second post,4,extra\n4,third post\nTotal,,7\n"
    )
    assert list(dataset.texts) == ["first post", "second post", "third post"]
    assert list(dataset.table.index) == [0, 5, 6]
    assert dataset.table["Column 4"].tolist() == ["", "extra", ""]
    reasons = {"above the header": 3, "blank row": 2, "no text": 1, "repeated header": 1, "totals or closing row": 1}
    assert dataset.skipped == reasons


@pytest.mark.parametrize(
    ("last", "expected"),
    [("the end", "the end"), ('"well, quoted"', "well, quoted"), ('a nail of 5"', 'a nail of 5"')],
)
def test_an_unclosed_quote_swallows_nothing(read, last, expected):
    dataset = read(f'id,time,text\n1,2024-01-01,"never closed, sadly\n2,2024-01-02,in between\n3,2024-01-03,{last}\n')
    assert list(dataset.texts) == ['"never closed, sadly', "in between", expected]
    assert any("Quotation marks" in note for note in dataset.notes)


@pytest.mark.parametrize(
    ("content", "posts"),
    [
        ("text,time\nplain post,2024-01-01\none, two, three,2024-01-02\n", ["plain post", "one, two, three"]),
        ('text,time\n"he said "no", twice",2024-01-01\nfine then,2024-01-02\n', ['he said "no", twice', "fine then"]),
        ('id,text\n1,"he said \\"no\\", twice"\n2,"yes \\o/"\n', ['he said "no", twice', "yes \\o/"]),
        ('id, text\n1, "one, two"\n2, three four\n', ["one, two", "three four"]),
        ("id,text\n1,今天下雨了\nid,text,topic\n2,后天去爬山,周末的计划\n", ["今天下雨了", "后天去爬山"]),
        ("Query,flu\nUser,bob\n\nwann,was\n2024-01-01,a fine day\n", ["a fine day"]),
        ("sep=;\nid;text\n1;one, two\n", ["one, two"]),
        ("id,text\r1,old mac\r2,line ends\r", ["old mac", "line ends"]),
        ("id,text\n1,a lone\rreturn\n2,next post\n", ["a lone\rreturn", "next post"]),
        ('text\none, two\n"three\nfour"\nfive six\n', ["one, two", "three\nfour", "five six"]),
        ("1|2024-01-01|a day\n2|2024-01-02|up | down\n3|2024-01-03|a cat\n", ["a day", "up | down", "a cat"]),
        ("1\t这家店的菜很好吃\n0\t等了一个小时还没上菜\n", ["这家店的菜很好吃", "等了一个小时还没上菜"]),
        (
            "pos,a very good film\nneg,far too long\npos,loved the music\n",
            ["a very good film", "far too long", "loved the music"],
        ),
        ("wer;wann;was\nanna;2024-01-01;a fine day\nbert;2024-01-02;a wet day\n", ["a fine day", "a wet day"]),
        (",0\n0,first post here\n1,second post here\n", ["first post here", "second post here"]),
        ("Post,,Figures\nid,text,likes\n1,first post,3\n2,second post,4\n", ["first post", "second post"]),
    ],
)
def test_loose_files(read, content, posts):
    assert list(read(content).texts) == posts


@pytest.mark.parametrize(
    "posts",
    [
        ["Rain today, no walk", '"One more, I said', "Bread rose, at last", 'A nail of 5", bent'],
        ["今天下雨了,不想出门", "面包终于发起来了,真开心", "地铁上人太多,挤不上去"],
        ["Great, thanks a lot", "Well, that was odd", "Yes, it works now"],
        ["[捂脸] 又迟到了", "{not json} at all", "好"],
        ["Good morning", "What a day this was", "Comment"],
        ["Up by 1,000 points today", "Down by 2,500 since May"],
    ],
)
def test_a_post_on_each_line(read, posts):
    assert list(read("\n\n".join(posts), "posts.txt").texts) == posts
    assert list(read_pasted("\r\n".join(posts)).texts) == posts


def test_cells_pasted_from_a_spreadsheet():
    dataset = read_pasted(written(table(["two\nlines here", "one line"]), delimiter="\t"))
    assert list(dataset.texts) == ["two\nlines here", "one line"]
    assert dataset.is_dated


def test_pasted_text_needs_no_encoding_and_takes_none():
    assert list(read_pasted("%PDF-1.7 打不开", ReadOptions(encoding="big5")).texts) == ["%PDF-1.7 打不开"]


def test_the_user_overrules_header_and_separator(read):
    assert list(read("id,text\n1,a b\n", header_row=0, text_column="Column 2").texts) == ["text", "a b"]
    assert list(read("1,a b\n2,c d\n", separator="none").texts) == ["1,a b", "2,c d"]


def test_tables_and_lists_that_are_not_posts():
    assert read_table(Upload("l.csv", b"word,emotion\nglad,joy\n")).to_dict("list") == {
        "word": ["glad"],
        "emotion": ["joy"],
    }
    assert read_table(Upload("l.txt", b"glad,joy\nmerry,joy\nsad,sadness\n")).shape == (3, 2)
    assert read_table(Upload("l.txt", b"glad\tjoy\nsad\tsadness\n"), ReadOptions(header_row=0)).shape == (2, 2)
    assert read_lines(Upload("l.txt", "\ufeff 转发 \r\n\r\nnew york, ny".encode())) == ("转发", "new york, ny")
    assert read_lines(Upload("l.txt", b"")) == ()


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (b"", {}, "empty"),
        (b"\xef\xbb\xbf\r\n \r\n", {}, "empty"),
        (b"id,time,text\n", {}, "header but no posts"),
        (b"\x89PNG\r\n\x1a\n", {}, "PNG image"),
        (b"<html><table></table></html>", {}, "web page"),
        ("text\n今天下雨了真烦\n后天去爬山".encode("gbk").replace(b"\xb3\n", b"\n"), {}, "damaged bytes"),
        ("text\nIt’s a café 🙂".encode()[:-1] + b"\n", {}, "damaged bytes"),
        (bytes(500), {}, "binary"),
        (b"id,likes\n1,2\n", {}, "No column looks like"),
        (b"id,text\n1,a b\n", {"text_column": "body"}, "no column 'body'.*'id', 'text'"),
        (b"id,text\n1,a b\n", {"encoding": "klingon"}, "no encoding"),
        (b"id,text\n1,a b\n", {"encoding": "hex"}, "no encoding"),
        (b"id,text\n1,a b\n", {"header_row": 9}, "no row 9"),
        (b"id,text\n1,a b\n", {"time_zone": "../Mars"}, "no time zone"),
    ],
)
def test_refusals_name_the_cause(read, content, options, cause):
    with pytest.raises(InputError, match=cause):
        read(content, **options)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    st.lists(
        st.sampled_from([*b'a1,;|\t\r\n"\\ []{}:\0\xe4\xff'.decode("latin-1"), "text", "time", '"text"', "1/2/3"])
    ),
    st.sampled_from(["a.csv", "a.txt", "a.json"]),
)
def test_any_bytes_give_posts_or_a_message(read, parts, name):
    try:
        dataset = read("".join(parts).encode("latin-1"), name)
    except InputError:
        return
    assert len(dataset) == len(dataset.times) > 0


def test_small_tables_with_few_characters_outside_ascii():
    words = Upload("l.csv", "word ,polarity \n涨停,positive\n割肉,negative\n".encode())
    assert read_table(words, ReadOptions(header_row=0)).shape == (3, 2)
    for cell in ("−3.75", "Зуви", "ＡＢ涨停"):
        assert (
            read_table(Upload("s.csv", f"date,rate\n2020-01-13,1.5\n2020-02-23,{cell}\n".encode()))["rate"][1] == cell
        )


@pytest.mark.parametrize("rare", ["€", "の"])
def test_big5_with_a_character_that_windows_added(read, rare):
    posts = [f"這家店的蛋糕要五{rare}，我覺得還不錯", "今天台北下大雨，出門記得帶傘", "捷運新路線下個月開始營運"]
    assert read("\n".join(["text", *posts]).encode("cp950"), "a.csv").texts.tolist() == posts


@pytest.mark.parametrize(
    ("post", "encoding"),
    [("Wait for it…", "cp950"), ("Flu—again", "cp950"), ("Flu—again", "gbk"), ("¡Vamos a ver!", "cp1252")],
)
def test_punctuation_alone_tells_the_encoding(read, post, encoding):
    assert read(f"text\n{post}\nplain words".encode(encoding), "a.csv").texts[0] == post
