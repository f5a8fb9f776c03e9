"""Bundles, run folders and studies as the first release wrote them. Their posts and answers are synthetic.

One edited run is there as a bundle and as a folder in each of four forms. One study judged it as fitted, and one with
two topics merged and a glossary.
"""

import io
import re
import zipfile
from pathlib import Path

import pytest

import topiclab
from topiclab.errors import InputError
from topiclab.export.sharing import Sharing
from topiclab.store.damage import read_json
from topiclab.store.files import write_json
from topiclab.store.runs import FORMAT
from topiclab.store.workspace import Workspace
from topiclab.workflow.bundle import make_bundle, read_bundle
from topiclab.workflow.edits import edited_run
from topiclab.workflow.repeat import repeat_run
from topiclab.workflow.report import make_report

TEXT_AND_MASK = {"whole": (True, False), "masked": (True, True), "without_text": (False, False), "bare": (False, True)}


@pytest.fixture
def saved(tmp_path):
    zipfile.ZipFile(Path(__file__).with_name("format_1_shared.zip")).extractall(tmp_path)
    return tmp_path


@pytest.mark.parametrize("name", TEXT_AND_MASK)
def test_a_shared_run_opens_whole_and_is_saved_in_the_present_format(saved, name):
    expected, before = read_json(saved / "expected.json"), (saved / name / "run.json").read_bytes()
    from_bundle = read_bundle(saved / f"{name}.zip", Workspace.open())
    topiclab.save(from_bundle, saved / "again")
    for run in (from_bundle, topiclab.load(saved / name), topiclab.load(saved / "again")):
        assert (run.info.has_text, run.info.is_masked) == TEXT_AND_MASK[name]
        assert list(run.info.notes) == read_json(saved / name / "run.json")["notes"]
        assert run.topic_names == expected["names"]
        assert run.posts()["topic"].fillna(0).tolist() == expected["topics"]
    assert read_json(saved / "again" / "run.json")["format"] == FORMAT
    assert (saved / name / "run.json").read_bytes() == before
    assert repeat_run(from_bundle).is_same or not from_bundle.info.has_text


def test_notes_decide_nothing_after_format_1(saved):
    topiclab.save(topiclab.load(saved / "whole"), saved / "again")
    notes = read_json(saved / "bare" / "run.json")["notes"]
    write_json(saved / "again" / "run.json", read_json(saved / "again" / "run.json") | {"notes": notes})
    assert topiclab.load(saved / "again").info.is_whole


def test_sharing_again_restores_nothing_and_says_nothing_twice(saved):
    bare, workspace = topiclab.load(saved / "bare"), Workspace.open()
    for sharing in (Sharing(mask_handles=True), Sharing(text=False)):
        assert read_bundle(io.BytesIO(make_bundle(bare, workspace, sharing)), workspace).info == bare.info


def test_a_later_format_is_refused(saved):
    write_json(saved / "whole" / "run.json", read_json(saved / "whole" / "run.json") | {"format": FORMAT + 1})
    with pytest.raises(InputError, match="Update topiclab"):
        topiclab.load(saved / "whole")


def test_released_studies_are_in_the_report_of_their_run_and_of_no_other(saved):
    def precisions(run):
        report = make_report(run, workspace=Workspace.open(saved / "workspace")).decode()
        return re.findall(r"Precision@5<td[^>]*>([\d.]+)%", report)

    run = topiclab.load(saved / "whole")
    assert precisions(run) == ["70.0", "60.0"]
    assert precisions(edited_run(run, [])) == ["70.0"]
    assert precisions(topiclab.fit(run.dataset.table.head(40), model="lda", topics=3, sweeps=30)) == []
