"""A study done in the app, and again from its file in an empty workspace."""

import zipfile

import pandas as pd
from click.testing import CliRunner
from playwright.sync_api import expect

from tests.browser.driving import merge, open_page, open_tab, settle
from topiclab.cli import topiclab


def enter(page, label, text):
    field = page.get_by_label(label, exact=True)
    field.fill(text)
    field.blur()
    settle(page)


def check_posts(page, keys):
    open_page(page, "Check posts")
    expect(page.locator(".post[data-row]")).to_be_visible()
    for key in keys:
        page.keyboard.press(key)
    expect(page.locator(".count")).to_contain_text(f"{len(keys)} of")
    expect(page.locator(".deck")).to_have_attribute("data-unsaved", "0")


def download_study(page, folder):
    open_page(page, "Export")
    open_tab(page, "Report")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the whole study").click()
    zipfile.ZipFile(download.value.path()).extractall(folder)


def tables_in(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*.csv")}


def test_the_exported_study_gives_the_tables_of_the_app(page, start_app, planted_posts, tmp_path):
    posts = planted_posts(400, topics=4)
    posts["rating"] = (posts.pop("planted").astype(int) + posts.index % 2 + 1).astype(str)
    stop_word = posts["text"].str.split().explode().mode()[0]
    posts.to_csv(tmp_path / "posts.csv", index=False)

    page.goto(f"{start_app()}/data")
    page.locator("input[type=file]").first.set_input_files(tmp_path / "posts.csv")
    expect(page.get_by_role("link", name="Next: fit a model")).to_be_visible()
    page.get_by_text("Your stop words, dictionary and synonyms").click()
    enter(page, "Your stop words", stop_word)
    open_page(page, "Model")
    page.get_by_role("button", name="Fit", exact=True).click()
    expect(page.get_by_role("tab", name="All topics")).to_be_visible()
    enter(page, "Name of topic 1", 'The "first" 话题')
    enter(page, "Theme of topic 1", "Alone")
    merge(page, 2, 3)
    check_posts(page, "18" * 20)
    open_page(page, "Differences")
    page.get_by_text("What goes with an outcome").click()
    settle(page)
    page.get_by_text("In the report").click()
    settle(page)
    download_study(page, app := tmp_path / "app")

    arguments = ["study", str(app / "study.toml"), "--out", str(again := tmp_path / "again")]
    result = CliRunner(env={"TOPICLAB_HOME": str(tmp_path / "empty")}).invoke(topiclab, arguments)
    assert result.exit_code == 0, result.output
    assert tables_in(again) == tables_in(app)
    assert (again / "study.toml").read_bytes() == (app / "study.toml").read_bytes()

    labelled = pd.read_csv(again / "posts.csv")
    assert {'The "first" 话题'} == set(labelled["topic_name"][labelled["theme"] == "Alone"])
    assert 3 not in set(labelled["topic"]) and stop_word not in set(pd.read_csv(again / "words.csv")["word"])
    tables = [pd.read_csv(path) for path in (again / "tables").iterdir()]
    assert any("checked" in table and table["checked"].max() == 40 for table in tables)
    assert 'outcome = "rating"' in (again / "study.toml").read_text("utf-8")
