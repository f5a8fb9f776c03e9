import gzip
import json

import pandas as pd
import pytest
from click.testing import CliRunner

from tests.reading.exports import zipped
from topiclab.cli import topiclab
from topiclab.errors import InputError
from topiclab.reading import ReadOptions, Upload, guards, read_files, read_frame


def parquet(**columns):
    return pd.DataFrame(columns).to_parquet()


def test_several_files_with_different_columns():
    dataset = read_files(
        [
            Upload("a.csv.gz", gzip.compress(b"text,time,likes\nfirst post,2024-01-01,3\n")),
            Upload("none.csv", b"text,time\n"),
            Upload("b.csv", "发布时间,微博正文\n1704240000,第二条微博\n".encode()),
        ]
    )
    assert dataset.table.to_dict("list") == {
        "text": ["first post", "第二条微博"],
        "time": ["2024-01-01", "1704240000"],
        "likes": ["3", ""],
        "source_file": ["a.csv.gz", "b.csv"],
    }
    assert list(map(str, dataset.times)) == ["2024-01-01T00:00:00", "2024-01-03T00:00:00"]
    assert dataset.table.index.is_unique
    assert any("none.csv" in note for note in dataset.notes)


def test_one_file_settles_the_date_order_of_its_like():
    files = [Upload(f"{day}.csv", f"text,time\na post,{day}/02/2024\n".encode()) for day in ("01", "13")]
    assert str(read_files(files).times[0]) == "2024-02-01T00:00:00"


def test_a_zip_of_posts_in_natural_order(read):
    files = {f"p/{n}.txt": f"post {n},\nin two lines" for n in (10, 9, 1, 2, 3)}
    dataset = read(zipped(files | {"__MACOSX/p/._1.txt": "x", "p/.DS_Store": "x", "p/a.jpg": "x"}), "a.zip")
    assert list(dataset.texts) == [f"post {n},\nin two lines" for n in (1, 2, 3, 9, 10)]
    assert any("p/a.jpg" in note for note in dataset.notes)


def test_a_zip_of_tables_and_a_whole_twitter_archive(read):
    tables = {"a.csv": "id,text\n1,a b\n", "b.csv": "id,text\n2,c d\n", "README.txt": "About these"}
    assert list(read(zipped(tables), "a.zip").texts) == ["a b", "c d"]
    archive = {
        "data/tweets.js": 'window.YTD.tweets.part0 = [{"tweet": {"full_text": "in public"}}]',
        "data/direct-messages.js": 'window.YTD.dm.part0 = [{"text": "in private"}]',
    }
    assert list(read(zipped(archive), "twitter.zip").texts) == ["in public"]


def test_damaged_and_missing_files(read, tmp_path):
    for data in (gzip.compress(b"text\na b\n")[:-9], zipped({"a.txt": "a b"})[:-30], parquet(text=["a b"])[:-30]):
        with pytest.raises(InputError, match="damaged or incomplete"):
            read(data, "a")
    with pytest.raises(InputError, match="no such file"):
        read_files([tmp_path / "a.csv"])
    with pytest.raises(InputError, match="folder"):
        read_files([tmp_path])


def test_parquet_keeps_ids_and_the_clock(read):
    data = parquet(
        id=pd.array([1500000000000000001, None, 3], "Int64"),
        time=pd.date_range("2024-01-01 01:00", periods=3, tz="Asia/Shanghai"),
        post=[{"text": "a b"}, {"text": "c d"}, {"text": None}],
        tags=[["x"], [], None],
        kind=pd.Categorical(["p", "q", "p"]),
    )
    dataset = read(data, "a.parquet")
    assert list(dataset.table["id"]) == ["1500000000000000001", ""]
    assert (list(dataset.texts), dataset.skipped) == (["a b", "c d"], {"no text": 1})
    assert (str(dataset.times[0]), dataset.utc_offsets[0]) == ("2024-01-01T01:00:00", 480)


@pytest.mark.parametrize("zone", [None, "UTC", "America/New_York", "+05:30"])
@pytest.mark.parametrize("second", ["08", "08.25"])
def test_parquet_cells_are_written_as_python_writes_them(read, zone, second):
    times = pd.to_datetime([f"2024-01-06 10:35:{second}", "2050-07-06 00:00:00", None], format="mixed")
    times, ids = times.tz_localize(zone), pd.array([2**63 - 1, -5, None])
    table = read(parquet(text=["a b"] * 3, time=times, id=ids), "a.parquet").table
    assert table["time"].tolist() == [str(times[0]), str(times[1]), ""]
    assert table["id"].tolist() == ["9223372036854775807", "-5", ""]


