"""How long each page and tab takes in Chromium, on a fresh server, and again after a restart.

    python benchmarks/pages.py FILE [--dark] [--screenshots FOLDER]

A time runs from the click until the page's script has finished; on Check posts, from a key until the frame that
shows the next post. Needs the `dev` extra and Chromium.
"""

from __future__ import annotations

import argparse
import itertools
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

from playwright.sync_api import Locator, Page, sync_playwright

WATCH = """() => {
    const app = document.querySelector('[data-testid=stApp]');
    window.clicked = window.finished = null;
    document.addEventListener('pointerdown', () => clicked = performance.now(), {once: true, capture: true});
    window.watcher?.disconnect();
    window.watcher = new MutationObserver(
        () => finished = app.dataset.testScriptState == 'notRunning' ? performance.now() : null);
    watcher.observe(app, {attributeFilter: ['data-test-script-state']});
}"""
CHECKS = 50
READING_HOME = 3000
"""Milliseconds on the first page after a restart."""
WATCH_KEY = """deck => {
    const post = deck.querySelector('.post'), row = post.dataset.row;
    const key = new Promise(done => addEventListener('keydown', done, {once: true}));
    const until = isOver => key.then(({timeStamp}) => new Promise(done => {
        const look = () => isOver() ? done((performance.now() - timeStamp) / 1000) : requestAnimationFrame(look);
        requestAnimationFrame(look);
    }));
    window.waits = [until(() => ![row, undefined].includes(post.dataset.row)), until(() => deck.dataset.unsaved == 0)];
}"""


def click(page: Page, target: Locator, **where: object) -> float:
    page.evaluate(WATCH)
    target.click(**where)
    page.wait_for_timeout(350)
    page.locator("[data-test-script-state=notRunning]").wait_for()
    if page.get_by_test_id("stException").count():
        raise SystemExit(page.get_by_test_id("stException").inner_text())
    return page.evaluate("finished ? (finished - clicked) / 1000 : 0")


def check_posts(page: Page) -> Iterator[tuple[str, float]]:
    """Five keys a second, so that some go down while the server learns from the earlier ones."""
    page.locator(".post[data-row]").wait_for()
    shown, saved = [], []
    for number in range(CHECKS):
        page.locator(".deck").evaluate(WATCH_KEY)
        page.keyboard.press(str(number % 8 + 1))
        page.wait_for_timeout(200)
        until_shown, until_saved = page.evaluate("Promise.all(waits)")
        shown.append(until_shown)
        saved.append(until_saved)
    yield f"Check posts, the longest of {CHECKS} waits for the next post", max(shown)
    yield "Check posts, the longest until an answer is on disk, which nobody waits for", max(saved)
    page.locator("[data-test-script-state=notRunning]").wait_for()
    page.keyboard.press("1")
    page.locator(".deck[data-unsaved='0']").wait_for()
    yield "Check posts, learning again", click(page, page.get_by_role("button", name="Update"))


def fit(page: Page) -> float:
    click(page, page.get_by_test_id("stSidebarNav").get_by_role("link").filter(has_text="Model"))
    start = time.perf_counter()
    page.get_by_role("button", name="Fit", exact=True).click()
    page.get_by_role("tab", name="All topics").wait_for()
    return time.perf_counter() - start


def walk(page: Page, file: Path) -> Iterator[tuple[str, float]]:
    links = page.get_by_test_id("stSidebarNav").get_by_role("link")
    yield "Data, empty", click(page, links.nth(1))
    start = time.perf_counter()
    page.locator("input[type=file]").first.set_input_files(file)
    page.get_by_role("heading", name="Prepare the text").wait_for()
    page.locator("[data-test-script-state=notRunning]").wait_for()
    yield "Upload and prepare", time.perf_counter() - start
    yield "Fit", fit(page)
    (level := page.get_by_test_id("stSlider")).wait_for()
    page.locator("[data-test-script-state=notRunning]").wait_for()
    for place in (0.1, 0.5, 0.95, 0.25):
        box = level.bounding_box()
        position = {"x": box["width"] * place, "y": box["height"] - 20}
        seconds = click(page, level, position=position)
        yield f"Level {level.get_by_test_id('stSliderThumbValue').inner_text()}", seconds
    for link in links.all()[1:]:
        name = link.inner_text().splitlines()[-1]
        yield name, click(page, link)
        if name == "Check posts":
            yield from check_posts(page)
        for title in page.get_by_role("tab", selected=False).all_inner_texts():
            yield f"{name}, {title}", click(page, page.get_by_role("tab", name=title, exact=True))
            if (weeks := page.get_by_text("Week", exact=True).locator("visible=true")).count():
                yield f"{name}, {title}, by week", click(page, weeks.first)


def walk_again(page: Page) -> Iterator[tuple[str, float]]:
    page.wait_for_timeout(READING_HOME)
    links = page.get_by_test_id("stSidebarNav").get_by_role("link")
    for link in links.all()[1:]:
        yield f"After a restart, {link.inner_text().splitlines()[-1]}", click(page, link)
    click(page, links.nth(1))
    start = time.perf_counter()
    click(page, page.get_by_test_id("stButtonGroup").locator("button:visible").first)
    yield "A new stop word", time.perf_counter() - start
    yield "Fit again", fit(page)


@contextmanager
def served(page: Page, home: str) -> Iterator[None]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    environment = os.environ | {"TOPICLAB_HOME": home, "STREAMLIT_SERVER_HEADLESS": "true"}
    start = time.perf_counter()
    server = subprocess.Popen([sys.executable, "-m", "topiclab", "app", "--port", str(port)], env=environment)
    try:
        while server.poll() is None and socket.socket().connect_ex(("127.0.0.1", port)):
            time.sleep(0.03)
        page.goto(f"http://127.0.0.1:{port}")
        page.get_by_role("button", name="Chinese demo").wait_for()
        print(f"{time.perf_counter() - start:6.2f} s  From the command to the first page")
        yield
    finally:
        server.terminate()
        server.wait()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", type=Path)
    parser.add_argument("--dark", action="store_true")
    parser.add_argument("--screenshots", type=Path)
    arguments = parser.parse_args()
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as home:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        scheme = "dark" if arguments.dark else "light"
        page = browser.new_page(viewport={"width": 1366, "height": 1000}, color_scheme=scheme, locale="en-US")
        page.set_default_timeout(120_000)
        places = itertools.count()
        for steps in (walk(page, arguments.file), walk_again(page)):
            with served(page, home):
                for step, seconds in steps:
                    print(f"{seconds:6.2f} s  {step}", flush=True)
                    if arguments.screenshots:
                        page.wait_for_timeout(500)
                        page.screenshot(path=arguments.screenshots / f"{next(places):02} {step}.png")


if __name__ == "__main__":
    main()
