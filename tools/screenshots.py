"""Takes the manual's pictures of the synthetic demos. Needs the `dev` extra, Chromium and a font with emoji."""

from __future__ import annotations

import io
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import Image
from playwright.sync_api import Locator, Page, sync_playwright

DOCS = Path(__file__).parent.parent / "docs"
WIDTH, MARGIN = 1366, 12


@contextmanager
def fresh_app() -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as home:
        environment = os.environ | {"TOPICLAB_HOME": home, "STREAMLIT_SERVER_HEADLESS": "true"}
        server = subprocess.Popen([sys.executable, "-m", "topiclab", "app", "--port", str(port)], env=environment)
        try:
            while server.poll() is None:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()
            server.wait()


def settle(page: Page) -> None:
    page.mouse.move(0, 0)
    page.wait_for_timeout(500)
    page.locator("[data-test-script-state=notRunning]").wait_for()
    page.wait_for_timeout(1500)  # charts are drawn after the script has ended


def open_page(page: Page, name: str) -> None:
    page.get_by_test_id("stSidebarNav").get_by_role("link", name=name, exact=True).click()
    page.get_by_role("heading", name=name, exact=True).wait_for()
    settle(page)


def save(page: Page, name: str, top: Locator | None, bottom: Locator) -> None:
    """The page from `top` to `bottom` or, without a `top`, with its sidebar."""
    bottom.wait_for()
    settle(page)
    last = bottom.bounding_box()
    left, upper, right = 0, 0, WIDTH
    if top:
        heading = page.get_by_role("heading", level=1).bounding_box()
        left, upper = heading["x"] - MARGIN, top.bounding_box()["y"] - MARGIN
        right = heading["x"] + heading["width"] + MARGIN
    picture = Image.open(io.BytesIO(page.screenshot())).crop((left, upper, right, last["y"] + last["height"] + MARGIN))
    picture.save(DOCS / name, optimize=True)


def english(page: Page) -> None:
    chart = page.get_by_test_id("stPlotlyChart").first
    page.get_by_role("button", name="English demo").click()
    save(page, "screenshot.png", None, page.locator(".st-key-row-8"))
    row = page.locator(".st-key-row-1")
    row.get_by_role("button", name="Open", exact=True).click()
    save(page, "pictures/topic.png", row, page.get_by_role("button", name="Split", exact=True))
    page.get_by_test_id("stSidebarNav").get_by_role("link", name="Home").click()
    findings = page.get_by_role("heading", name="What your posts show")
    save(page, "pictures/home.png", findings, page.locator(".st-key-findings"))
    open_page(page, "Data")
    words = page.get_by_role("button", name="All words")
    save(page, "pictures/data.png", page.get_by_text("Posts with words", exact=True), words)
    open_page(page, "Differences")
    save(page, "pictures/differences.png", page.get_by_text("Find out", exact=True), chart)
    open_page(page, "Emotions")
    save(page, "pictures/emotions.png", page.get_by_text("Unchecked", exact=True), chart)
    open_page(page, "Over time")
    page.get_by_text("Week", exact=True).click()
    save(page, "pictures/over-time.png", page.get_by_text("Labels", exact=True), chart)
    open_page(page, "Check posts")
    save(page, "pictures/check.png", page.locator(".deck"), page.locator(".deck"))


def chinese(page: Page) -> None:
    page.get_by_role("button", name="中文示例").click()
    save(page, "pictures/topics-zh.png", None, page.locator(".st-key-row-8"))


def main() -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        for locale, take in {"en-US": english, "zh-CN": chinese}.items():
            with fresh_app() as address:
                page = browser.new_page(viewport={"width": WIDTH, "height": 1800}, locale=locale)
                page.set_default_timeout(60_000)
                page.goto(address)
                take(page)
                page.close()


if __name__ == "__main__":
    main()
