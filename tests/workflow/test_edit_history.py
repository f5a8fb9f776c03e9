import numpy as np
import pytest

import topiclab
from topiclab.edits import Edit, topics_left
from topiclab.progress import SILENT
from topiclab.store.workspace import Workspace
from topiclab.workflow.edit_history import EditHistory
from topiclab.workflow.edits import edited_run, open_run, split_edit, without_topics
from topiclab.workflow.fit import fit_task


@pytest.fixture(scope="module")
def fitted(planted_posts):
    return topiclab.fit(planted_posts(600, topics=5), topics=5)


@pytest.fixture
def history(fitted):
    workspace = Workspace.open()
    return EditHistory(workspace, workspace.add_run(fitted), fitted)


def saved(history, item=None):
    return open_run(history.workspace.folder("runs", item or history.item))


def test_undone_edits_come_back_in_order_until_a_new_one_is_made(history):
    edits = Edit("rename", (1,), "a"), Edit("merge", (2, 3)), Edit("hide", (4,))
    for edit in edits:
        history.add(edit)
    history.undo()
    history.undo()
    history.redo()
    assert (saved(history).edits, history.undone) == (edits[:2], edits[2:])
    history.add(edits[0])
    assert not history.undone


def test_a_stale_tab_cannot_break_newer_edits(history):
    history.add(Edit("rename", (1,), "a"))
    history.add(Edit("merge", (2, 3)))
    with pytest.raises(topiclab.InputError, match="no topic 3"):
        history.add(Edit("rename", (3,), "gone"))
    assert len(saved(history).edits) == 2


def test_a_topic_that_is_shown_again_is_as_if_never_hidden(fitted):
    others = [Edit("merge", (1, 3)), split_edit(fitted, 5), Edit("hide", (4,))]
    edits = [Edit("rename", (2,), "mine"), Edit("hide", (2,)), *others, Edit("unhide", (2,))]
    shown_again, never_hidden = edited_run(fitted, edits), edited_run(fitted, [edits[0], *others])
    assert shown_again.posts().equals(never_hidden.posts())
    assert shown_again.topic_names == never_hidden.topic_names
    assert np.array_equal(shown_again.result.post_topic, never_hidden.result.post_topic)
    assert topics_left(5, edits) == shown_again.result.n_topics == 4


def test_dropping_topics_keeps_hidden_posts_out_and_names_on_their_posts(history, fitted):
    for edit in (Edit("hide", (1,)), Edit("rename", (3,), "kept"), Edit("theme", (3, 4), "both")):
        history.add(edit)
    dataset, preparation = without_topics(saved(history), [2])
    arguments = {"model": "fusion", "settings": {"topics": 3}, "preparation": preparation.as_dict()}
    own = history.workspace
    new = saved(history, fit_task(own, SILENT, dataset=own.add_dataset(dataset), follows=history.item, **arguments))
    assert (new.row_labels[np.isin(fitted.row_labels, [0, 1])] == -1).all()
    assert np.mean(fitted.row_labels[new.row_labels == new.names.index("kept")] == 2) > 0.9
    assert sorted(new.themes) == ["", "both", "both"]
