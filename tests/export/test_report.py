import html
import re

import pandas as pd
import pytest

import topiclab
from tests.models.test_every_model import fitted
from topiclab.edits import Edit
from topiclab.export.methods import methods_of
from topiclab.export.references import REFERENCES
from topiclab.export.surroundings import Surroundings, table_text
from topiclab.export.tables import write_run_folder
from topiclab.features.judging.items import BAD, GOOD, PRECISION, Answer, marks_of
from topiclab.glossary import Glossary
from topiclab.models import registry
from topiclab.workflow.edits import edited_run
from topiclab.workflow.judging import StudyDesign, create_study, open_study
from topiclab.workflow.report import make_report, report_content


def text_of(report):
    body = report.decode().partition("<header>")[2].partition("</footer>")[0]
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", body)).split())


@pytest.mark.parametrize("name", registry())
def test_a_description_takes_every_choice_and_cites_only_listed_works(name):
    model = registry()[name].defaults
    changes = [{s.name: value} for s in model.describe() for value in s.choices or (True, False) * (s.kind is bool)]
    changes += [{s.name: "/home/ada/source"} for s in model.describe() if s.source]
    for change in [{}, *changes]:
        text = model.changed(change).methods()
        citations = re.findall(r"[A-Z]\w+(?: et al\.| & \w+)?, \d{4}", text)
        assert citations and set(citations) <= REFERENCES.keys()
        assert "None" not in text and "ada" not in text.split("/")


def test_methods_give_the_real_settings_counts_and_edits(planted_posts):
    frame = planted_posts(120)
    frame = pd.concat([frame, frame.head(7), frame.head(2).assign(text="the of")])
    run = topiclab.fit(frame, model="lda", topics=4, alpha=0.37, sweeps=23, seed=5, stemming=True, duplicates="exact")
    edited = edited_run(run, [Edit("merge", (2, 4)), Edit("hide", (3,)), Edit("rename", (1,), "A")], Glossary())
    text = " ".join(methods_of(edited))
    for fact in (
        *("129 posts", "left out 2 posts (only stop words: 2)", "exact duplicates (7)", "fitted to 120 posts"),
        *("α = 0.37, β = 0.01, 23 sweeps", "was 4 (set before the fit", "seed 5", "were stemmed"),
        *("merged topics 2 and 4; hid topic 3", "left 2 topics", f"hidden topics ({run.result.sizes[2]})"),
        f"NPMI of {run.info.scores['npmi']:.3f}",
    ):
        assert fact in text


def test_the_report_follows_edits_and_has_the_judges_of_this_run_only(run, workspace):
    other = topiclab.fit(run.dataset.table, model="lda", topics=4, sweeps=5, text_column="text")
    study = open_study(workspace, create_study(workspace, [other, run], StudyDesign(judges=2)))
    for judge in study.judges():
        rated = {n: item for n, item in enumerate(study.items) if item.task == PRECISION}
        good = Answer(GOOD, marks_of(20, [0], []))
        study.record(judge, {n: good if item.model == "fusion" else Answer(BAD) for n, item in rated.items()})
    edits = [Edit("merge", (1, 2)), Edit("rename", (1,), "Joined"), Edit("theme", (1, 3), "Both")]
    glossary = Glossary({next(iter(run.topic_words(3))): "Shown"})
    text = text_of(make_report(edited_run(run, edits, glossary), workspace=workspace))
    sizes = run.result.sizes
    assert f"1 Joined {sizes[:2].sum()} posts, {sizes[:2].sum() / 300:.1%}" in text
    assert f"Both {sizes[:3].sum()} posts" in text and "4 Shown (" in text
    assert text.count("Precision@10") == 1 and "Precision@10 90.0%" in text and "judged an earlier state" in text
    assert "Yin, J., & Wang, J. (2014)" in text and "Blei" not in text


