import numpy as np
import pandas as pd
import pytest

from topiclab.features.places.charts import class_breaks, class_names, suitable_scale
from topiclab.features.places.joining import likeliest_join, match_places, place_values
from topiclab.reading import ReadOptions
from topiclab.reading.values import ValueOptions

PAIRS = {
    "湖北": "湖北省",
    "北京": "北京市",
    "广西": "广西壮族自治区",
    "内蒙古": "内蒙古自治区",
    "新疆": "新疆维吾尔自治区",
    "香港": "香港特别行政区",
    "恩施": "恩施土家族苗族自治州",
    "杭州": "杭州市",
    "黑龙江": "黑龙江省",
    "沙市": "沙市区",
    "hubei": "Hubei Province",
}


def test_a_suffix_may_be_missing_on_either_side():
    assert match_places(PAIRS, list(PAIRS.values())) == PAIRS
    assert match_places(PAIRS.values(), list(PAIRS)) == {long: short for short, long in PAIRS.items()}


def test_other_spellings():
    pairs = {"廣東": "广东省", "北 京": "北京市", "1001": "01001", "广西自治区": "广西壮族自治区"}
    pairs["恩施州"] = "恩施土家族苗族自治州"
    assert match_places(pairs, list(pairs.values())) == pairs


@pytest.mark.parametrize(
    ("places", "names"),
    [(["吉林市"], ["吉林省"]), (["吉林"], ["吉林省", "吉林市"]), (["吉林省", "吉林市"], ["吉林"]), ([""], [""])],
)
def test_doubtful_names_stay_unmatched(places, names):
    assert match_places(places, names) == {}


def test_the_join_is_proposed_and_unmatched_places_are_counted():
    table = pd.DataFrame({"no": list("1234"), "省": ["湖北省", "湖南", "境外", "境外"], "n": list("5678")})
    properties = pd.DataFrame({"id": list("123"), "NAME": ["湖北", "湖南", "河南"]})
    assert likeliest_join(table, properties) == ("省", "NAME")
    placed = place_values(table, properties["NAME"], "省", "n", None, ValueOptions(), ReadOptions())
    assert placed.values[["place", "value"]].to_numpy().tolist() == [["湖北", 5], ["湖南", 6]]
    assert placed.unmatched.to_numpy().tolist() == [["境外", 2]]


def test_classes_of_case_counts():
    values = np.array([0, 3, 20, 45, 67_000.0])
    breaks = class_breaks(values, suitable_scale(values))
    assert class_names(breaks, values) == ["0", "1 – 9", "10 – 99", "100 – 999", "1,000 – 9,999", "10,000 – 67,000"]


@pytest.mark.parametrize("scale", ["equal steps", "equal counts", "powers of ten"])
@pytest.mark.parametrize("seed", range(8))
def test_breaks_lie_within_the_values(scale, seed):
    rng = np.random.default_rng(seed)
    values = rng.normal(rng.normal(0, 2), 1, rng.integers(1, 50)) * 10.0 ** rng.integers(-4, 8)
    breaks = class_breaks(values, scale)
    assert len(breaks) <= 7
    assert (np.diff([values.min(), *breaks]) > 0).all() and (breaks <= values.max()).all()
