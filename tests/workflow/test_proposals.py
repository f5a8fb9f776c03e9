"""What is sent, what becomes of the answers, and the credit for them."""

import io
import json

import pytest
from click.testing import CliRunner

import topiclab
from tests.language_model import KEY, failing, helpful, saying
from topiclab import cli
from topiclab.edits import Edit
from topiclab.errors import InputError
from topiclab.export.sharing import Sharing
from topiclab.features.proposals.credit import credit
from topiclab.features.proposals.questions import Asking, Proposal, topic_marks
from topiclab.features.proposals.store import load_proposals
from topiclab.glossary import Glossary
from topiclab.progress import SILENT
from topiclab.store.edits import load_glossary
from topiclab.store.workspace import Workspace
from topiclab.workflow import proposals
from topiclab.workflow.bundle import keep_run, make_bundle, read_bundle
from topiclab.workflow.edits import carried_names, edited_run
from topiclab.workflow.glossary import with_entries

CHINESE = Asking(language="Chinese")


@pytest.fixture(scope="module")
def run(planted_posts):
    """The author zorvath is named without an @ in one topic's posts, so often as to be among its first words."""
    posts = planted_posts(300, topics=3).assign(writer="zorvath")
    posts.loc[posts["planted"] == "0", "text"] += " zorvath zorvath"
    posts["text"] = "@quill_ona " + posts["text"] + " ona@example.org https://example.org/quill"
    return topiclab.fit(posts, "lda", topics=3, sweeps=40, author_column="writer")


def questions(run, kind="names", asking=CHINESE, proposed=()):
    return proposals.questions_about(run, kind, asking, proposals.handle_mask(run), proposed)


def named(run):
    accepted = {mark: Proposal(f"Name {n}", f"Line {n}", "tiny") for n, mark in enumerate(topic_marks(run), 1)}
    return edited_run(run, proposals.name_edits(run, accepted))


@pytest.mark.parametrize("kind", ["names", "glossary"])
def test_no_handle_author_or_link_is_sent(run, kind):
    assert any("zorvath" in run.topic_words(topic) for topic in range(3))
    text = proposals.whole_text(questions(run, kind))
    assert not [secret for secret in ("zorvath", "quill", "ona@", "example.org") if secret in text]
    assert all(list(run.topic_words(topic))[3] in text for topic in range(3))


@pytest.mark.parametrize("posts", [0, 5])
def test_each_question_quotes_that_many_of_its_own_topics_posts(run, posts):
    for topic, question in enumerate(questions(run, asking=Asking(posts=posts))):
        quoted = {" ".join(line.split()[2:11]) for line in question.text.splitlines() if line.startswith("- ")}
        own = "\n".join(run.dataset.texts[run.row_labels == topic])
        assert len(quoted) == posts and all(post in own for post in quoted)


def test_only_gaps_are_asked_about_and_filled(run):
    word, other = list(run.topic_words(1))[2:4]
    edited = edited_run(run, [Edit("rename", (1,), "Mine")], Glossary({word: "mine"}))
    assert [question.subjects for question in questions(edited)] == [[mark] for mark in topic_marks(run)[1:]]
    asked = [subject for question in questions(edited, "glossary") for subject in question.subjects]
    assert word not in asked and asked.count(other) == 1
    assert not questions(run, "glossary", Asking(language="English"))
    offered = dict.fromkeys([word, other], Proposal("its", "", "tiny"))
    filled = Glossary({word: "mine", other: "its"}, proposed_by={other: "tiny"})
    assert proposals.with_accepted(edited.glossary, offered) == filled


def test_a_name_is_not_offered_for_a_topic_that_has_changed(run):
    offered = dict.fromkeys(topic_marks(run), Proposal("Name", "Line", "tiny"))
    merged = edited_run(run, [Edit("merge", (1, 2))])
    assert list(proposals.waiting(merged, "names", offered).values()) == [run.topic_name(2)]
    assert [edit.topics for edit in proposals.name_edits(merged, offered)] == [(3,)]


