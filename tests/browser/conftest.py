"""A real Chromium on the live test server. Without one these tests skip, except in CI, where they fail."""

import os
import shutil
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright

from tests.conftest import PASSWORD

WCAG = {"runOnly": {"type": "tag", "values": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]}}


@pytest.fixture
def browser(live_server, monkeypatch):
    if os.environ.get("SKIP_BROWSER_TESTS") and not os.environ.get("CI"):
        pytest.skip("They take minutes. Run them with: bin/test tests/browser")
    program = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH, and CHROMIUM is not set.")
    # Playwright runs an event loop in this thread, which Django would otherwise take for async code of ours.
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=program)
        yield chromium
        chromium.close()


@pytest.fixture
def open_page(browser, live_server):
    """Makes a page with cookies of its own, signed in if a user is given. Any script or CSP error fails the test."""
    errors = []

    def make(user=None, **options):
        page = browser.new_context(base_url=live_server.url, **options).new_page()
        page.set_default_timeout(20_000)
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", lambda note: "Content Security Policy" in note.text and errors.append(note.text))
        if user:
            page.goto("/admin/")
            sign_in(page, user)
        return page

    yield make
    assert errors == []


def sign_in(page, user):
    page.get_by_label("Username").fill(user.username)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    page.wait_for_url("**/admin/")


def look(page, name):
    """Check that the screen fits a phone and has no accessibility fault. SCREENSHOTS names a folder to keep it in."""
    page.wait_for_load_state()
    size = page.viewport_size
    for width in (320, size["width"]):
        page.set_viewport_size({**size, "width": width})
        assert page.evaluate("document.documentElement.scrollWidth") <= width, f"{name} is wider than {width} px"
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=Path(folder, f"{name}-{width}.png"), full_page=True)
    results = Axe().run(page, options={**WCAG, "iframes": False, "resultTypes": ["violations"]})
    assert results.violations_count == 0, f"{name}: {results.generate_report()}"
