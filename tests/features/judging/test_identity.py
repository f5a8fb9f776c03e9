import io

import pytest
from click.testing import CliRunner
from streamlit.testing.v1 import AppTest

import topiclab
from tests.pages import control
from topiclab.cli.judge import command
from topiclab.edits import Edit
from topiclab.export.sharing import Sharing
from topiclab.features.judging.identity import identity, named_apart
from topiclab.features.judging.items import BAD, PRECISION, Answer
from topiclab.features.judging.section import judged_in
from topiclab.glossary import Glossary
from topiclab.store.workspace import Workspace
from topiclab.workflow.bundle import make_bundle, read_bundle
from topiclab.workflow.edits import edited_run, split_edit
from topiclab.workflow.judging import StudyDesign, create_study, open_study


@pytest.fixture(scope="module")
def fitted(planted_posts):
    """A top word is also someone's handle, so masking changes how the topics read."""
    frame = planted_posts(150)
    frame["text"] += " ada77"
    frame.loc[0, "text"] += " @ada77"
    return topiclab.fit(frame, model="lda", topics=4, sweeps=30, max_post_share=1.0)


def judged(run):
    workspace = Workspace.open()
    study = open_study(workspace, create_study(workspace, [run], StudyDesign(judges=1)))
    study.record(study.judges()[0], {n: Answer(BAD) for n, item in enumerate(study.items) if item.task == PRECISION})
    return workspace


@pytest.mark.parametrize("sharing", [Sharing(), Sharing(mask_handles=True), Sharing(mask_handles=True, text=False)])
def test_a_study_finds_its_run_whatever_words_are_shown(fitted, sharing):
    edits = [Edit("merge", (1, 2)), split_edit(fitted, 3)]
    workspace = judged(edited_run(fitted, edits))
    shown = edited_run(
        fitted, [*edits, Edit("rename", (1,), "One")], Glossary({next(iter(fitted.topic_words(3))): "A"})
    )
    opened = read_bundle(io.BytesIO(make_bundle(shown, workspace, sharing)), workspace)
    assert ("ada77" in opened.fitted.corpus.vocabulary) != sharing.mask_handles
    assert [study.before_edits for study in judged_in(workspace, opened)] == [False]
    assert not judged_in(workspace, fitted)


def test_a_study_of_a_fitted_run_finds_it_after_edits(fitted):
    workspace = judged(fitted)
    renamed, hidden = (edited_run(fitted, [Edit(action, (1,), "One")]) for action in ("rename", "hide"))
    assert [study.before_edits for run in (renamed, hidden) for study in judged_in(workspace, run)] == [False, True]


def test_a_study_of_an_edited_run_finds_it_after_further_edits(fitted):
    edits = [Edit("merge", (1, 2)), Edit("hide", (3,))]
    workspace = judged(edited_run(fitted, edits[:1]))
    assert [study.before_edits for study in judged_in(workspace, edited_run(fitted, edits))] == [True]


@pytest.mark.parametrize("door", ["page", "command"])
@pytest.mark.parametrize(("edited", "name", "numbers"), [(True, "lda, edited", [1, 4]), (False, "lda", [1, 2, 3, 4])])
def test_a_run_is_judged_as_edited_unless_told_otherwise(fitted, door, edited, name, numbers):
    workspace, run = Workspace.open(), edited_run(fitted, [Edit("merge", (1, 2)), Edit("hide", (3,))])
    item = workspace.add_run(edited_run(run, run.edits, Glossary(dict.fromkeys(run.corpus.vocabulary, "shown"))))
    if door == "command":
        flags = [] if edited else ["--no-edited"]
        CliRunner().invoke(command, ["create", str(workspace.folder("runs", item)), *flags])
    else:
        app = AppTest.from_string("from topiclab.ui.judges.views import show_page; show_page()", default_timeout=300)
        app.run()
        if not edited:
            control(app, "Judge the topics as edited").uncheck().run()
        control(app, "Make the study").click().run()
    shown = run if edited else fitted
    rated = [(i.model, i.number, i.options) for i in open_study(workspace).items if i.task == PRECISION]
    assert rated == [(name, number, tuple(shown.topic_words(topic, 20))) for topic, number in enumerate(numbers)]


def test_runs_are_named_by_what_tells_them_apart(fitted):
    runs = [topiclab.fit(fitted.dataset, model="lda", topics=2, sweeps=5, beta=beta) for beta in (0.1, 0.5)]
    assert list(named_apart(runs)) == ["lda, beta=0.1", "lda, beta=0.5"]


def test_other_topics_have_another_identity(fitted):
    rejoined = [split_edit(fitted, 1), Edit("merge", (1, 5))]
    runs = [edited_run(fitted, edits) for edits in ([], rejoined, [Edit("hide", (1,))], [Edit("hide", (2,))])]
    runs.append(topiclab.fit(fitted.dataset, model="lda", topics=4, sweeps=30, seed=1))
    assert len({identity(run) for run in runs}) == len(runs)
