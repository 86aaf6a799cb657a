import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from db.database import Database
from tests.support.web import DESKTOP, running

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    path = os.environ.get("CHROMIUM") or next(
        filter(None, map(shutil.which, ("chromium", "google-chrome"))), None
    )
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("No Chromium on PATH, and CHROMIUM is not set")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=quiet)


@pytest.fixture
def new_page(browser):
    """Opens pages that share no cookies. None may ask another host for anything."""
    contexts, requested = [], []

    def open_page(viewport=DESKTOP, locale="en-US"):
        contexts.append(browser.new_context(viewport=viewport, locale=locale))
        contexts[-1].on("request", lambda request: requested.append(request.url))
        return contexts[-1].new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert not [
        url for url in requested if not url.startswith(("http://127.0.0.1:", "http://localhost:", "blob:"))
    ]


@pytest.fixture
def demo(browser, home):
    with running("demo", "--no-browser", log=home / "log") as url:
        yield url


@pytest.fixture
def demo_database(demo, home):
    database = Database.at(home / "demo.db")
    yield database
    database.close()
