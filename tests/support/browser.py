"""Debian's Chromium, driven by Playwright and kept off the network."""

from contextlib import contextmanager

import pytest
from support.programs import program

FLAGS = [
    *("--no-proxy-server", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
    "--host-resolver-rules=MAP review.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    path = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=FLAGS)


# Playwright runs an event loop in this thread, which would trip other modules' tests if it outlived its own.
@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def tab(browser):
    """A page with its `requests`. A script error, a breach of the page's policy or a dialog fails the test."""
    # The proxy of tests/support/sites.py signs its own certificate.
    with browser.new_context(viewport={"width": 1280, "height": 800}, ignore_https_errors=True) as context:
        page, trouble = context.new_page(), []
        page.requests = []
        page.on("request", lambda request: page.requests.append(request.url))
        page.on("pageerror", lambda error: trouble.append(str(error)))
        page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
        page.on("console", lambda line: "Content Security Policy" in line.text and trouble.append(line.text))
        yield page
        assert not trouble
