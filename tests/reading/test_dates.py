import datetime

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from topiclab.reading import ReadOptions
from topiclab.reading.dates import iso_times, parse_times


def parse(*values, **options):
    read = parse_times(pd.Series(values, dtype="str"), ReadOptions(**options))
    return list(iso_times(read.times, read.utc_offsets)), read


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("2020-01-05", "2020-01-05T00:00:00"),
        ("2020-01-05T22:32:10.123456Z", "2020-01-05T22:32:10+00:00"),
        ("2020-01-05 22:32:10 +0530", "2020-01-05T22:32:10+05:30"),
        ("2020-01-05T22:32-03:30", "2020-01-05T22:32:00-03:30"),
        ("2020-01-05 22:32:10 UTC", "2020-01-05T22:32:10+00:00"),
        ("2020-01-05 22:32:10 CST", "2020-01-05T22:32:10"),
        ("2020-01-05 10:32:10 PM", "2020-01-05T22:32:10"),
        ("2020/1/5 8:05", "2020-01-05T08:05:00"),
        ("2020/1/5 下午 03:04:05", "2020-01-05T15:04:05"),
        ("2020年1月15日 22:32", "2020-01-15T22:32:00"),
        ("2020年01月05日22时32分", "2020-01-05T22:32:00"),
        ("２０２０年１月５日", "2020-01-05T00:00:00"),
        ("发布于 2020-01-05 22:32 来自 手机", "2020-01-05T22:32:00"),
        ("2020年3月", "2020-03-01T00:00:00"),
        ("Wed Oct 10 20:19:24 +0800 2018", "2018-10-10T20:19:24+08:00"),
        ("Wed, 10 Oct 2018 20:19:24 GMT", "2018-10-10T20:19:24+00:00"),
        ("12:05 AM · Jan 5, 2020", "2020-01-05T00:05:00"),
        ("January 5th, 2020 at 12:30pm", "2020-01-05T12:30:00"),
        ("05-Jan-20", "2020-01-05T00:00:00"),
        ("31.01.2024 07:00", "2024-01-31T07:00:00"),
        ("1/31/24 7:00 PM", "2024-01-31T19:00:00"),
        ("20200105", "2020-01-05T00:00:00"),
        ("20200105223210", "2020-01-05T22:32:10"),
        ("43835.75", "2020-01-05T18:00:00"),
        ("1578263530", "2020-01-05T22:32:10+00:00"),
        ("1578263530.0", "2020-01-05T22:32:10+00:00"),
        ("1578263530999", "2020-01-05T22:32:10+00:00"),
        ("2019", "2019-01-01T00:00:00"),
        ("1.57826E+12", None),
        ("2020-02-30", None),
        ("2020-01-05 25:00", None),
        ("0001-01-01T00:00:00", None),
        ("01/01/0001", None),
        ("5分钟前", None),
        ("0", None),
    ],
)
def test_forms(written, meant):
    assert parse(written)[0] == [meant]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(st.datetimes(datetime.datetime(1980, 1, 1), datetime.datetime(2060, 1, 1)), max_size=5),
    st.sampled_from(["%d/%m/%Y %H:%M:%S", "%m/%d/%Y %I:%M:%S %p", "%Y年%m月%d日 %H:%M:%S", "%a %b %d %H:%M:%S %Y"]),
)
def test_agrees_with_strftime(moments, form):
    moments = [*(m.replace(microsecond=0) for m in moments), datetime.datetime(2020, 1, 31)]
    assert parse(*(m.strftime(form) for m in moments))[0] == [m.isoformat() for m in moments]


def test_dates_with_and_without_a_clock_mix_and_the_rest_is_counted():
    times, read = parse("2020-01-05", "2020-01-06 10:30", "", "yesterday", "n/a")
    assert times == ["2020-01-05T00:00:00", "2020-01-06T10:30:00", None, None, None]
    assert "2 dates could not be read, such as 'yesterday'" in read.notes[0]
    assert "empty in 1 row" in read.notes[1]


@pytest.mark.parametrize("values", [("01/02/2023", "03/04/2023"), ("13/01/2023", "01/14/2023"), ("15/01/20",)])
def test_an_unsettled_order_is_asked_about(values):
    times, read = parse(*values)
    assert set(times) == {None}
    assert read.questions == {"date_order"}


def test_one_order_holds_for_the_whole_column():
    assert parse("01/02/2023", "13/02/2023")[0][0] == "2023-02-01T00:00:00"
    assert parse("01/02/2023", "02/13/2023")[0][0] == "2023-01-02T00:00:00"
    assert parse("01/02/2023", "13/02/2023", date_order="month-first")[0] == ["2023-01-02T00:00:00", None]
    assert parse("20-1-5", date_order="year-first")[0] == ["2020-01-05T00:00:00"]


@pytest.mark.parametrize("written", ["2月29日 21:14 来自 手机", "02-29 21:14", "Feb 29 21:14"])
def test_a_missing_year_is_asked_about(written):
    times, read = parse(written, "2019-12-31 08:00")
    assert (times, read.questions) == ([None, "2019-12-31T08:00:00"], {"year"})
    assert parse(written, year=2020)[0] == ["2020-02-29T21:14:00"]


def test_one_epoch_unit_holds_for_the_whole_column():
    assert parse("1578263530000", "1578263531000", "1578263530")[0][2] is None


def test_periods_follow_the_file_unless_a_zone_is_chosen():
    values = "2024-01-01T04:30:00+08:00", "2024-07-01T12:00:00Z", "2024-03-01T09:00:00"
    times, read = parse(*values)
    assert times == ["2024-01-01T04:30:00+08:00", "2024-07-01T12:00:00+00:00", "2024-03-01T09:00:00"]
    assert "offsets differ" in read.notes[0]
    in_new_york = ["2023-12-31T15:30:00-05:00", "2024-07-01T08:00:00-04:00", "2024-03-01T09:00:00"]
    assert parse(*values, time_zone="America/New_York")[0] == in_new_york
    assert parse(values[1], time_zone="+08:00")[0] == ["2024-07-01T20:00:00+08:00"]


def test_no_dates():
    assert parse()[0] == []