def test_a_failure_loses_nothing_and_the_rest_can_be_asked_for(run, stand_in):
    workspace, server = Workspace.open(), {"address": stand_in.address, "model": "tiny"}
    item = workspace.add_run(run)

    def send():
        asked = questions(run, proposed=load_proposals(workspace, item, "names"))
        return proposals.proposals_task(workspace, SILENT, item, server, KEY, asked)

    too_long = saying(json.dumps({"name": "and so on " * 20, "description": "Line"}))
    stand_in.script += helpful, too_long, failing(500), too_long
    with pytest.raises(InputError, match="500"):
        send()
    assert send().startswith("Proposals came for 1 of 2. The other answers were too long")
    assert send() == "Proposals came for 1 of 1."
    assert stand_in.texts == [questions(run)[topic].text for topic in (0, 1, 2, 1, 2, 1)]
    assert load_proposals(workspace, item, "names").keys() == set(topic_marks(run))


def test_credit_is_for_what_is_shown_and_still_the_models(run):
    run, (first, second, *_) = named(run), run.topic_words(1)
    assert "tiny proposed the name and description of 3 of" in credit(run)[0] and not credit(run.fitted)
    for edit in (Edit("rename", (1,), "Mine"), Edit("merge", (1, 2)), Edit("hide", (1,))):
        assert " 2 of" in credit(edited_run(run, [*run.edits, edit]))[0]
    assert edited_run(run, [*run.edits, Edit("rename", (1,), "Mine")]).descriptions == ["", "Line 2", "Line 3"]
    assert carried_names(run, run.fitted) == list(run.edits)
    offered = dict.fromkeys([first, second, "elsewhere"], Proposal("its", "", "tiny"))
    glossary = with_entries(proposals.with_accepted(Glossary(), offered), [(first, "mine"), (second, "its")])
    assert "tiny proposed 1 of the glossary's" in credit(edited_run(run, [], glossary))[0]


def test_descriptions_and_credit_travel_in_a_masked_bundle(run, tmp_path):
    word, workspace = list(run.topic_words(1))[3], Workspace.open(tmp_path)
    edit = Edit("rename", (1,), "Name", description="About zorvath", proposed_by="tiny")
    run = edited_run(run, [edit], Glossary({word: "its"}, proposed_by={word: "tiny"}))
    received = read_bundle(io.BytesIO(make_bundle(run, workspace, Sharing(mask_handles=True))), workspace)
    assert received.descriptions[0].startswith("About user") and len(credit(run)) == 2
    keep_run(received, workspace)
    assert credit(received) == credit(run) and load_glossary(tmp_path) == run.glossary


@pytest.fixture
def propose(run, stand_in, tmp_path):
    topiclab.save(run, folder := tmp_path / "run")
    server = ["--address", stand_in.address, "--model", "tiny", "--key-from", "MY_KEY", "--language", "Chinese"]

    def propose(kind, typed, key=KEY):
        arguments = ["propose", kind, str(folder), "--out", str(folder), *server]
        return CliRunner().invoke(cli.topiclab, arguments, typed, {"MY_KEY": key}), topiclab.load(folder)

    return propose


def test_the_command_sends_nothing_without_a_yes(propose, stand_in):
    assert [propose("names", typed)[0].exit_code for typed in ("n\n", "\n", "")] == [1, 1, 1]
    assert "environment variable" in propose("names", "y\n", key=None)[0].output
    assert not stand_in.requests


def test_the_command_sends_what_it_showed_and_keeps_what_came_before_a_failure(propose, stand_in, tmp_path):
    stand_in.script += helpful, helpful, failing(500)
    done, run = propose("names", "y\nsome\nn\ny\n")
    shown = done.output.partition("Send the messages above?")[0]
    assert stand_in.address in shown and all(text in shown for text in stand_in.texts)
    assert done.exit_code == 2 and "error 500" in done.output
    assert run.names == ["", "<b>name</b> *2*", ""]
    assert "<b>description</b> *2*" in (tmp_path / "run" / "topics.csv").read_text("utf-8")
    done, run = propose("glossary", "y\nall\n")
    assert done.exit_code == 0 and len(credit(run)) == 2
    assert KEY not in done.output and not [f for f in (tmp_path / "run").iterdir() if KEY.encode() in f.read_bytes()]
