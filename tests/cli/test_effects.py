import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import topiclab
from topiclab.cli import topiclab as commands
from topiclab.export.sharing import Sharing
from topiclab.export.surroundings import BY, IN_REPORT, OUTCOME, Surroundings
from topiclab.store.workspace import Workspace
from topiclab.workflow.bundle import make_bundle, read_bundle
from topiclab.workflow.report import make_report

PEOPLE = ["Zorblat Quux", "Vendrix Plonk"]


def cli(*arguments):
    return CliRunner().invoke(commands, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture(scope="module")
def run(planted_posts):
    frame, rng = planted_posts(600), np.random.default_rng(0)
    is_first = frame.pop("planted") == "0"
    frame["owner"] = frame["editor"] = np.where(rng.random(600) < 0.2 + 0.6 * is_first, *PEOPLE)
    frame["stars"] = (rng.integers(3, 6, 600) - 2 * is_first).astype(str).mask(frame.index < 20, "")
    return topiclab.fit(frame, topics=4, group_column="owner", author_column="none")


@pytest.fixture(scope="module")
def folder(run, tmp_path_factory):
    topiclab.save(run, saved := tmp_path_factory.mktemp("effects") / "run")
    return saved


def test_the_command_writes_what_python_returns(run, folder, tmp_path):
    result = cli("effects", folder, "--outcome", "stars", "--adjust", "owner,time", "--out", tmp_path / "out")
    written, found = pd.read_csv(tmp_path / "out/effects.csv"), topiclab.effects(run, outcome="stars", adjust="owner")
    assert list(written)[:7] == ["topic", "topic_name", "term", "estimate", "low", "high", "p_adjusted"]
    np.testing.assert_allclose(written["estimate"], found.table["estimate"])
    lowest = written.loc[written["estimate"].idxmin()]
    assert lowest["low"] < -2 < lowest["high"] and lowest["sentence"] in result.stdout
    assert json.loads((tmp_path / "out/effects.json").read_text())["left_out"]["without a value of 'stars'"] == 20
    assert (tmp_path / "out/effects.tex").read_text().count("& stars &") == 4


def test_the_group_column_is_the_default_and_a_wrong_one_is_named(folder, tmp_path):
    assert "differ by 'owner'" in cli("effects", folder, "--out", tmp_path / "out").stdout
    refused = cli("effects", folder, "--by", "party", "--out", tmp_path / "other")
    assert refused.exit_code == 2 and "no column 'party'" in refused.stderr and not (tmp_path / "other").exists()


def test_a_masked_report_compares_people_without_naming_them(folder, tmp_path):
    cli("report", folder, "--by", "editor", "--outcome", "stars", "--out", tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert all(text in page for text in ("group=Group 1", "editor=Group 1", "stars is ", "Biometrika"))
    assert not [name for person in PEOPLE for name in person.split() if name in page]


def test_a_bundle_takes_the_questions_whose_columns_it_has(run, tmp_path):
    by = {"by": "owner", "reference": PEOPLE[0], IN_REPORT: True}
    seen = Surroundings(choices={BY: by, OUTCOME: {"outcome": "stars", IN_REPORT: True}})

    def received(**sharing):
        (file := tmp_path / "bundle.zip").write_bytes(make_bundle(run, Workspace.open(), Sharing(**sharing), seen))
        return read_bundle(file, Workspace.open())

    assert Surroundings.of(received()).choices == seen.choices
    masked = Surroundings.of(received(mask_handles=True)).choices
    assert masked[BY] == {"by": "group", "adjust": [], "reference": None, IN_REPORT: True} and OUTCOME not in masked
    assert b"stars is " in make_report(received(mask_handles=True, keep_columns=("stars",)))
