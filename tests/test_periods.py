import numpy as np
import pandas as pd
import pytest

import topiclab
from tests.corpora import corpus_from_tokens
from topiclab.errors import InputError
from topiclab.periods import PERIODS, period_stops, split_periods, stray_dates, suitable_period
from topiclab.text import Preparation
from topiclab.text.distinctive import words_of_posts
from topiclab.text.subset import Subset

TIMES = np.array(["2024-03-31T23:59", "NaT", "2023-12-15", "2024-01-01", "2024-03-01"], "datetime64[s]")


def test_months_keep_the_empty_one_and_mark_the_partial():
    periods = split_periods(TIMES, "month")
    assert periods.table["period"].tolist() == ["2023-12", "2024-01", "2024-02", "2024-03"]
    assert periods.table["posts"].tolist() == [1, 1, 0, 2]
    assert periods.table["partial"].tolist() == [True, False, False, False]
    assert periods.of_post.tolist() == [3, -1, 0, 1, 3]


@pytest.mark.parametrize(
    ("period", "rule"), dict(zip(PERIODS[1:], ["D", "W-SUN", "M", None, "Q", "Y"], strict=True)).items()
)
def test_periods_agree_with_pandas(period, rule):
    times = np.datetime64("1968-11-03") + np.random.default_rng(0).integers(10**8, size=400).astype("timedelta64[s]")
    periods = split_periods(times, period)
    starts, stamps = periods.table["start"].to_numpy()[periods.of_post], pd.DatetimeIndex(times)
    expected = stamps.to_period(rule) if rule else stamps.to_period("M") - (stamps.month.to_numpy() - 1) % 2
    assert (starts == expected.start_time).all()


def test_custom_periods():
    assert split_periods(TIMES, "2024-03-01, 2024-01-01, 2030-01-01").table["posts"].tolist() == [1, 1, 2]
    assert split_periods(TIMES, "60 days").table["period"].tolist() == [
        "2023-12-15 – 2024-02-12",
        "2024-02-13 – 2024-04-12",
    ]
    for period in ("fortnight", "0 days", "", "01/02/2024"):
        with pytest.raises(InputError, match="not a period"):
            split_periods(TIMES, period)


def test_distinctive_words_pass_over_the_ever_present():
    corpus = corpus_from_tokens([["virus", "virus", "mask"]] * 20 + [["virus", "virus", "school"]] * 30)
    early = np.arange(50) < 20
    assert words_of_posts(corpus, early)[["word", "count"]].to_numpy().tolist() == [["virus", 40], ["mask", 20]]
    assert words_of_posts(corpus, early, distinctive=True)["word"].iloc[0] == "mask"


@pytest.mark.parametrize(
    ("spellings", "names"),
    [
        ("60 days|60天|６０ 日|60d|every 60 days", ["2023-12-15 – 2024-02-12", "2024-02-13 – 2024-04-12"]),
        ("10 weeks|10周|十个星期|Ten Weeks", ["2023-12-11 – 2024-02-18", "2024-02-19 – 2024-04-28"]),
        ("quarter|3 months|三个月|每季度|Quarterly", ["2023 Q4", "2024 Q1"]),
        ("two-months|2 months|两个月", ["2023-11 – 2023-12", "2024-01 – 2024-02", "2024-03 – 2024-04"]),
        ("6 months|半年|half a year", ["2023-07 – 2023-12", "2024-01 – 2024-06"]),
        ("5 months", ["2023-12 – 2024-04"]),
        ("year|1年|12 months", ["2023", "2024"]),
        ("2024年|2024", ["2023-12-15 – 2023-12-31", "2024-01-01 – 2024-03-31"]),
        ("2 years", ["2023 – 2024"]),
        (
            "2024/1/2，2024/3/1|2024年1月2日、2024年3月|2024.1.2 20240301|2 Jan 2024; March 2024",
            ["2023-12-15 – 2024-01-01", "2024-01-02 – 2024-02-29", "2024-03-01 – 2024-03-31"],
        ),
    ],
)
def test_periods_as_people_type_them(spellings, names):
    for period in spellings.split("|"):
        assert split_periods(TIMES, period).names == names, period


def test_a_days_posts_get_hours():
    times = np.array(["2020-03-01T07:10", "2020-03-01T07:59", "2020-03-01T10:00", "2020-03-01T13:30"], "datetime64[s]")
    assert suitable_period(times) == "hour" and suitable_period(times.astype("M8[D]").astype("M8[s]")) == "day"
    hours, sixes = split_periods(times, "hour"), split_periods(times, "6小时")
    assert hours.table["posts"].tolist() == [2, 0, 0, 1, 0, 0, 1] and hours.names[0] == "2020-03-01 07:00"
    assert sixes.names == ["2020-03-01 06:00", "2020-03-01 12:00"] and sixes.of_post.tolist() == [0, 0, 0, 1]
    assert period_stops(hours.table)[:-1].tolist() == hours.table["start"][1:].tolist()


@pytest.mark.parametrize(
    ("others", "are_stray"),
    [
        (["1970-01-01"], True),
        (["2099-12-31", "2019-01-05"], True),
        (["1970-01-01"] * 40, True),
        (["2019-01-05"] * 40, False),
        (["2019-11-20"], False),
    ],
)
def test_stray_dates_are_few_and_far(others, are_stray):
    usual = np.datetime64("2020-01-01") + np.arange(500) % 49
    times = np.concatenate([np.array([*others, "NaT"], "datetime64[s]"), usual])
    assert stray_dates(times).tolist() == [are_stray] * len(others) + [False] * 501


def test_a_stray_date_is_named_and_off_the_axis_unless_it_is_asked_for():
    days = ["1970-01-01", *(np.datetime64("2020-01-06") + np.arange(49)).astype(str)]
    posts = topiclab.read(pd.DataFrame({"text": "some words here", "time": days}))
    subset = Subset(posts)
    assert len(subset.periods("week")) == 7 and "1 (1970-01-01)" in subset.notes_on_dates[0] and not subset.undated
    asked = Subset.chosen(posts, Preparation(from_date="1970"))
    assert len(asked.periods("year")) == 51 and not asked.notes_on_dates
