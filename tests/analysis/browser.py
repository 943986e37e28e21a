"""A real Chromium, the one on PATH, for the tests of the pages."""

import os
import shutil

import pytest


def find_chromium():
    names = ("chromium", "chromium-browser", "google-chrome")
    browser = next(filter(None, map(shutil.which, names)), None)
    if browser is None and not os.environ.get("CI"):
        pytest.skip("There is no chromium on PATH")
    assert browser, "CI needs chromium on PATH"
    return browser


@pytest.fixture(scope="module")
def chromium():
    program = find_chromium()
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=program, args=["--disable-gpu", "--disable-quic"]
        )
        yield browser
        browser.close()


@pytest.fixture
def page(chromium):
    """A test fails if a script does, or if the page asks for anything from elsewhere."""
    context = chromium.new_context(permissions=["clipboard-read", "clipboard-write"])
    tab, faults = context.new_page(), []
    tab.on("pageerror", lambda error: faults.append(error.message))
    tab.on("request", lambda request: faults.append(request.url))
    yield tab
    context.close()
    local = ("file:", "data:", "blob:", "http://127.0.0.1:")
    assert [fault for fault in faults if not fault.startswith(local)] == []


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def downloaded(page, selector, folder):
    with page.expect_download() as waiting:
        page.click(selector)
    path = folder / waiting.value.suggested_filename
    waiting.value.save_as(path)
    return path
