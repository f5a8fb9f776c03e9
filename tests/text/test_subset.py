import dataclasses

import pandas as pd
import pytest

from topiclab.errors import InputError
from topiclab.text import Preparation, prepare


@pytest.fixture
def dataset(dataset_of):
    return dataset_of(
        ["Flu vaccine", "influence of C++", "武汉口罩", "vaccination (free)"],
        times=["2020-01-01", "2020-01-31T23:59", "2020-02-01", "NaT"],
        city=["武汉", "北京", "上海 ", ""],
        **{"likes>0": ["3", "10", "200", "none"]},
    )


@pytest.mark.parametrize(
    ("settings", "rows"),
    [
        ({"from_date": "2020-01-31"}, [1, 2]),
        ({"to_date": "2020-01-31"}, [0, 1]),
        ({"from_date": "2020-01", "to_date": "2020-01"}, [0, 1]),
        ({"keywords": ("flu", "口罩")}, [0, 2]),
        ({"keywords": ("vaccin*",)}, [0, 3]),
        ({"keywords": ("c++", "(free")}, [1, 3]),
        ({"without_keywords": ("FLU", " ")}, [1, 2, 3]),
        ({"where": ("city=武汉", "city = 上海")}, [0, 2]),
        ({"where": ("city!=武汉", "likes>0>=10")}, [1, 2]),
        ({"where": ("city=",)}, [3]),
    ],
)
def test_subset(dataset, settings, rows):
    corpus = prepare(dataset, Preparation(**settings))
    assert corpus.rows.tolist() == rows
    assert sorted(rows + [row for left in corpus.left_out.values() for row in left]) == [0, 1, 2, 3]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"from_date": "1/2/2020"}, "must be a date"),
        ({"to_date": "2020-02-30"}, "must be a date"),
        ({"from_date": "2021"}, "None of the 4 posts"),
        ({"where": ("town=武汉",)}, "The columns are"),
        ({"where": ("city>big",)}, "Give a number"),
    ],
)
def test_refusals(dataset, settings, message):
    with pytest.raises(InputError, match=message):
        prepare(dataset, Preparation(**settings))


def test_dates_need_dated_posts(dataset_of):
    with pytest.raises(InputError, match="no dates"):
        prepare(dataset_of(["flu"]), Preparation(from_date="2020"))


def test_keywords_in_texts_that_were_read_in_pieces(dataset):
    pieces = dataclasses.replace(dataset, table=pd.concat([dataset.table[:2], dataset.table[2:]]))
    assert prepare(pieces, Preparation(keywords=("flu", "口罩"))).rows.tolist() == [0, 2]
