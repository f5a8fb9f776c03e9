import pytest

import topiclab
from topiclab.edits import Edit
from topiclab.features.topics.labels import as_filed
from topiclab.store.workspace import Workspace
from topiclab.workflow.coding import column_checks, keep_checks
from topiclab.workflow.edits import edited_run
from topiclab.workflow.labelled import labels_of, looks_of


@pytest.fixture(scope="module")
def run(planted_posts):
    return topiclab.fit(planted_posts(300), "lda", topics=4, sweeps=20, text_column="text")


def test_every_kind_of_label_is_found_by_its_name(run):
    workspace, run = Workspace.open(), edited_run(run, [Edit("theme", (1, 2), "Both")])
    keep_checks(workspace, run.dataset, column_checks(run.dataset, "planted"))
    found = [labels_of(run, kind, workspace) for kind in ("topic", "theme", "emotion", "polarity", "planted")]
    assert [labels.kind for labels in found] == ["topic", "theme", "emotion", "polarity", "code"]
    assert all(list(looks_of(labels, run)) == list(labels.names) for labels in found)
    assert list(found[-1].named()) == list(run.dataset.table["planted"])


@pytest.mark.parametrize(("kind", "said"), [("theme", "in no themes"), ("stance", "Choose from: topic, theme")])
def test_labels_that_a_run_lacks_are_refused(run, kind, said):
    with pytest.raises(topiclab.InputError, match=said):
        labels_of(run, kind)


def test_a_topic_is_filed_under_its_number(run):
    run = edited_run(run, [Edit("hide", (1,))])
    filed = as_filed((labels := labels_of(run)).shares(), labels, run)
    assert list(filed)[:3] == ["topic", "topic_name", "count"]
    assert filed["topic"].tolist() == [2, 3, 4] and filed["topic_name"][0] == run.topic_title(0)
