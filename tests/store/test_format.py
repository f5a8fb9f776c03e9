"""A workspace saved in any format must open, whole, in every later version. Its posts and answers are synthetic."""

import zipfile
from pathlib import Path

import pytest

import topiclab
from topiclab.features.emotions.saved_lexicons import load_lexicon
from topiclab.features.experiments.results import score_table
from topiclab.features.experiments.store import Comparison
from topiclab.features.judging.section import judged_in
from topiclab.features.trends.overlays import load_events
from topiclab.store.damage import read_json
from topiclab.store.edits import load_edits, load_glossary
from topiclab.store.files import write_json
from topiclab.store.runs import load_run_info
from topiclab.store.workspace import Workspace
from topiclab.text import Preparation
from topiclab.text.lexicon import BUILT_IN
from topiclab.workflow.compare import open_as_run
from topiclab.workflow.edits import edited_run
from topiclab.workflow.judging import open_study, study_results


@pytest.mark.parametrize("fixture", ["format_1.zip", "format_2.zip"])
def test_a_workspace_opens_whole(tmp_path, fixture):
    zipfile.ZipFile(Path(__file__).with_name(fixture)).extractall(tmp_path)
    workspace, expected = Workspace.open(tmp_path / "workspace"), read_json(tmp_path / "expected.json")

    item = workspace.recall("dataset")
    dataset = workspace.dataset(item)
    assert (len(dataset), dataset.is_dated) == (120, True)
    assert Preparation().changed(workspace.recall(f"preparation.{item}")).stop_words == ("云澜",)

    assert workspace.runs().keys() == expected["runs"].keys()
    for item, saved in expected["runs"].items():
        run = edited_run(workspace.run(item), load_edits(workspace.folder("runs", item)), load_glossary(workspace.root))
        assert run.topic_names == saved["names"]
        assert run.posts()["topic"].fillna(0).tolist() == saved["topics"]
        assert (run.info.has_text, run.info.is_masked) == ((True, False) if saved.get("whole", True) else (False, True))
        assert not any(run.info.preparation[step] for step in ("word_forms", "keep_names", "floods"))
        assert len(judged_in(workspace, run)) == 1
        assert topiclab.label(run, dataset)["topic"].fillna(0).tolist() == saved["topics"]

    study = open_study(workspace)
    assert len(study.answers()) == expected["answers"]
    assert study_results(study)["summary"]["p10"].tolist() == pytest.approx(expected["precision"])

    assert list(load_lexicon(workspace, BUILT_IN).muted) == ["开心"]
    assert load_events(workspace)["label"].tolist() == ["Flood"]
    (comparison,) = Comparison.saved(workspace).values()
    assert score_table(comparison)["topics_found"].tolist() == [2, 3]
    assert workspace.run(open_as_run(comparison, 2)).info.topics == 3


def test_posts_that_were_far_from_every_topic_fit_none(tmp_path):
    zipfile.ZipFile(Path(__file__).with_name("format_2.zip")).extractall(tmp_path)
    file = next(tmp_path.glob("workspace/runs/*/run.json"))
    write_json(file, read_json(file) | {"rows": {"given a topic": 100, "far from every topic": 20}})
    assert load_run_info(file.parent).rows == {"given a topic": 100, "fits no topic": 20}
