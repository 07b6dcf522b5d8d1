from pathlib import Path

import pytest
from support import browser
from support.classroom import Classroom


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    return Classroom(tmp_path_factory.mktemp("pages") / "c", ["0042", "Zoë"])


@pytest.fixture(scope="module")
def chromium():
    with browser.chromium() as running:
        yield running


def test_a_student_picks_up_their_own_notebook_by_id(room, chromium):
    room.run("handouts", "ps3", "--page", "page.html")
    source = (room.root / "page.html").read_text()
    assert not any(private in source for private in ('"0042"', "Zo\\u00eb", "Zoë", "example.edu"))
    with browser.tab(chromium, browser.PHONE) as page:
        page.goto((room.root / "page.html").as_uri())
        for typed, id in ((" zoË ", "Zoë"), ("0042@example.edu", "0042")):
            page.fill("#who", typed)
            with page.expect_download() as download:
                page.keyboard.press("Enter")
            handout = room.root / "handouts/ps3" / id / "ps3.ipynb"
            assert Path(download.value.path()).read_bytes() == handout.read_bytes()
        page.fill("#who", "42")
        page.keyboard.press("Enter")
        page.get_by_text("not on the class list").wait_for()


def test_every_page_fits_a_phone_and_needs_no_network(room, chromium):
    room.hand_in("0042", room.solved("0042", "wpgma", assay_rationale="<img src=x>" + "w" * 300))
    room.grade()
    room.run("publish", "ps3")
    room.run("keys", "ps3", "0042")
    pages = sorted(room.root.glob("[rs]*/ps3/**/*.html"))
    assert len(pages) == 5  # Zoë handed in nothing, and has a page of solutions.
    with browser.tab(chromium, browser.PHONE) as page:
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        for path in pages:
            page.goto(path.as_uri())
            assert browser.fits(page), path
            if path.name == "feedback.html":
                assert page.locator("section > figure > svg").count() == 3
                assert page.locator("math").count() > 10
        assert requests == [path.as_uri() for path in pages]