@pytest.mark.parametrize("language", ["en", "zh"])
def test_it_opens_with_the_findings_and_keeps_the_users_text_as_text(planted_posts, language):
    frame, nasty = planted_posts(400), "<i>{x}</i>"
    frame.loc[frame["time"].astype(str) >= "2024-03-01", "text"] += " happy"
    run = edited_run(topiclab.fit(frame, topics=4), [Edit("rename", (1,), nasty)])
    points = pd.DataFrame({"time": pd.date_range("2024-01-01", periods=90), "value": 1.0})
    events = [("2024-02-15", nasty), ("2023-06-01", "Before any post")]
    seen = Surroundings(events=events, series=("Cases", table_text(points)))
    content = report_content(run, seen=seen, language=language)
    exhibits = {exhibit.name: exhibit for exhibit in content.exhibits}
    assert len(exhibits) == len(content.exhibits) and "event_2" not in exhibits and "<i>" not in content.body
    opening = html.unescape(content.body.split("<h2")[1])
    assert f"“1. {nasty}”" in opening and f"{run.result.sizes[0] / 400:.1%}" in opening
    assert f"2024-02-15 {nasty}" in opening and ("Findings" in opening) == (language == "en")
    for name in ("trends", "emotion_trends", "positive_against_negative"):
        figure = exhibits[name].figure
        assert figure.layout.shapes and figure.data[-1].name == "Cases"
    event = exhibits["event_1"]
    assert list(event.figure.data[0].x) == pytest.approx(list(100 * (event.data["after"] - event.data["before"])))
    positive = exhibits["polarities"].data.set_index("category").loc["positive", "count"]
    assert positive == frame["text"].str.endswith("happy").sum()
    words = exhibits["period_words"].data
    assert set(words["period"][words["word"] == "happy"].str[:10].map(pd.Timestamp).dt.month) <= {2, 3, 4}
    quoted = exhibits["quoted_posts"].data.merge(run.posts(), on="text")
    assert set(quoted["kind"]) == {"typical", "random"} and (quoted["topic_x"] == quoted["topic_y"]).all()


@pytest.mark.parametrize("hold", [True, False])
def test_curves_hold_the_mix_as_the_user_chose(planted_posts, hold):
    frame = planted_posts(400).sort_values("time").assign(author=["ann", "bob"] * 150 + ["bob", "cy"] * 50)
    run = topiclab.fit(frame, model="lda", topics=2, sweeps=5, author_column="author")
    content = report_content(run, seen=Surroundings(choices={"trend_hold.RUN": hold, "trend_hold.POSTS": not hold}))
    held = [exhibit.name for exhibit in content.exhibits if "pooled_share" in exhibit.data]
    assert held == ["trends" if hold else "emotion_trends"]


def test_the_ablation_and_the_search_for_dimensions_are_shown():
    run = fitted("bertopic-teen")
    ablation = pd.DataFrame({"modules": ["none", "PRM"], "outlier_rate": [0.25, 0.0], "npmi": [0.1234, None]})
    content = report_content(run, seen=Surroundings(findings={"ablation": table_text(ablation)}))
    assert "none 25.0% 0.123 PRM 0.0% –" in text_of(content.body.encode())
    assert 'data-name="ddeo"' in content.body


@pytest.mark.parametrize("texts", [["rain"], ["rain wind", "rain sun"]])
def test_a_tiny_run_without_dates_has_a_report(texts):
    assert "rain" in text_of(make_report(topiclab.fit(pd.DataFrame({"text": texts}), model="lda", topics=1)))


def test_the_command_replaces_only_its_own_unchanged_report(run, cli, tmp_path):
    write_run_folder(run, tmp_path / "run")
    out = tmp_path / "report.html"
    assert [cli("report", tmp_path / "run", "--out", out).exit_code for _ in range(2)] == [0, 0]
    for content in (out.read_bytes().replace(b"Topic analysis", b"My own heading"), b"mine", b""):
        out.write_bytes(content)
        refused = cli("report", tmp_path / "run", "--out", out)
        assert refused.exit_code == 2 and "new file name" in refused.stderr and out.read_bytes() == content
