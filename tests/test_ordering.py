import pandas as pd
import pytest

import topiclab
from topiclab.labels import Labels
from topiclab.ordering import in_order


@pytest.mark.parametrize(
    "names",
    [
        "-2|-1|0|2.5|10|unknown",
        "1 star|2 stars|10 stars",
        "<18|18-24|25-34|65+",
        "18岁以下|18-24岁|60岁以上",
        "$500|$1,000|$20k",
        "2019-12|2020-2|2020-10",
        "week 2|week 10",
        "Mon|Wed|Sun",
        "差评|中评|好评",
        "一星|二星|三星",
        "★☆☆|★★☆|★★★",
    ],
)
def test_groups_with_an_order_keep_it(names):
    assert in_order(reversed(names.split("|"))) == names.split("|")


@pytest.mark.parametrize("names", [["cnn1", "abc7", "bbc2"], ["武汉", "北京"], ["zoe", "may", "april", "bob"], []])
def test_other_groups_stay_as_they_are(names):
    assert in_order(names) == names


def test_the_largest_groups_are_taken_and_then_put_in_order():
    posts = topiclab.read(pd.DataFrame({"text": "x", "stars": list("5551134")}), group_column="stars")
    groups = Labels.of_groups(posts, most=2)
    assert groups.names == ["1", "5"]
    assert list(groups.named()) == [*"55511", "", ""]
