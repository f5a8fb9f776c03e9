"""Checks saved in any format must open whole. Their posts and answers are synthetic."""

import dataclasses
import zipfile
from pathlib import Path

from topiclab.store.workspace import Workspace
from topiclab.workflow import coding
from topiclab.workflow.bundle import read_bundle
from topiclab.workflow.surroundings import coding_of


def opened(fixture, folder):
    zipfile.ZipFile(Path(__file__).with_name(fixture)).extractall(folder)
    workspace = Workspace.open(folder / "workspace")
    return workspace, workspace.dataset(workspace.recall("dataset"))


def test_saved_and_bundled_checks_are_still_a_random_sample(tmp_path):
    workspace, posts = opened("checks_1.zip", tmp_path)
    emotions, sides = coding.all_checks(workspace, posts)
    assert (len(emotions), emotions.given[0].is_coarse, sides.scheme.categories) == (60, True, ["赞成", "against"])
    evidence = coding.code_posts(posts, sides).labels.evidence
    assert (len(evidence.sample), evidence.cannot_tell) == (32, 1)
    assert (evidence.answers == posts.table["planted"].astype(int))[evidence.sample].all()
    assert coding_of(read_bundle(tmp_path / "bundle.zip", workspace), None).checks == [emotions, sides]


def test_the_judges_of_an_earlier_study_count_for_their_posts_alone(tmp_path):
    workspace, posts = opened("format_2.zip", tmp_path)
    assert coding.checks_of(workspace, posts).settled(len(posts))[[5, 23, 38]].tolist() == [0, 7, 0]
    assert not coding.checks_of(workspace, dataclasses.replace(posts, table=posts.table[::-1]))
