"""Headless Chromium, for tests that use pages as a person does."""

import os
import shutil
import socket
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

PHONE = {"width": 390, "height": 844}
DESKTOP = {"width": 1280, "height": 800}


def program(*names):
    """The first that is installed. Without one the test is skipped, or fails in CI."""
    folders = os.pathsep.join([os.environ["PATH"], "/usr/sbin"])
    for name in names:
        if path := shutil.which(name, path=folders):
            return path
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not installed")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def chromium():
    path = program("chromium", "chromium-browser")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path)
        try:
            yield browser
        finally:
            browser.close()


@contextmanager
def tab(browser, viewport=DESKTOP, **options):
    """A page with its own cookies. A script error, an alert or a CSP breach fails the test."""
    complaints = []

    def on_console(message):
        if "Content Security Policy" in message.text:
            complaints.append(message.text)

    def on_dialog(dialog):
        if dialog.type == "alert":
            complaints.append(f"alert: {dialog.message}")
        dialog.accept()

    with browser.new_context(viewport=viewport, **options) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: complaints.append(str(error)))
        page.on("console", on_console)
        page.on("dialog", on_dialog)
        yield page
    assert not complaints


def fits(page):
    """Whether the page needs no sideways scrolling."""
    return page.evaluate("document.documentElement.scrollWidth <= window.innerWidth")
