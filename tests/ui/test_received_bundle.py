"""Whoever opens a bundle sees the numbers that its sender saw, and loses nothing of her own."""

import base64
import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import topiclab
from tests.export.test_sharing import everything_in, everything_on
from tests.ui.test_every_page import all_tabs_open, posts, visit_all  # noqa: F401
from topiclab.cli import topiclab as commands
from topiclab.edits import Edit
from topiclab.export.sharing import Sharing
from topiclab.features.emotions import saved_lexicons as saved
from topiclab.features.emotions.lexicon_files import read_lexicon
from topiclab.features.judging.items import BAD, PRECISION, Answer
from topiclab.features.trends import overlays
from topiclab.glossary import Glossary
from topiclab.progress import SILENT
from topiclab.reading import Upload
from topiclab.store.edits import load_glossary, save_glossary
from topiclab.store.workspace import Workspace
from topiclab.text.lexicon import BUILT_IN, with_built_in
from topiclab.workflow.bundle import make_bundle
from topiclab.workflow.edits import edited_run
from topiclab.workflow.findings import stability_task
from topiclab.workflow.judging import StudyDesign, create_study, open_study
from topiclab.workflow.online import window_scores_task

OWN_LEXICON = Upload("mine.csv", b"word,emotion\nzorp,fear\nblick,anger\n")
DUTIR = Upload("copy.csv", "词语,情感分类,强度,极性\nzorp,NI,5,2\nblick,NA,5,2\n词典专有,PA,5,1\n".encode())


