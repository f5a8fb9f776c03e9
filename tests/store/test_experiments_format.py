"""Experiments saved in any format must open whole. Their posts are synthetic."""

import zipfile
from pathlib import Path

import pandas as pd
import pytest

from topiclab.features.experiments import periods
from topiclab.features.experiments.comparison import run_comparison
from topiclab.features.experiments.results import score_table
from topiclab.features.experiments.run_findings import saved_finding
from topiclab.features.experiments.store import Comparison, Store
from topiclab.store.damage import read_json
from topiclab.store.workspace import Workspace


@pytest.fixture(params=["experiments_1.zip", "experiments_2.zip"])
def workspace(tmp_path, request):
    zipfile.ZipFile(Path(__file__).with_name(request.param)).extractall(tmp_path)
    return Workspace.open(tmp_path / "workspace")


@pytest.fixture
def expected(workspace):
    return read_json(workspace.root.parent / "expected.json")


def same(table, expected):
    return (
        table.round(dict.fromkeys(table.select_dtypes(float), 9)).to_csv(index=False, lineterminator="\n") == expected
    )


def test_a_comparison_opens_and_goes_on_with_only_the_fit_that_it_lacks(workspace, expected, monkeypatch):
    (comparison,) = Comparison.saved(workspace).values()
    assert same(score_table(comparison), expected["scores"])
    assert comparison.as_run(1).row_labels.tolist() == expected["first_fit"]
    made, add = [], Store.add
    monkeypatch.setattr(Store, "add", lambda *arguments: (made.append(arguments[1]), add(*arguments)))
    run_comparison(comparison)
    assert len(made) == 1 and score_table(comparison)["error"].eq("").all()


def test_period_fits_open(workspace, expected):
    ((item, saved),) = periods.saved_periods(workspace).items()
    assert same(periods.summary_table(saved["periods"]), expected["periods"])
    assert same(pd.DataFrame(saved["choices"]), expected["choices"])
    runs = [periods.period_run(workspace, item, row["folder"]) for row in saved["periods"]]
    assert [run.row_labels.tolist() for run in runs] == expected["period_labels"]


def test_what_was_found_about_a_run_opens(workspace, expected):
    (run,) = workspace.runs()
    assert saved_finding(workspace, run, "other_seeds") == expected["other_seeds"]
    assert same(saved_finding(workspace, run, "window_scores"), expected["side_by_side"])
