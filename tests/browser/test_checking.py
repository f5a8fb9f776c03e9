"""Every answer belongs to the post that was shown, and is on disk."""

from urllib.parse import urlsplit

import pandas as pd
import pytest
from playwright.sync_api import expect

import topiclab
from tests.browser.driving import open_page, open_tab, settle
from topiclab.store.workspace import Workspace
from topiclab.workflow import coding
from topiclab.workflow.coding import CANNOT_TELL, EMOTION_SCHEME

MARKUP = '<img src="http://127.0.0.1:9/x.png"> **bold**'
KEYS = {**{str(place + 1): place for place in range(8)}, "0": CANNOT_TELL}


@pytest.fixture
def posts():
    texts = [f"post {row} about the tram {MARKUP}" for row in range(200)]
    dataset = topiclab.read(pd.DataFrame({"text": texts}), text_column="text")
    Workspace.open().remember(dataset=Workspace.open().add_dataset(dataset))
    return dataset


def shown_row(page):
    """As the reader sees it."""
    text = page.locator(".post[data-row]").text_content()
    assert text.endswith(MARKUP)
    return int(text.split()[1])


def press(page, keys):
    given = {}
    for key in keys:
        given[shown_row(page)] = KEYS[key]
        page.keyboard.press(key)
    return given


def on_disk(page, posts, scheme=EMOTION_SCHEME):
    expect(page.locator(".deck")).to_have_attribute("data-unsaved", "0")
    answers = coding.checks_of(Workspace.open(), posts, scheme).on_page
    return dict(zip(answers.rows, answers.categories, strict=True))


def test_fifty_posts_are_checked_by_keyboard_and_survive_a_restart(page, start_app, posts):
    page.goto(f"{(address := start_app())}/check")
    given = press(page, "1234567801" * 5)
    assert len(given) == 50 and on_disk(page, posts) == given

    # An answer that the old server never heard of is kept until the new one is there.
    page.route("**/answers/*", lambda route: route.abort())
    given |= press(page, "7")
    expect(page.locator(".trouble")).to_contain_text("Keep this tab open")
    start_app(port=urlsplit(address).port)
    page.unroute("**/answers/*")
    assert on_disk(page, posts) == given

    page.reload()
    expect(page.locator(".count")).to_have_text("51 of 200 checked")
    assert shown_row(page) not in given
    page.keyboard.press("Backspace")
    assert shown_row(page) == given.popitem()[0] and on_disk(page, posts) == given
    open_page(page, "Emotions")
    expect(page.get_by_text("By 45 random checks.")).to_be_visible()


def test_no_slip_of_the_hand_gives_an_answer(page, start_app, posts):
    scheme = coding.add_scheme(Workspace.open(), posts, MARKUP, ["for", MARKUP])
    page.goto(f"{start_app()}/check?categories={scheme.id}")
    given = {shown_row(page): 0}
    for _ in range(5):  # a held key repeats
        page.keyboard.down("1")
    page.keyboard.up("1")
    given[shown_row(page)] = 1
    page.locator(".choices button", has_text=MARKUP).dblclick()
    page.keyboard.press("Alt+1")
    open_tab(page, "Change the categories")
    page.get_by_label("Another category").press_sequentially("1200")
    page.keyboard.press("Backspace")
    page.get_by_role("button", name="Add", exact=True).click()
    expect(page.locator(".choices button").nth(2)).to_have_text("3120")
    settle(page)
    page.locator(".post").click()
    given |= press(page, "3")
    assert on_disk(page, posts, scheme) == given

    other = page.context.new_page()
    other.goto(page.url)
    given |= press(other, "111")
    assert on_disk(other, posts, scheme) == given
    page.evaluate("dispatchEvent(new Event('focus'))")  # without a screen, every tab always has it
    expect(page.locator(".post")).to_have_attribute("data-row", str(shown_row(other)))
    given |= press(page, "2")
    assert on_disk(page, posts, scheme) == given
    other.keyboard.press("Backspace")  # takes back this tab's last answer, not the other's
    del given[shown_row(other)]
    assert on_disk(other, posts, scheme) == given

    given |= press(other, "121")
    other.close()
    page.reload()
    expect(page.locator(".count")).to_contain_text(f"{len(given)} of")
    assert on_disk(page, posts, scheme) == given
