"""Visitors' workspaces, and their turns in the queue."""

import os
import time
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import pytest

from tests.features.judging.worked_case import planted_run
from topiclab.edits import Edit
from topiclab.errors import InputError
from topiclab.reading import read_frame
from topiclab.serving import classroom
from topiclab.serving.jobs import JobQueue
from topiclab.settings import Settings, param
from topiclab.store.edits import load_edits
from topiclab.store.workspace import Workspace
from topiclab.workflow.edit_history import EditHistory


@dataclass(frozen=True, kw_only=True)
class WithSource(Settings):
    vectors: str | None = param(None, "Vectors", help="", source="file")


def endless_task(workspace, progress):
    time.sleep(600)


def source_task(workspace, progress, vectors):
    return WithSource().changed({"vectors": vectors}).vectors, os.environ.get("HF_HUB_OFFLINE")


def posts(*texts):
    return read_frame(pd.DataFrame({"text": texts}))


def ended(job):
    deadline = time.monotonic() + 300
    while job.is_active and time.monotonic() < deadline:
        time.sleep(0.05)
    return job


@pytest.fixture
def room(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))  # so that workers find the tasks above
    return classroom.Classroom(Workspace.open(tmp_path))


@pytest.fixture
def make_queue():
    queues = []
    yield lambda *limits: queues.append(JobQueue(*limits)) or queues[-1]
    for queue in queues:
        queue.cancel_all()


def test_visitors_get_what_is_shared_and_delete_only_their_own(room):
    shared, private = (room.teacher.add_dataset(posts(text)) for text in ("shared", "private"))
    ann, bo = room.visitor("ann"), room.visitor("bo")
    own = ann.add_dataset(posts("Ann's"))
    room.share("datasets", shared)
    for visitor in (ann, bo):
        room.hand_out(visitor)
    assert (set(ann.datasets()), set(bo.datasets()), bo.recall("dataset")) == ({shared, own}, {shared}, shared)
    for item in (shared, own, private):
        bo.delete("datasets", item)
    with pytest.raises(InputError):
        bo.delete("datasets", f"../../ann/datasets/{own}")
    assert [ann.dataset(item).texts.item() for item in (shared, own)] == ["shared", "Ann's"]
    room.unshare("datasets", shared)
    room.hand_out(ann)
    assert list(ann.datasets()) == [own]
    room.reset()
    assert room.visitors() == [] and not room.visitor("ann").datasets()
    assert [room.teacher.dataset(item).texts.item() for item in (shared, private)] == ["shared", "private"]


def test_unsharing_leaves_a_visitors_own_copy_of_the_same_posts(room):
    ann = room.visitor("ann")
    item = ann.add_dataset(posts("demo"))
    for change in (room.share, room.unshare):
        change("datasets", room.teacher.add_dataset(posts("demo")))
        room.hand_out(ann)
    assert list(ann.datasets()) == [item]


def test_posts_that_were_deleted_and_loaded_again_are_not_shared(room):
    item = room.teacher.add_dataset(posts("private"))
    room.teacher.remember(shared={"datasets": [item, "gone"], "runs": []})  # as the first release kept it
    assert room.shared("datasets") == [item]
    room.teacher.delete("datasets", item)
    assert room.teacher.add_dataset(posts("private")) == item and room.shared("datasets") == []


