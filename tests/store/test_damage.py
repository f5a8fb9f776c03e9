"""A damaged file is made again where it can be, and otherwise named with the remedy."""

import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner
from streamlit.testing.v1 import AppTest

import topiclab
from topiclab import cli
from topiclab.bundled import APP_FOLDER
from topiclab.store.workspace import Workspace

DAMAGE = {
    "empty": lambda data: b"",
    "cut short": lambda data: data[: len(data) // 2],
    "zeros": lambda data: bytes(len(data)),
    "something else": lambda data: b"[1]" if data.startswith(b"{") else b"{}",
}
every_damage = pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)


def spoil(path, damage):
    data = path.read_bytes()
    path.unlink()  # it may be a hard link
    path.write_bytes(damage(data))
    return data


@pytest.fixture(scope="module")
def run(planted_posts):
    return topiclab.fit(planted_posts(60), "lda", topics=2, sweeps=5)


@every_damage
def test_each_file_of_a_run_is_named(run, damage, tmp_path):
    topiclab.save(run, tmp_path)
    for path in (path for path in tmp_path.glob("[!.]*") if path.suffix != ".csv"):
        whole = spoil(path, damage)
        with pytest.raises(topiclab.InputError, match=f"{path.name}' is damaged.*fit again"):
            topiclab.load(tmp_path)
        path.write_bytes(whole)


@every_damage
def test_the_workspaces_own_files_are_made_again(run, damage):
    workspace = Workspace.open()
    workspace.remember(run=(item := workspace.add_run(run)))
    spoil(workspace.root / "workspace.json", damage)
    lost = damage(spoil(workspace.root / "state.json", damage))
    assert list(Workspace.open().runs()) == [item]
    workspace.remember(language="en")
    assert workspace.recall("language") == "en"
    assert [path.read_bytes() for path in workspace.root.glob("state-damaged-*.json")] == [lost]


def test_the_app_says_that_choices_were_lost_until_that_is_understood():
    (Workspace.open().root / "state.json").write_text('{"events": [')
    app = AppTest.from_string("import app; app.main()", default_timeout=100).run()
    assert "back at their defaults" in app.warning[0].value
    assert not next(button for button in app.button if button.label == "Understood").click().run().warning


def test_loading_the_posts_again_mends_a_dataset(run):
    workspace = Workspace.open()
    item = workspace.add_dataset(run.dataset)
    spoil(workspace.folder("datasets", item) / "dataset.parquet", DAMAGE["cut short"])
    with pytest.raises(topiclab.InputError, match=r"dataset.parquet' is damaged.*Load the posts again"):
        workspace.dataset(item)
    assert len(workspace.dataset(workspace.add_dataset(run.dataset))) == 60


@pytest.mark.parametrize("damage", ["empty", "something else"])
def test_comparing_again_mends_every_file_of_a_comparison(planted_posts, damage, tmp_path):
    planted_posts(60).to_csv(tmp_path / "posts.csv", index=False)

    def compare():
        flags = "--models lda --topics 2 --sweeps 5 --no-perplexity --out"
        done = CliRunner().invoke(cli.topiclab, ["compare", str(tmp_path / "posts.csv"), *flags.split(), str(out)])
        assert done.exit_code == 0, done.output
        return [line.split(",")[:8] for line in (out / "scores.csv").read_text("utf-8").splitlines()]

    out = tmp_path / "out"
    first, paths = compare(), [path for path in (Workspace.open().root / "comparisons").rglob("*") if path.is_file()]
    assert len(paths) > 10
    for path in paths:
        if path.name != "failures.json" or damage == "empty":
            spoil(path, DAMAGE[damage])
        spoiled = path.read_bytes()
        assert compare() == first
        assert path.read_bytes() != spoiled or path.name == "failures.json"


def test_no_page_gives_a_traceback_whichever_file_is_empty(tmp_path, monkeypatch):
    zipfile.ZipFile(Path(__file__).with_name("format_1.zip")).extractall(tmp_path)
    monkeypatch.setenv("TOPICLAB_HOME", str(root := tmp_path / "workspace"))
    for path in root.rglob("*"):
        if path.is_file() and path.name not in ("state.json", "run.json"):
            path.write_bytes(b"")
    app = AppTest.from_string("import app; app.main()", default_timeout=100).run()
    for page in sorted((APP_FOLDER / "pages").glob("*.py")):
        if page.stem not in ("classroom", "home"):
            app.switch_page(str(page)).run()
            assert not app.exception, page.name
            assert page.stem == "places" or any(root.name in said.value for said in (*app.error, *app.warning))
