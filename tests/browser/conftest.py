import os

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from tests.browser.chromium import PHONE, Server, launch_chromium
from tests.helpers.factories import HOUSE_KEY

TIMEOUT_MS = 15_000
expect.set_options(timeout=TIMEOUT_MS)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        try:
            chromium = launch_chromium(playwright)
        except Error:
            if os.environ.get("CI"):
                raise
            pytest.skip("No browser. Install Chromium, or run: uv run playwright install chromium")
        yield chromium
        chromium.close()


@pytest.fixture
def server(app):
    server = Server(app)
    yield server
    server.stop()


@pytest.fixture
def new_phone(browser, server):
    """Return a function that opens a path in a new context. A script or CSP error fails it."""
    contexts, errors = [], []

    def record_violation(message):
        if "Content Security Policy" in message.text:
            errors.append(message.text)

    def open_page(path, **options):
        deerrors = {"base_url": server.url, "viewport": PHONE, "has_touch": True}
        context = browser.new_context(**deerrors | options)
        context.set_default_timeout(TIMEOUT_MS)
        context.on("weberror", lambda event: errors.append(event.error))
        context.on("console", record_violation)
        contexts.append(context)
        page = context.new_page()
        page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture
def phone(new_phone):
    """The home page, with the house key."""
    return new_phone(f"/?key={HOUSE_KEY}")
