"""What is entered is used by the very next click, and tabs do not undo each other's work."""

import re

import pytest
from playwright.sync_api import expect

import topiclab
from tests.browser.driving import open_page, open_row, settle
from topiclab.store.workspace import Workspace
from topiclab.workflow.demo import demo_dataset
from topiclab.workflow.edits import open_run


@pytest.fixture(scope="module")
def run():
    return topiclab.fit(demo_dataset("english").table.iloc[::5], "lda", topics=6, sweeps=10)


def field(page, label):
    return page.get_by_role("textbox", name=label, exact=True)


def csv_file(name, table):
    return {"name": name, "mimeType": "text/csv", "buffer": table.to_csv(index=False).encode()}


def test_a_fit_uses_what_was_typed_a_moment_before(page, start_app):
    posts, workspace = demo_dataset("english").table, Workspace.open()
    page.goto(start_app() + "/data")
    page.locator("input[type=file]").first.set_input_files(csv_file("a.csv", posts[:300]))
    page.get_by_text("Your stop words, dictionary and synonyms").click()
    field(page, "Your dictionary").fill("port ellery")
    page.locator("input[type=file]").first.set_input_files(csv_file("b.csv", posts[300:500]))
    expect(page.get_by_text("500 posts, from")).to_be_visible()
    settle(page)
    field(page, "Your stop words").fill("tram")
    page.get_by_role("link", name="Next: fit a model").click()

    field(page, "Number of topics").fill("5000")
    page.get_by_role("button", name="Fit", exact=True).click()
    expect(page.get_by_text("must be between 1 and 1,000, not 5000")).to_be_visible()
    field(page, "Number of topics").fill("3")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Fit", exact=True)).to_be_enabled()
    field(page, "Number of topics").fill("4")
    page.get_by_role("button", name="Fit", exact=True).click()
    expect(page.get_by_role("tab", name="All topics")).to_be_visible()
    (info,) = workspace.runs().values()
    assert (info.topics, info.preparation["stop_words"], info.preparation["dictionary"]) == (
        4,
        ["tram"],
        ["port ellery"],
    )
    assert len(workspace.datasets()) == 1

    page.go_back()
    expect(page.get_by_role("heading", name="Saved runs")).to_be_visible()
    page.go_back()
    expect(page.get_by_role("heading", name="Prepare the text")).to_be_visible()


def test_two_tabs_keep_their_own_run_and_each_others_names(run, page, start_app):
    workspace = Workspace.open()
    workspace.add_run(topiclab.fit(run.dataset, "lda", topics=2, sweeps=5))
    item, address, other = workspace.add_run(run), start_app(), page.context.new_page()
    for tab in (page, other):
        tab.goto(f"{address}/topics")
        expect(field(tab, "Name of topic 6")).to_be_visible()

    names = ["one", "two", "三", "four", "five"]
    field(page, "Name of topic 1").click()
    for name in names:
        page.keyboard.type(name)
        page.keyboard.press("Enter")
    expect(page.get_by_text("Edits so far: 5")).to_be_visible()
    field(other, "Name of topic 6").fill("six")
    other.keyboard.press("Enter")
    expect(field(other, "Name of topic 2")).to_have_value("two")
    assert open_run(workspace.folder("runs", item)).names == [*names, "six"]

    other.get_by_role("combobox", name="Run").click()
    other.get_by_role("option", name="2 topics").click()
    expect(field(other, "Name of topic 6")).to_have_count(0)
    open_page(page, "Over time")
    for tab, topics in ((page, 6), (other, 2)):
        tab.reload()
        expect(tab.get_by_role("combobox", name="Run")).to_have_value(re.compile(f"{topics} topics"))


def test_an_opened_row_stays_in_view_and_a_double_click_splits_it_once(run, page, start_app):
    workspace = Workspace.open()
    folder = workspace.folder("runs", workspace.add_run(run))
    page.goto(start_app() + "/topics")
    for number in (1, 3):
        open_row(page, number)
        expect(field(page, f"Name of topic {number}")).to_be_in_viewport()
    field(page, "Name of topic 3").fill("three")
    page.get_by_role("button", name="Split", exact=True).dblclick()
    expect(field(page, "Name of topic 7")).to_be_attached()
    settle(page)
    assert [edit.action for edit in open_run(folder).edits] == ["rename", "split"]


def test_at_a_new_level_the_lower_rows_come_as_names_are_typed_towards_them(run, page, start_app):
    workspace = Workspace.open()
    folder = workspace.folder("runs", workspace.add_run(run))
    page.set_viewport_size({"width": 1366, "height": 700})
    page.goto(start_app() + "/topics")
    page.get_by_test_id("stSlider").locator("input").press("End")
    expect(page.get_by_role("button", name="Show the other topics")).to_be_attached()
    settle(page)
    fields = page.get_by_role("textbox", name="Name of topic")
    expect(fields).to_have_count(12)
    fields.nth(11).fill("half")
    expect(fields).to_have_count(len(open_run(folder).numbers))
    page.keyboard.type(" typed\nnext\n")
    expect(page.get_by_text("Edits so far: 3")).to_be_attached()
    assert open_run(folder).names[11:13] == ["half typed", "next"]


def test_a_download_follows_what_was_typed_a_moment_before(run, page, start_app):
    Workspace.open().add_run(run)
    page.goto(start_app() + "/export")
    page.get_by_role("tab", name="Report").click()
    for title in ("First title", "Second title", "Third title"):
        field(page, "Title").fill(title)
        with page.expect_download() as download:
            page.get_by_role("button", name="Download the report").click()
        assert f"<title>{title}</title>" in download.value.path().read_text(encoding="utf-8")


def test_neither_the_back_button_nor_a_restart_loses_a_name(run, page, start_app):
    workspace, address = Workspace.open(), start_app()
    folder = workspace.folder("runs", workspace.add_run(run))
    page.goto(address)
    open_page(page, "Topics")
    for mark in "abc":
        field(page, "Name of topic 1").select_text()
        page.keyboard.type("\n".join(f"{mark}{number}" for number in range(4)))
        page.go_back()
        expect(page.get_by_role("heading", name="Try a demo")).to_be_visible()
        settle(page)
        open_page(page, "Topics")
        for number in range(4):
            expect(field(page, f"Name of topic {number + 1}")).to_have_value(f"{mark}{number}")

    tab, old = page.url, field(page, "Name of topic 5").element_handle()
    start_app(port=int(address.rpartition(":")[2]))
    page.wait_for_function("old => !old.isConnected", arg=old)
    field(page, "Name of topic 5").fill("after")
    open_page(page, "Over time")
    assert open_run(folder).names[4] == "after" and page.url.endswith(tab.partition("?")[2])
