"""From an address to accepted names and entries, with a server that fails on the way."""

from playwright.sync_api import expect

import topiclab
from tests.browser.driving import open_row, open_tab, settle
from tests.language_model import KEY, StandIn, failing, helpful
from topiclab.store.edits import load_glossary
from topiclab.store.workspace import Workspace


def test_what_is_shown_is_sent_and_proposals_become_edits(page, start_app, planted_posts, stand_in, capfd):
    def enter(label, text):
        (field := page.get_by_label(label, exact=True)).fill(text)
        field.press("Enter")
        settle(page)

    def press(name):
        page.get_by_role("button", name=name, exact=True).first.click()
        settle(page)

    workspace = Workspace.open()
    workspace.add_run(topiclab.fit(planted_posts(200, topics=3), "lda", topics=3, sweeps=20))
    page.goto(start_app() + "/topics")
    open_tab(page, "Language model")
    page.get_by_text("Use a language model of my own").click()
    enter("Server's address", f"{stand_in.address}?key={KEY}")
    expect(page.get_by_text("with no name, password or key in it")).to_be_visible()
    assert KEY not in (workspace.root / "state.json").read_text("utf-8")
    enter("Server's address", stand_in.address)
    enter("Model's name", "tiny")
    enter("Key, if the server wants one", KEY)
    shown = page.get_by_text("These words mark a group").inner_text()
    assert not stand_in.requests

    stand_in.script += helpful, failing(500, {"error": f"**Broken** by {KEY}"})
    press("Send")
    expect(page.get_by_text("It said: “**Broken** by …”")).to_be_visible()
    expect(page.get_by_text("<b>name</b> *1*")).to_be_visible()
    press("Send")
    expect(page.get_by_role("heading", name="Proposals: 3")).to_be_visible()
    assert all(text in shown for text in stand_in.texts)
    assert {request.headers["authorization"] for request in stand_in.requests} == {f"Bearer {KEY}"}
    press("Discard")
    press("Accept all")
    open_tab(page, "All topics")
    press("Undo")
    for number, name in enumerate(["", "<b>name</b> *3*", ""], 1):
        expect(page.get_by_label(f"Name of topic {number}")).to_have_value(name)
    open_row(page, 2)
    expect(page.get_by_text("<b>description</b> *3*")).to_be_visible()

    open_tab(page, "Language model")
    page.get_by_role("radio", name="Glossary entries").click()
    expect(page.get_by_text("Nothing is left to ask")).to_be_visible()
    page.get_by_role("combobox", name="Language of the proposals").click()
    page.get_by_role("option", name="Chinese").click()
    expect(page.get_by_text("Translate each")).to_be_visible()
    with StandIn() as other:
        page.get_by_label("Server's address", exact=True).fill(other.address)
        press("Send")  # It was pressed under the old address.
        expect(page.get_by_text(str(other.server_port))).to_be_visible()
        expect(page.get_by_test_id("stProgress")).to_have_count(0)
        assert not other.requests
        press("Send")
        expect(page.get_by_text("Proposals came for")).to_be_visible()
    assert {request.headers["authorization"] for request in other.requests} == {None}
    press("Accept")
    assert list(load_glossary(workspace.root).proposed_by.values()) == ["tiny-1"]
    saved = [file.read_bytes() for file in workspace.root.rglob("*") if file.is_file()]
    assert KEY not in "".join(capfd.readouterr()) and not any(KEY.encode() in content for content in saved)