def cli(*arguments):
    done = CliRunner().invoke(commands, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stderr


@pytest.fixture
def move(tmp_path, monkeypatch):
    def to(name):
        monkeypatch.setenv("TOPICLAB_HOME", str(tmp_path / name))
        return Workspace.open()

    return to


@pytest.fixture(scope="module")
def run():
    frame = posts().reset_index(drop=True)[["text", "time"]]
    frame["text"] += [(" wow", " zorp", " blick //@ann_b: so sad", " happy")[row % 4] for row in frame.index]
    frame = frame.assign(rating=frame.index % 5 + 1, likes=frame.index % 7)
    dataset = topiclab.read(frame, group_column="rating")
    fitted = topiclab.fit(dataset, "psolda", topics=3, sweeps=10, where=["likes>=1"], stop_words=["wow"])
    return edited_run(fitted, [Edit("rename", (1,), "My name"), Edit("theme", (1, 2), "Mine"), Edit("hide", (3,))])


def series(name):
    days = pd.date_range("2024-01-01", periods=9, freq="10D", unit="s")
    return overlays.Series(name, pd.DataFrame({"time": days, "value": [step / 4 for step in range(9)]}))


def import_lexicon(workspace, file):
    workspace.remember(lexicon=(item := saved.add_lexicon(workspace, with_built_in(read_lexicon(file)[0]))))
    return item


def work_in(workspace, run, lexicon_file=None):
    """Changes all that a number depends on. Returns the run's folder."""
    dataset, item = workspace.add_dataset(run.dataset), workspace.add_run(run)
    lexicon = import_lexicon(workspace, lexicon_file) if lexicon_file else BUILT_IN
    saved.change_lexicon(workspace, lexicon, lambda words: words.muting(["wow", "blick"]))
    words = list(run.topic_words(0))
    choices = {
        f"preparation.{dataset}": dict(run.info.preparation),
        "emotions.reposted_text": True,
        f"trend_period.{item}": "week",
        f"emotion_period.{dataset}": "custom",
        f"emotion_period.{dataset}.custom": "20 days",
        f"report.{item}.period": "quarter",
        f"report.{item}.title": "My study",
        f"marks.{item}": {words[0]: -1},
        f"topic_labels.{item}": {str(row): (-1) ** row for row in range(6)},
    }
    workspace.remember(dataset=dataset, run=item, **choices)
    save_glossary(Glossary({words[1]: "Shown", "happy": "高兴", "ecstatic": "狂喜"}, "alone"), workspace.root)
    overlays.add_events(workspace, [("2024-02-10", "Storm")])
    overlays.add_series(workspace, series("Rainfall"))
    study = open_study(workspace, create_study(workspace, [run], StudyDesign(judges=1)))
    study.record(study.judges()[0], {n: Answer(BAD) for n, item in enumerate(study.items) if item.task == PRECISION})
    return workspace.folder("runs", item)


def without_last_digits(chart):
    def decoded(part):
        return np.frombuffer(base64.b64decode(part["bdata"]), part["dtype"]).round(9).astype(str).tolist()

    return json.loads(
        chart,
        parse_float=lambda text: round(float(text), 9),
        object_hook=lambda part: decoded(part) if "bdata" in part else part,
    )


def on_the_pages():
    shown = {}
    for name, app in visit_all():
        if name in ("topics", "over_time", "emotions", "evolution", "export"):
            tables = [table.value.to_csv(float_format="%.9g") for table in app.dataframe]
            charts = [without_last_digits(chart.proto.spec) for chart in app.get("plotly_chart")]
            cells = [cell.proto.body for cell in app.get("html") if 'class="topic-cell"' in cell.proto.body]
            shown[name] = tables, charts, [*cells, *(metric.value for metric in app.metric)]
    return shown


def report_of(run, tmp_path, *flags):
    cli("report", run, "--out", tmp_path / "report.html", *flags)
    return everything_on((tmp_path / "report.html").read_bytes()).partition("<header>")[2]


def opened_in(workspace, bundle):
    """What the receiver is told, and the run's folder."""
    return cli("open", bundle), workspace.folder("runs", workspace.recall("run"))


def test_every_page_shows_the_senders_numbers(run, move, tmp_path):
    sender = move("sender")
    folder = work_in(sender, run, OWN_LEXICON)
    stability_task(sender, SILENT, run=folder.name)
    window_scores_task(sender, SILENT, run=folder.name)
    seen = on_the_pages()
    assert all(tables for tables, _, _ in (seen["topics"], seen["emotions"])) and "Storm" in str(seen["over_time"])
    (tmp_path / "b.zip").write_bytes(make_bundle(edited_run(run, run.edits, load_glossary(sender.root)), sender))
    opened_in(move("receiver"), tmp_path / "b.zip")
    for name, shown in on_the_pages().items():
        assert shown == seen[name], name


@pytest.mark.parametrize(("lexicon", "flags"), [(None, ()), (OWN_LEXICON, ()), (None, ["--mask-handles"])])
def test_the_receivers_report_is_the_senders(run, move, tmp_path, lexicon, flags):
    folder, bundle = work_in(move("sender"), run, lexicon), tmp_path / "b.zip"
    seen = report_of(folder, tmp_path)
    assert all(fact in seen for fact in ("<h1>my study", "2024 q1", "muted: ", "precision@10", "高兴 <span"))
    cli("bundle", folder, "--out", bundle, *flags)
    told, opened = opened_in(move("receiver"), bundle)
    assert told.count("\n") == 1
    cli("open", bundle, "--out", tmp_path / "run")
    cli("bundle", opened, "--out", tmp_path / "again.zip")
    for way in (opened, tmp_path / "run", tmp_path / "again.zip"):
        assert report_of(way, tmp_path) == seen


def test_a_masked_bundle_keeps_the_subset_of_the_emotions_page(run, move, tmp_path):
    sender = move("sender")
    cli("bundle", work_in(sender, run), "--out", tmp_path / "b.zip", "--mask-handles")
    seen = on_the_pages()["emotions"][1]
    opened_in(move("receiver"), tmp_path / "b.zip")
    assert on_the_pages()["emotions"][1] == seen


def test_the_flags_of_the_bundle_command_go_along(run, move, tmp_path):
    topiclab.save(run, tmp_path / "run")
    flags = "--mute", "wow", "--reposted-text", "--period", "9 days"
    seen = report_of(tmp_path / "run", tmp_path, *flags)
    cli("bundle", tmp_path / "run", "--out", tmp_path / "b.zip", *flags)
    assert report_of(opened_in(move("receiver"), tmp_path / "b.zip")[1], tmp_path) == seen
    assert report_of(tmp_path / "run", tmp_path) != seen


def test_the_receiver_keeps_her_own_work_on_the_same_posts(run, move, tmp_path):
    folder = work_in(move("sender"), run)
    overlays.add_events(Workspace.open(), [("2011-01-01", "Of another study")])
    cli("bundle", folder, "--out", tmp_path / "b.zip")
    # A report shows its workspace's events and series, as the pages do.
    overlays.add_events(Workspace.open(), [("2024-03-01", "Mine")])
    overlays.add_series(Workspace.open(), series("Mine"))
    seen = report_of(folder, tmp_path)
    receiver = move("receiver")
    own = receiver.folder("runs", receiver.add_run(run))
    key = f"preparation.{receiver.add_dataset(run.dataset)}"
    receiver.remember(**{key: {"stop_words": ["mine"]}})
    saved.change_lexicon(receiver, BUILT_IN, lambda words: words.muting(["sad"]))
    save_glossary(
        Glossary({"ecstatic": "欣喜", "happy": "高兴", list(run.topic_words(0))[1]: "Shown"}, "alone"), receiver.root
    )
    overlays.add_events(receiver, [("2024-03-01", "Mine")])
    overlays.add_series(receiver, series("Mine"))
    before = report_of(own, tmp_path)

    told, opened = opened_in(receiver, tmp_path / "b.zip")
    assert "yours is kept: ecstatic" in told and "“Rainfall”, is saved beside it" in told
    assert report_of(opened, tmp_path) == seen
    assert [label for _, label in overlays.saved_events(receiver)] == ["Mine", "Storm"]
    overlays.remove_events(receiver, overlays.saved_events(receiver)[1:])
    assert report_of(own, tmp_path) == before and receiver.recall(key) == {"stop_words": ["mine"]}
    assert overlays.shown_series(receiver).name == "Mine"


def test_dutir_is_named_and_never_sent(run, move, tmp_path):
    folder, bundle = work_in(move("sender"), run, DUTIR), tmp_path / "b.zip"
    seen = report_of(folder, tmp_path)
    cli("bundle", folder, "--out", bundle)
    assert "词典专有" not in everything_in(bundle.read_bytes())
    receiver = move("receiver")
    told, opened = opened_in(receiver, bundle)
    for text in (told, report_of(opened, tmp_path)):
        assert "“copy.csv + built-in”, which did not come with the run" in text
    (tmp_path / "dutir.csv").write_bytes(DUTIR.data)
    assert report_of(bundle, tmp_path, "--lexicon", tmp_path / "dutir.csv", "--with-built-in") == seen
    import_lexicon(receiver, DUTIR)
    told, opened = opened_in(receiver, bundle)
    assert "did not come" not in told and report_of(opened, tmp_path) == seen


def test_the_receiver_is_told_how_many_emotions_masking_changed(move, tmp_path):
    texts = ["@小明今天医院门口排队的人很多真是开心", "医院 排队 门口", "口罩 涨价 难过", "口罩 涨价 药店"]
    run = topiclab.fit(pd.DataFrame({"text": texts * 3}), topics=2, text_column="text")
    (tmp_path / "b.zip").write_bytes(make_bundle(run, move("sender"), Sharing(mask_handles=True)))
    told, opened = opened_in(move("receiver"), tmp_path / "b.zip")
    assert "emotion of some posts (3)" in told and "emotion of some posts (3)" in report_of(opened, tmp_path)
