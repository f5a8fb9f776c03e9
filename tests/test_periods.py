import numpy as np
import pandas as pd
import pytest

from tests.corpora import corpus_from_tokens
from topiclab.errors import InputError
from topiclab.periods import PERIODS, split_periods
from topiclab.text.distinctive import words_of_posts

TIMES = np.array(["2024-03-31T23:59", "NaT", "2023-12-15", "2024-01-01", "2024-03-01"], "datetime64[s]")


def test_months_keep_the_empty_one_and_mark_the_partial():
    periods = split_periods(TIMES, "month")
    assert periods.table["period"].tolist() == ["2023-12", "2024-01", "2024-02", "2024-03"]
    assert periods.table["posts"].tolist() == [1, 1, 0, 2]
    assert periods.table["partial"].tolist() == [True, False, False, False]
    assert periods.of_post.tolist() == [3, -1, 0, 1, 3]


@pytest.mark.parametrize(
    ("period", "rule"), dict(zip(PERIODS, ["D", "W-SUN", "M", None, "Q", "Y"], strict=True)).items()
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
