"""Moving about in the app."""

import re

from playwright.sync_api import expect


def open_page(page, name):
    page.get_by_test_id("stSidebarNav").get_by_role("link", name=name, exact=True).click()
    expect(page.get_by_role("heading", name=name, exact=True)).to_be_visible()
    settle(page)


def open_tab(page, name):
    page.get_by_role("tab", name=name, exact=True).click()
    settle(page)


def open_row(page, number):
    page.locator(f".st-key-row-{number}").get_by_role("button", name="Open", exact=True).click()
    expect(page.get_by_role("heading", name="Random posts")).to_be_visible()
    settle(page)


def merge(page, first, second):
    open_row(page, first)
    others = page.get_by_test_id("stMultiSelect").locator("input")
    others.scroll_into_view_if_needed()
    settle(page)  # a menu closes if the page is still scrolling
    others.click()
    page.get_by_role("option", name=re.compile(rf"^{second}\. ")).click()
    settle(page)
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Merge", exact=True).click()
    expect(page.get_by_text(f"topics {min(first, second)}, {max(first, second)} merged")).to_be_visible()
    settle(page)


def settle(page):
    page.wait_for_timeout(300)
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    expect(page.get_by_test_id("stException")).to_have_count(0)
