"""A student works in a real JupyterLab, and what it saves is handed in and marked."""

import json
import os
import secrets
import subprocess
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect
from support.browser import chromium, tab
from support.classroom import BIN, place, right_answers
from support.pictures import encoded, png
from support.portal import WRITTEN, days, until

pytestmark = pytest.mark.real_tools
PASTE = """(editor, picture) => {
  const clipboardData = new DataTransfer();
  const bytes = Uint8Array.from(atob(picture), (each) => each.charCodeAt(0));
  clipboardData.items.add(new File([bytes], "image.png", { type: "image/png" }));
  editor.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
}"""
SETTINGS = {
    # Otherwise only the cells on screen are in the page.
    "notebook-extension/tracker": {"windowingMode": "none"},
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
}


@contextmanager
def jupyterlab(folder, home):
    """On loopback, with nothing of this machine's own settings. Gives the notebook's address."""
    for name, values in SETTINGS.items():
        path = home / "lab/user-settings/@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values))
    places = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    token = secrets.token_hex()
    env = os.environ | dict.fromkeys(places, str(home)) | {"JUPYTER_TOKEN": token}
    command = [BIN / "jupyter-lab", "--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0"]
    command += ["--LabApp.extension_manager=readonly", "--LabApp.news_url=None"]
    with subprocess.Popen(command, cwd=folder, env=env, stderr=subprocess.DEVNULL) as server:
        try:
            about = until(lambda: "".join(f.read_text() for f in home.glob("jpserver-*.json")))
            yield f"{json.loads(about)['url']}lab/tree/ps3.ipynb?token={token}"
        finally:
            server.terminate()


class Lab:
    def __init__(self, page, handout):
        self.page, self.handout = page, handout
        page.get_by_text("| Idle").wait_for(timeout=90_000)

    def cell(self, id):
        return self.page.locator(".jp-Notebook .jp-Cell").nth(place(self.handout, id))

    def type(self, id, source):
        if (rendered := self.cell(id).locator(".jp-MarkdownOutput")).count():
            rendered.dblclick()
        self.cell(id).locator(".cm-content").click()
        self.page.keyboard.press("Control+a")
        self.page.keyboard.insert_text(source)

    def menu(self, menu, item):
        self.page.get_by_role("menuitem", name=menu, exact=True).click()
        self.page.locator(".lm-Menu").get_by_text(item, exact=True).click()


def test_from_the_handout_to_a_mark(portal, tmp_path):
    portal.set(f"due = {days(1)}")
    student, folder = portal.roster[0].id, tmp_path / "work"
    notebook, answers = folder / "ps3.ipynb", right_answers()
    expect.set_options(timeout=90_000)
    with portal.served() as (_, site), chromium() as browser, tab(browser) as pages:
        pages.goto(portal.link(student, site))
        pages.get_by_role("link", name="Problem set 3").click()
        with pages.expect_download() as download:
            pages.get_by_role("link", name="Download ps3.ipynb").click()
        download.value.save_as(notebook)

        with jupyterlab(folder, tmp_path / "home") as address, browser.new_context() as context:
            (page := context.new_page()).goto(address)
            lab = Lab(page, json.loads(notebook.read_bytes()))
            lab.menu("Run", "Run All Cells")
            expect(lab.cell("is_metric-check")).to_contain_text("is_metric has no value yet")
            for part in portal.assignment.questions.values():
                if not part.by_hand:
                    lab.type(f"{part.id}-answer", answers[part.id])
            lab.type(f"{WRITTEN}-answer", r"No tree fits, as $\frac{a}{b} \ne c$: ")
            editor = lab.cell(f"{WRITTEN}-answer").locator(".cm-content")
            editor.evaluate(PASTE, encoded(png("red", (61, 43))))
            expect(editor).to_contain_text("attachment:")
            for early in folder.glob("*.zip"):
                early.unlink()
            lab.menu("Run", "Run All Cells")
            expect(lab.cell("is_metric-check")).to_contain_text("does not confirm its value")
            expect(lab.cell("abo_em-check")).to_contain_text("The example works")
            expect(lab.cell("export")).to_contain_text("submission has been exported")
            (exported,) = until(lambda: list(folder.glob("*.zip")))

        pages.set_input_files("input[type=file]", exported)
        pages.get_by_role("button", name="Hand in").click()
        expect(pages.get_by_text("Your answers")).to_be_visible()
        assert portal.score(student).total == 40 and not portal.score(student).work.errors

        with tab(browser) as marker:
            marker.goto(portal.link("Ada", site))
            marker.wait_for_url("**/staff/")
            marker.goto(f"{site}/staff/a/ps3/marking/{WRITTEN}/")
            assert marker.locator(".typeset mfrac").count() == 1
            assert marker.locator(".typeset img").evaluate("(each) => each.naturalWidth") == 61
            marker.keyboard.press("1")
            marker.keyboard.press("Enter")
            until(lambda: portal.score(student).total == 40.5)
