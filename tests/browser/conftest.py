"""The app as a user meets it: a real server, and Chromium."""

import os
import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright
from steps import serving

expect.set_options(timeout=60_000)


@pytest.fixture(scope="session")
def browser():
    names = [os.environ.get("SUMLENS_CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    if not (path := next(filter(None, map(shutil.which, names)), None)):
        stop = pytest.fail if os.environ.get("SUMLENS_REQUIRE_BROWSER") else pytest.skip
        stop("Browser tests need Chromium: put it on PATH, or name it in SUMLENS_CHROMIUM.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="session")
def url(browser, tmp_path_factory):
    with serving(tmp_path_factory.mktemp("elsewhere")) as url:
        yield url


@pytest.fixture
def page(browser):
    """Fails any test in which the page asks another host for something, or shows an exception."""
    context = browser.new_context(
        viewport={"width": 1440, "height": 1000}, has_touch=True, permissions=["clipboard-read", "clipboard-write"]
    )
    context.set_default_timeout(60_000)  # as long as expect waits, since a busy machine is slow to draw a page
    page, hosts = context.new_page(), set()
    page.on("request", lambda request: hosts.add(urlsplit(request.url).hostname))
    yield page
    assert page.get_by_test_id("stException").count() == 0
    assert hosts <= {"localhost", None}
    context.close()