def test_copies_of_a_run_follow_the_teacher_and_no_visitors_edit_is_lost(room):
    run = planted_run("lda", ["sea", "sky", "hill"])
    item, early, editor, late = room.teacher.add_run(run), *map(room.visitor, ("early", "editor", "late"))
    teachers, editors = (EditHistory(own, item, run) for own in (room.teacher, editor))
    first, second, own, private = (Edit("rename", (1,), name) for name in ("First", "Second", "Own", "Private"))

    def handed_out(*visitors):
        for visitor in visitors:
            room.hand_out(visitor)
        return [load_edits(visitor.folder("runs", item)) if visitor.runs() else None for visitor in visitors]

    teachers.add(first)
    room.share("runs", item)
    assert handed_out(early, editor) == [(first,), (first,)]
    editors.add(own)
    for edit in (second, private):
        teachers.add(edit)
    teachers.undo()
    assert handed_out(early, editor, late) == [(first, second), (first, own), (first, second)]
    assert not any(b"Private" in file.read_bytes() for file in (room.teacher.root / "classroom").rglob("*.json"))
    assert room.editors(item) == 1 and load_edits(room.teacher.folder("runs", item)) == (first, second)
    teachers.undo()
    assert handed_out(early) == [(first,)]
    room.unshare("runs", item)
    assert handed_out(early, editor) == [None, (first, own)]
    room.teacher.delete("runs", item)
    assert handed_out(late, editor) == [None, (first, own)]


def test_the_preparation_follows_the_teachers_until_a_visitor_makes_their_own(room):
    item, ann, bo = room.teacher.add_dataset(posts("lesson")), room.visitor("ann"), room.visitor("bo")
    key = f"preparation.{item}"
    for change, word in ((room.share, "first"), (room.unshare, "second"), (room.share, "third")):
        change("datasets", item)
        room.teacher.remember(**{key: {"stop_words": [word]}})
        for visitor in (ann, bo):
            room.hand_out(visitor)
        if word == "first":
            bo.remember(**{key: {"stop_words": ["own"]}})
    assert [visitor.recall(key)["stop_words"] for visitor in (ann, bo)] == [["third"], ["own"]]


def test_a_visitors_room_is_limited_and_the_teachers_is_not(room, monkeypatch, make_queue):
    monkeypatch.setattr(classroom, "MOST_POSTS", 2)
    monkeypatch.setattr(classroom, "MOST_BYTES", 500)
    ann = room.visitor("ann")
    room.teacher.add_dataset(posts("a", "b", "c"))
    with pytest.raises(InputError, match="can load 2 posts"):
        ann.add_dataset(posts("a", "b", "c"))
    ann.add_dataset(posts("a", "b"))
    with pytest.raises(InputError, match="full"):
        make_queue().start(ann, "fit", endless_task)


def test_one_job_a_visitor_in_order_of_coming_with_the_teacher_first(room, make_queue):
    queue = make_queue(1)
    jobs = [queue.start(room.visitor(name), "fit", endless_task) for name in "abc"]
    with pytest.raises(InputError, match="other work"):
        queue.start(room.visitor("a"), "compare", endless_task)
    assert queue.start(room.visitor("b"), "fit", endless_task) is jobs[1]
    teachers = queue.start(room.teacher, "fit", endless_task)
    assert [queue.place(job) for job in (*jobs, teachers)] == [0, 2, 3, 1]
    queue.cancel_all(only_visitors=True)
    assert [job.state for job in (*jobs, teachers)] == ["cancelled"] * 3 + ["running"]


def test_a_visitors_long_job_gives_way_only_when_another_waits(room, make_queue):
    queue = make_queue(2, 0)
    teachers, long = (queue.start(own, "fit", endless_task) for own in (room.teacher, room.visitor("a")))
    while not long.has_had_its_turn:
        time.sleep(0.01)
    assert long.state == "running"
    short = queue.start(room.visitor("b"), "fit", source_task, vectors=None)
    assert ended(short).result == [None, "1"]
    assert (teachers.state, long.state) == ("running", "failed") and "others were waiting" in long.error


def test_only_the_teachers_jobs_may_name_files(room, make_queue):
    queue = make_queue()
    visitors, teachers = (
        queue.start(own, "fit", source_task, vectors="words.txt") for own in (room.visitor("a"), room.teacher)
    )
    assert ended(teachers).result[0] == "words.txt"
    assert ended(visitors).state == "failed" and "teacher" in visitors.error
