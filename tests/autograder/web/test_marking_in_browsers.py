"""Ben marks in a real browser, while things change around him."""

import json
from threading import Thread

import pytest
from support.browser import DESKTOP, PHONE
from support.classroom import cell
from support.pictures import attach, png
from support.portal import WRITTEN
from support.windows import chromium_window, firefox_window
from werkzeug.serving import make_server

from biograde.autograder.course.mark import mark_question
from biograde.autograder.course.scores import Scores

pytestmark = pytest.mark.real_tools
LONG = "The first argument. ![](lost.png)\n\n" + "So $d_{AB} \\le \\frac{a+b}{2}$ holds.\n\n" * 60
NOTHING_SCROLLED_AWAY = """(selector) => {
  const box = document.querySelector(selector);
  return box.scrollHeight <= box.clientHeight + 1;
}"""
TO_THE_MIDDLE = "() => document.querySelectorAll('.typeset p')[30].scrollIntoView()"


class Server:
    """The pages without their graders, so that an upload waits until the test grades it."""

    def __init__(self, app):
        self.app, self.port = app, 0
        self.start()

    def start(self):
        self._server = make_server("127.0.0.1", self.port, self.app, threaded=True)
        self.port = self._server.server_port
        self.url = f"http://127.0.0.1:{self.port}"
        self._thread = Thread(target=self._server.serve_forever, args=[0.05])
        self._thread.start()

    def stop(self):
        self._server.shutdown()
        self._thread.join()


@pytest.fixture(
    scope="module", params=[chromium_window, firefox_window], ids=["chromium", "firefox"]
)
def window(request, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("browser")) as opened:
        yield opened


@pytest.fixture
def server(portal):
    yield (started := Server(portal.app))
    started.stop()


@pytest.fixture
def ben(window, portal, server):
    """He has the long answer of s001 open, and s002 is next."""
    notebook = json.loads(portal.notebook("s001", **{WRITTEN: LONG}))
    attach(cell(notebook, f"{WRITTEN}-answer"), png("teal", (1600, 1200)))
    portal.visitor("s001").upload(json.dumps(notebook).encode())
    portal.hand_in("s002", **{WRITTEN: "The second argument."})
    window.resize(DESKTOP)
    window.go(portal.link("Ben", server.url))
    window.shows("Problem set 3")
    window.run("() => localStorage.clear()")
    queued = portal.visitor("Ada").get(f"/staff/a/ps3/marking/of/s001/answer?part={WRITTEN}")
    window.go(server.url + queued.request.path)
    window.shows("The first argument.")
    return window


def ada_gives(portal, points):
    mark_question(portal.assignment, "Ada", "s001", WRITTEN, points, "Hers", replace=True)


def type_a_mark(ben):
    ben.type("1c")
    ben.type("Really thin")


def standing(portal):
    scored = portal.score("s001").questions[WRITTEN]
    return scored.points, scored.comment


@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["laptop", "phone"])
def test_a_conflict_is_in_view_and_no_enter_overrides_it(ben, portal, size):
    ben.resize(size)
    ben.run(TO_THE_MIDDLE)
    assert ben.in_view("label.item") and ben.in_view(".actions")
    type_a_mark(ben)
    ada_gives(portal, 2)
    for key in ("Control+Enter", "Enter", "Enter"):
        ben.press(key)
        ben.shows("Ada has changed this mark meanwhile")
    parts = ".notices", ".notices .failed:not([hidden])", ".fields > .item:nth-child(4)", ".actions"
    assert "lost.png" in ben.run("() => document.querySelector('.notices').innerText")
    assert ben.run(NOTHING_SCROLLED_AWAY, ".notices")
    assert [part for part in parts if not ben.in_view(part)] == []
    assert ben.run("() => document.documentElement.scrollWidth <= innerWidth")
    assert ben.value("comment") == "Really thin" and standing(portal) == (2, "Hers")
    ben.press("Shift+R")
    ben.shows("The second argument.")
    assert standing(portal) == (0.5, "Really thin")


def test_the_back_button_hides_no_conflict_and_loses_no_comment(ben, portal):
    type_a_mark(ben)
    ben.click("a[data-key=j], a[data-key=k]")
    ben.shows("You left unsaved work on")
    ada_gives(portal, 2)
    ben.back()
    ben.shows("Ada has changed this mark meanwhile")
    ben.press("Enter")
    ben.shows("Not saved")
    assert ben.value("comment") == "Really thin" and standing(portal) == (2, "Hers")
    ben.click("[data-discard]")
    ben.shows("Ada gave 2 of 2")
    ben.reload()
    ben.shows("Ada gave 2 of 2")
    assert ben.value("comment") == "Hers"


def test_going_back_after_saving_shows_the_colleagues_newer_mark(ben, portal):
    type_a_mark(ben)
    ben.press("Control+Enter")
    ben.shows("The second argument.")
    assert "unsaved" not in ben.text()
    ada_gives(portal, 2)
    ben.back()
    ben.shows("Ada gave 2 of 2")
    ben.type("0")
    ben.press("Enter")
    ben.shows("This would replace a colleague's mark")
    assert standing(portal) == (2, "Hers")


def test_a_comment_outlasts_a_network_cut_a_reload_and_a_sign_out(ben, portal, server):
    type_a_mark(ben)
    server.stop()
    ben.press("Control+Enter")
    ben.shows("The server cannot be reached")
    assert ben.in_view("#unsent")
    server.start()
    ben.reload()
    ben.shows("Here is what you had typed")
    address, link = ben.run("() => location.href"), portal.link("Ben", server.url)
    ben.press("Enter")
    ben.shows("You are signed out")
    ben.go(link)
    ben.shows("Problem set 3")
    ben.go(address)
    ben.shows("Here is what you had typed")
    ben.press("Enter")
    ben.shows("The second argument.")
    assert standing(portal) == (0.5, "Really thin")


def test_a_mark_is_saved_while_the_students_new_upload_waits(ben, portal):
    type_a_mark(ben)
    portal.visitor("s001").upload(portal.notebook("s001", **{WRITTEN: "A third argument."}))
    ben.press("Control+Enter")
    ben.shows("The second argument.")
    portal.grade()
    ben.back()
    ben.shows("Ben gave 0.5 of 2 to an earlier answer")
    assert all(text in ben.text() for text in ("A third argument.", "Really thin", "The first"))
    assert ben.value("comment") == "" and standing(portal) == (None, "")


def test_typed_edits_of_the_rubric_outlast_a_reload_and_a_conflict(ben, portal):
    ben.click(".panel summary")
    ben.click("[name=text-new]")
    ben.type("Rambles")
    ben.click("[name=worth-new]")
    ben.type("-0.5")
    ben.reload()
    ben.shows("Here is what you had typed")
    type_a_mark(ben)
    ada_gives(portal, 2)
    ben.press("Control+Enter")
    ben.shows("Ada has changed this mark meanwhile")
    assert ben.value("text-new") == "Rambles"
    ben.click(".actions .primary")
    ben.shows("The second argument.")
    item = Scores(portal.assignment).history.rubric_of(WRITTEN)[-1]
    assert (item.text, item.share, standing(portal)) == ("Rambles", -0.25, (0.5, "Really thin"))
