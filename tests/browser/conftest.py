"""The app in a real Chromium."""

import os
import shutil
import socket
import subprocess
import sys
import time
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from topiclab.bundled import APP_FOLDER

PATIENCE = 1000 * int(os.environ.get("TOPICLAB_TEST_SECONDS", 120))
expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="module")
def browser():
    names = os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"
    program = next(filter(None, map(shutil.which, names)), None)
    with sync_playwright() as playwright:
        nowhere_else = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu", nowhere_else])


@pytest.fixture
def page(browser):
    """A tab that fails the test if it asks any other host for anything."""
    context = browser.new_context(viewport={"width": 1440, "height": 1000}, reduced_motion="reduce")
    context.set_default_timeout(PATIENCE)
    asked = []
    context.on("request", lambda request: asked.append(urlsplit(request.url)))  # routing would turn the cache off
    yield context.new_page()
    context.close()
    assert not [url for url in asked if url.hostname not in ("127.0.0.1", "localhost", None) or url.port == 9]


def _app_starter():
    """Starts `topiclab app` on the test's workspace, and returns its address."""
    servers = []

    def start(*options, port=0, **environment):
        """Given the port of the last one, it takes that one's place."""
        if port:
            servers[-1].terminate()
            servers[-1].wait()
        with socket.create_server(("127.0.0.1", port)) as probe:
            port = probe.getsockname()[1]
        command = [sys.executable, "-m", "topiclab", "app", "--port", str(port), *options]
        environment |= {"STREAMLIT_SERVER_HEADLESS": "true", "PYTHONPATH": str(APP_FOLDER)}
        servers.append(subprocess.Popen(command, env=os.environ | environment))
        while servers[-1].poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    return f"http://127.0.0.1:{port}"
            time.sleep(0.1)
        pytest.fail("The app did not start.")

    yield start
    for server in servers:
        server.terminate()
        server.wait()


start_app = pytest.fixture(_app_starter, name="start_app")
start_app_once = pytest.fixture(_app_starter, name="start_app_once", scope="module")
