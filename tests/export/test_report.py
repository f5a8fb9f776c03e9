import html
import re

import pandas as pd
import pytest

import topiclab
from topiclab.edits import Edit
from topiclab.export.methods import methods_of
from topiclab.export.references import REFERENCES
from topiclab.export.tables import write_run_folder
from topiclab.features.judging.items import BAD, GOOD, PRECISION, Answer, marks_of
from topiclab.glossary import Glossary
from topiclab.models import registry
from topiclab.workflow.edits import edited_run
from topiclab.workflow.judging import StudyDesign, create_study, open_study
from topiclab.workflow.report import make_report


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
        *("α = 0.37, β = 0.01, 23 sweeps", "was 4 (set by the analyst)", "seed 5", "were stemmed"),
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
