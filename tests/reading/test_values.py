import pandas as pd
import pytest

from topiclab.errors import InputError
from topiclab.reading import ReadOptions, Upload, read_table
from topiclab.reading.marks import read_marks
from topiclab.reading.values import (
    ValueOptions,
    date_columns,
    one_value_each,
    read_events,
    read_values,
    value_columns,
    with_dates_in_rows,
)

AS_WRITTEN = ValueOptions(), ReadOptions()


def table_of(text):
    return read_table(Upload("table.csv", text.encode()))


def test_columns_are_proposed():
    table = table_of(
        "序号,省份,日期,确诊,比例,备注\n1,湖北,2020年1月23日,43850,1.5,\n2,湖南,2020年1月24日,43851,2.5,\n"
    )
    assert date_columns(table) == ["日期"]
    assert value_columns(table, without=["日期"]) == ["确诊", "比例", "序号"]


def test_no_row_vanishes_uncounted():
    table = table_of("date,cases\n2020-01-02,5\n2020-01-03,n/a\nsoon,7\n2020-01-01,4\n")
    values, notes = read_values(table, "cases", "date", *AS_WRITTEN)
    assert one_value_each(values, values[["time"]], ValueOptions())["value"].tolist() == [4, 5]
    assert "1 row without a number, such as 'n/a'" in notes[0]
    assert "1 date could not be read" in notes[1]


def test_ambiguous_dates_are_asked_for():
    table = table_of("date,price\n01/02/2024,5\n01/03/2024,6\n")
    with pytest.raises(InputError, match="Date order"):
        read_values(table, "price", "date", *AS_WRITTEN)
    values, _ = read_values(table, "price", "date", ValueOptions(), ReadOptions(date_order="day-first"))
    assert values["time"].dt.month.tolist() == [2, 3]


@pytest.mark.parametrize(("rule", "expected"), [("add up", 10), ("average", 5), ("latest", 6)])
def test_repeated_rows_need_a_rule(rule, expected):
    table = table_of("time,cases\n2020-01-02 18:00,6\n2020-01-02 09:00,4\n")
    values, _ = read_values(table, "cases", "time", *AS_WRITTEN)
    by = pd.DataFrame({"date": values["time"].dt.normalize()})
    with pytest.raises(InputError, match="several rows for 2020-01-02,"):
        one_value_each(values, by, ValueOptions())
    assert one_value_each(values, by, ValueOptions(repeated_rows=rule))["value"].tolist() == [expected]


def test_a_column_for_each_date():
    table = with_dates_in_rows(table_of("Province,1/22/20,1/23/20\nHubei,444,549\nHunan,4,9\n"))
    values, _ = read_values(table, "value", "date", *AS_WRITTEN)
    assert list(zip(table["Province"], values["time"].dt.day, values["value"], strict=True)) == [
        ("Hubei", 22, 444),
        ("Hunan", 22, 4),
        ("Hubei", 23, 549),
        ("Hunan", 23, 9),
    ]


@pytest.mark.parametrize(
    ("heading", "dates"),
    [
        ("地区,2021,2020,2019", ["2021-01", "2020-01", "2019-01"]),
        ("数据库：分省年度数据\n指标：年末人口\n地区,2021年,2020年,2019年", ["2021-01", "2020-01", "2019-01"]),
        ("Land,2000,2010,2020", ["2000-01", "2010-01", "2020-01"]),
        (",2019,2020,2021", ["2019-01", "2020-01", "2021-01"]),
        ("省份,2020年1月,2020年2月,2020年3月", ["2020-01", "2020-02", "2020-03"]),
        ("name,2020-01,2020-02,2020-03", ["2020-01", "2020-02", "2020-03"]),
    ],
)
def test_years_and_months_head_columns(heading, dates):
    table = with_dates_in_rows(table_of(heading + "\n北京,2189,2089,2090\n湖北,5830,5745,5927\n"))
    values, _ = read_values(table, "value", "date", *AS_WRITTEN)
    assert values["value"].tolist() == [2189, 5830, 2089, 5745, 2090, 5927]
    assert values["time"].dt.strftime("%Y-%m").tolist()[::2] == dates


def test_amounts_that_look_like_years_head_nothing():
    assert table_of("地区,2021\n北京,2189\n湖北,5830\n").columns.tolist() == ["地区", "2021"]
    for first in ("北京,2021,1950,2003", "北京,2021,2021,2021", "北京,2021,7,8"):
        assert len(table_of(first + "\n湖北,5830,5745,5927\n湖南,1,2,3\n")) == 3
    assert len(table_of("北京,2019,2020\n湖北,2001,2003\n湖南,1999,2000\n")) == 3


def test_events():
    events, _ = read_events(table_of("no,日期,说明\n1,2020/1/23 10:00,武汉封城\n2,2020/4/8,解封\n"), ReadOptions())
    assert events.astype("str").to_numpy().tolist() == [["2020-01-23", "武汉封城"], ["2020-04-08", "解封"]]
    with pytest.raises(InputError, match="column of dates"):
        read_events(table_of("event,note\nlockdown,x\n"), ReadOptions())


def test_marks():
    text = "word,polarity\n涨停,positive\n割肉,-1\n病毒,Neutral\n股票,\n"
    assert read_marks(Upload("marks.csv", text.encode())) == {"涨停": 1, "割肉": -1, "病毒": 0}
    assert read_marks(Upload("marks.csv", "盘,\n涨,正面\n内容,中性\n".encode())) == {"涨": 1, "内容": 0}
    assert read_marks(Upload("marks.csv", b"soar,positive\nsink,negative\n")) == {"soar": 1, "sink": -1}
    for extra, message in (("好,great", "is marked 'great'"), ("涨停,negative", "two different marks")):
        with pytest.raises(InputError, match=message):
            read_marks(Upload("marks.csv", (text + extra).encode()))
    with pytest.raises(InputError, match="needs a column"):
        read_marks(Upload("marks.csv", b"word\ngood\n"))
