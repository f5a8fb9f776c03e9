import html
import io
import json
import zipfile

import numpy as np
import pytest

import topiclab
from topiclab.export.sharing import Sharing
from topiclab.export.tables import write_run_folder
from topiclab.store.workspace import Workspace
from topiclab.text.subset import Subset
from topiclab.workflow import coding
from topiclab.workflow.bundle import keep_run, make_bundle, read_bundle
from topiclab.workflow.emotions import column_key
from topiclab.workflow.report import labelled_table, make_report
from topiclab.workflow.search import find_posts

HANDLE = "zorbo_77"


@pytest.fixture(scope="module")
def run(planted_posts):
    frame = planted_posts(300, topics=3)
    frame.loc[::7, "text"] += f" @{HANDLE}"
    is_checked = np.random.default_rng(1).random(300) < 0.2
    frame["mine"] = frame["planted"].map({"0": "Angry", "1": "happy", "2": "neutral"})
    frame[f"by @{HANDLE}"] = frame["mine"].where(is_checked, "")
    frame["stance"] = (
        frame["planted"].map({"0": f"@{HANDLE} fans", "1": "<b>other", "2": "<b>other"}).where(is_checked, "")
    )
    return topiclab.fit(frame, topics=3, text_column="text", time_column="time", group_column="none")


@pytest.fixture
def checked(run, workspace):
    coding.add_column(workspace, run.dataset, coding.EMOTION_SCHEME, f"by @{HANDLE}")
    coding.keep_checks(workspace, run.dataset, coding.column_checks(run.dataset, "stance"))
    workspace.remember(**{column_key(run.dataset.digest): "mine"})
    return workspace


def test_the_report_says_what_was_checked_and_what_was_not(run, checked):
    plain, page = (html.unescape(make_report(run, workspace=own).decode()) for own in (None, checked))
    assert "emotion shares are unchecked" in plain and "Angelopoulos" not in plain
    count = (run.dataset.table["stance"] != "").sum()
    for fact in (f"random sample of {count} posts", "taken from a column", "categories “stance”", "PPI++"):
        assert fact in page
    assert "unchecked" not in page and HANDLE not in page
    assert b"<b>other" not in make_report(run, workspace=checked).partition(b"</footer>")[0]


def test_the_labelled_table_and_search_have_the_codes(run, checked):
    table = labelled_table(run, workspace=checked)
    assert (table["emotion"] == table["planted"].map({"0": "anger", "1": "joy", "2": "none"})).all()
    assert ((table["code_stance"] == "<b>other") == (table["planted"] != "0")).mean() > 0.97
    assert labelled_table(run, rows=5, workspace=checked).equals(table.head(5))
    labels = coding.code_posts(Subset.of(run), coding.all_checks(checked, run.dataset)[1]).labels
    assert find_posts(run, codes=[(labels, ["<b>other"])]).tolist() == [
        *np.flatnonzero(table["code_stance"] == "<b>other")
    ]


@pytest.mark.parametrize("is_masked", [False, True])
def test_a_bundle_gives_its_receiver_the_same_labels_and_checks_to_go_on_with(run, checked, tmp_path, is_masked):
    bundle, theirs = make_bundle(run, checked, Sharing(mask_handles=is_masked)), Workspace.open(tmp_path)
    with zipfile.ZipFile(io.BytesIO(bundle)) as files:
        assert any(HANDLE.encode() in files.read(name) for name in files.namelist() if "json" in name) != is_masked
    sent, received = labelled_table(run, workspace=checked), read_bundle(io.BytesIO(bundle), theirs)
    kept = theirs.run(keep_run(received, theirs))
    for table in labelled_table(received), labelled_table(kept, workspace=theirs):
        assert table["emotion"].tolist() == sent["emotion"].tolist()
        assert (table["code_stance"] == "<b>other").tolist() == (sent["code_stance"] == "<b>other").tolist()
    coding.delete_scheme(theirs, kept.dataset, coding.schemes(theirs, kept.dataset)[1])
    assert "code_stance" not in labelled_table(kept, workspace=theirs)


def test_opening_a_bundle_leaves_ones_own_checks_of_the_same_posts(run, checked):
    bundle = make_bundle(run, checked)
    coding.record(checked, run.dataset, coding.EMOTION_SCHEME, 3, 1)
    before = coding.all_checks(checked, run.dataset)
    keep_run(read_bundle(io.BytesIO(bundle), checked), checked)
    assert coding.all_checks(checked, run.dataset) == before


def test_a_bundle_without_text_holds_no_checks(run, checked):
    received = read_bundle(io.BytesIO(make_bundle(run, checked, Sharing(text=False))), checked)
    assert received.surroundings["coding"] == {"checks": [], "from_column": ""}


@pytest.mark.parametrize("fault", [{"rows": [999]}, {"categories": [99]}, {"rows": []}, {"drawn_from": "AAAA"}])
def test_a_bundle_with_impossible_checks_is_refused(run, checked, fault):
    damaged = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(make_bundle(run, checked))) as files, zipfile.ZipFile(damaged, "w") as new:
        for name in files.namelist():
            content = files.read(name)
            if b'"coding"' in content:
                saved = json.loads(content)
                saved.get("surroundings", saved)["coding"]["checks"][0]["given"][0] |= {
                    "rows": [1],
                    "categories": [1],
                } | fault
                content = json.dumps(saved)
            new.writestr(name, content)
    with pytest.raises(topiclab.InputError, match="damaged"):
        read_bundle(damaged, checked)


def test_the_commands_take_columns(run, cli, tmp_path):
    write_run_folder(run, tmp_path / "run")
    flags = "--checked", f"by @{HANDLE}", "--codes", "stance"
    assert cli("bundle", tmp_path / "run", "--out", tmp_path / "b.zip", *flags).exit_code == 0
    assert cli("report", tmp_path / "b.zip", "--out", tmp_path / "r.html").exit_code == 0
    page = (tmp_path / "r.html").read_text("utf-8")
    assert "corrects the emotion shares" in page and "corrects the code shares" in page