def test_a_frame_keeps_its_index():
    columns = {0: ["a b c", None, "d e f"], "n": [1, 2, None], "when": pd.to_datetime(["2024-01-02", None, None])}
    dataset = read_frame(pd.DataFrame(columns, index=["x", "y", "x"]))
    assert list(dataset.table.index) == ["x", "x"]
    assert (dataset.text_column, list(dataset.table["n"])) == ("0", ["1", ""])
    assert list(map(str, dataset.times)) == ["2024-01-02T00:00:00", "NaT"]


def test_columns_are_proposed_by_name_and_content():
    frame = pd.DataFrame(
        {
            "userid": "1578263530",
            "user_description": "A long account of who I am and of everything that I like to do",
            "user_created": "2010-01-01",
            "pictures": "['http://127.0.0.1/a.jpg', 'http://127.0.0.1/b.jpg']",
            "title": "日常",
            "desc": [f"今天的第{n}条笔记写完了" for n in range(10)],
            "last_update_time": "1700000000000",
            "date": "2024-01-05",
            "time": "10:30:00",
            "account": ["a", "b"] * 5,
        }
    )
    dataset = read_frame(frame)
    assert (dataset.text_column, dataset.time_column, dataset.group_column) == ("desc", "date", "account")
    assert str(dataset.times[0]) == "2024-01-05T10:30:00"
    assert read_frame(frame[["userid", "desc"]]).time_column is None
    assert read_frame(frame[["user_created", "desc"]]).time_column is None
    plain = read_frame(frame, ReadOptions(text_column="TITLE", time_column="none", group_column=""))
    assert (plain.text_column, plain.time_column, plain.group_column, plain.is_dated) == ("title", None, None, False)


MANY = ["a b"] * 101


@pytest.mark.parametrize(
    ("limit", "name", "content"),
    [
        ("size", "a.csv", b"text\n" + b"a b\n" * 30),
        ("size", "a.gz", gzip.compress(b"a b\n" * 30)),
        ("size", "a.zip", zipped({"a.txt": "a b\n" * 30})),
        ("rows", "a.csv", "id,text\n" + "1,a b\n" * 101),
        ("rows", "a.txt", "a b\n" * 101),
        ("rows", "a.json", json.dumps(MANY)),
        ("rows", "a.jsonl", '{"text": "a b"}\n' * 101),
        ("rows", "a.parquet", parquet(text=MANY)),
        ("COLUMNS", "a.csv", "id,text\n1,a b" + ",x" * 100),
        ("files", "a.zip", zipped({f"{n}.txt": "a b" for n in range(101)})),
        ("POST_LENGTH", "a.txt", "猫" * 101),
        ("JSON_DEPTH", "a.json", '{"a":' * 5000),
        ("JSON_DEPTH", "a.jsonl", ('{"text": "a b", "x": ' + "[" * 101 + "]" * 101 + "}\n") * 2),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 12 else "",
)
def test_limits(read, monkeypatch, impose, limit, name, content):
    impose(**{limit: 100}) if limit.islower() else monkeypatch.setattr(guards, limit, 100)
    with pytest.raises(guards.LimitError, match="limit"):
        read(content, name)


def test_small_files_that_stand_for_huge_tables(read, xlsx, impose):
    with pytest.raises(InputError, match="limit"):
        read(xlsx(A=[["text"], *[[]] * 200_000, {16_000: "far away"}]), "a.xlsx")
    data = parquet(text=pd.Categorical(["a b " * 250] * 2000))
    impose(size=1_000_000)
    assert len(data) < 20_000
    with pytest.raises(guards.LimitError):
        read(data, "a.parquet")


def test_the_command(tmp_path):
    file = tmp_path / "a.csv"
    file.write_text("text,time\n猫\u2028狗,2024-01-01T08:00:00+08:00\n,\nno date,\n", encoding="utf-8")
    result = CliRunner().invoke(topiclab, ["read", str(file)])
    assert [json.loads(line) for line in result.stdout.splitlines()] == [
        {"text": "猫\u2028狗", "time": "2024-01-01T08:00:00+08:00"},
        {"text": "no date", "time": None},
    ]
    assert "Left out 1 row: blank row." in result.stderr
    refused = CliRunner().invoke(topiclab, ["read", str(file), "--text-column", "body"])
    assert (refused.exit_code, refused.stdout) == (2, "")
