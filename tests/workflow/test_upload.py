from topiclab.reading import Upload
from topiclab.store.workspace import Workspace
from topiclab.workflow.upload import LastUpload, delete_dataset, read_again, read_upload

FIRST = Upload("a.csv", b"date,text\n01/02/2023,first secret post\n03/04/2023,second post\n")
SECOND = Upload("b.csv", b"date,text\n05/06/2023,third post\n")


def test_options_and_choices_outlive_a_correction_and_a_second_file():
    workspace = Workspace.open()
    item = read_upload(workspace, [FIRST], None)
    workspace.remember(**{f"preparation.{item}": {"stop_words": ["post"]}})
    assert LastUpload.of(workspace).questions == ["date_order"]
    item = read_upload(workspace, [FIRST, SECOND], read_again(workspace, {"date_order": "day-first"}), amends=True)
    assert [str(time)[:10] for time in workspace.dataset(item).times] == ["2023-02-01", "2023-04-03", "2023-06-05"]
    assert workspace.recall(f"preparation.{item}") == {"stop_words": ["post"]}
    assert list(workspace.datasets()) == [item]


def test_a_wrong_option_is_kept_and_named_and_the_posts_stay():
    workspace = Workspace.open()
    item = read_upload(workspace, [FIRST], None)
    assert read_again(workspace, {"year": 7}) == item
    last = LastUpload.of(workspace)
    assert last.options["year"] == 7 and "between 1,900 and 2,100" in last.error


def test_deleting_posts_leaves_neither_their_file_nor_what_was_typed_about_them():
    workspace = Workspace.open()
    item = read_upload(workspace, [FIRST], None)
    workspace.remember(**{f"before_and_after.{item}": "secret"})
    delete_dataset(workspace, item)
    assert not [path for path in workspace.root.rglob("*") if path.is_file() and b"secret" in path.read_bytes()]
