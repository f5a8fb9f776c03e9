"""Moving about in the app."""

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


def settle(page):
    page.wait_for_timeout(300)
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    expect(page.get_by_test_id("stException")).to_have_count(0)
