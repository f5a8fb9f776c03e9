import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import topiclab
from topiclab.cli import topiclab as command
from topiclab.features.evolution.tables import topic_through_windows
from topiclab.workflow.report import make_report

SUBJECTS = [
    ["river", "rain", "flood", "bridge", "road", "storm", "boat", "dam", "mud", "bank"],
    ["cat", "dog", "vet", "puppy", "kitten", "leash", "paw", "fur", "collar", "bowl"],
    ["bread", "soup", "oven", "flour", "rice", "spoon", "pasta", "salt", "onion", "cake"],
]


def synthetic(stray=False):
    """The storms peak in May. From July on, only posts with “village” were gathered, and before that “hamlet” too."""
    rng = np.random.default_rng(0)
    times = np.datetime64("2024-01-01") + np.sort(rng.integers(0, 366, 3000))
    is_may, is_late = times.astype("M8[M]") == np.datetime64("2024-05"), times >= np.datetime64("2024-07-01")
    subjects = np.where(is_may & (rng.random(3000) < 0.7), 0, rng.choice(3, 3000, p=[0.1, 0.45, 0.45]))
    found_by = np.where(is_late | (rng.random(3000) < 0.5), " village", " hamlet")
    texts = [" ".join(rng.choice(SUBJECTS[subject], 4, replace=False)) for subject in subjects]
    times[0] = np.datetime64("1970-01-01") if stray else times[0]
    authors = [f"person_{number}x" for number in rng.integers(0, 50, 3000)]
    return pd.DataFrame({"text": np.char.add(texts, found_by), "time": times.astype(str), "user": authors})


@pytest.fixture(scope="module")
def fitted():
    return topiclab.fit(synthetic(stray=True), topics=3, phrases=False)


def storms(run):
    return next(number for topic, number in enumerate(run.numbers) if next(iter(run.topic_words(topic))) in SUBJECTS[0])


def test_the_command_writes_what_python_gives(fitted, tmp_path):
    topiclab.save(fitted, tmp_path / "run")
    arguments = ["trends", str(tmp_path / "run"), "--out", str(tmp_path / "out"), "--event", "2024-05-01"]
    result = CliRunner().invoke(command, [*arguments, "--event-days", "30"])
    assert result.exit_code == 0, result.output
    trends, shares, breaks, event = (
        pd.read_csv(tmp_path / "out" / f"{name}.csv") for name in ("trends", "shares", "breaks", "event")
    )
    assert trends.loc[0, ["topic", "verdict", "period"]].tolist() == [storms(fitted), "peaked", "2024-05"]
    assert {"change", "low", "high", "p_adjusted", "pooled_change"} < set(trends)
    assert {"period", "topic", "share", "low", "high"} < set(shares) and shares["period"].nunique() == 12
    assert event.loc[0, "topic"] == storms(fitted) and event.loc[0, "low"] < 63 < event.loc[0, "high"]
    assert breaks["name"].tolist() == ["village"] and "“hamlet” go from" in breaks.loc[0, "sentence"]
    assert breaks.loc[0, "date"] == "2024-07-01"
    assert "1 (1970-01-01)" in result.output and "within authors" in result.output
    assert json.loads((tmp_path / "out" / "trends.json").read_text("utf-8"))["posts_with_stray_date"] == 1
    assert "peaked & 2024-05" in (tmp_path / "out" / "trends.tex").read_text("utf-8")
    np.testing.assert_allclose(topiclab.trends(fitted).table["change"], trends["change"])


def test_the_report_says_the_same_and_names_no_author(fitted):
    report = make_report(fitted).decode()
    assert topiclab.trends(fitted).table["sentence"][0] in report and "posts by one author" in report
    assert "“village”" in report and "person_" not in report and len(report) < 8_000_000


def test_emotions_have_trends_too(fitted):
    assert set(topiclab.trends(fitted, of="polarity").table["polarity"]) == {"positive", "neutral", "negative"}


def test_posts_without_dates_get_a_message():
    with pytest.raises(topiclab.InputError, match="None of the posts has a date"):
        topiclab.trends(topiclab.fit(synthetic()[["text"]][:200], topics=3))


def test_the_intervals_of_an_online_model_allow_for_authors():
    posts = synthetic()[:900]
    posts["user"] = posts["text"].str.split().str[0]  # Each keeps to one subject.

    def width(author):
        table = topic_through_windows(topiclab.fit(posts, "olda", topics=3, author_column=author), 0)
        return (table["high"] - table["low"]).mean()

    assert width("user") > 1.5 * width("none")
