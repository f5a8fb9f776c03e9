import pytest

from topiclab import InputError, typed


@pytest.mark.parametrize(
    "text", ["2018-03-02", "2018/3/2", " 2018.3.2", "2018年3月2日", "２０１８－０３－０２", "20180302"]
)
def test_a_day_as_people_write_it(text):
    assert str(typed.span(text, "Day")) == "2018-03-02"


def test_a_month_or_year_ends_where_the_next_begins():
    assert [str(typed.span(text, "Day") + 1) for text in ("2018年12月", "2018")] == ["2019-01", "2019"]


@pytest.mark.parametrize("text", ["3/2/2018", "2018-02-30", "soon", ""])
def test_what_is_no_day_or_is_ambiguous_is_refused(text):
    with pytest.raises(InputError, match="Day must be a date"):
        typed.span(text, "Day")
