"""Both roles' whole paths, in Chromium against the real server."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect
from support import lms
from support.browser import PHONE, chromium, fits, tab
from support.classroom import right_answers
from support.portal import WRITTEN, Portal, days

from biograde.autograder.lms.roster import read_roster
from biograde.autograder.notebook.writing import with_answers

SCRIPT = "</pre></textarea><script>alert(1)</script><img src=x onerror=alert(2)>"
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def follow(page, name):
    page.get_by_role("link", name=name).first.click()


def shows(page, text):
    """Every page that is checked must also fit the screen, and have a label for each field."""
    expect(page.get_by_text(text).filter(visible=True).first).to_be_visible()
    page.wait_for_load_state()
    assert fits(page)
    assert not page.locator("main script, main img[src]").count()
    assert page.evaluate(
        "[...document.querySelectorAll('input:not([type=hidden]), select, textarea')]"
        ".every(field => field.labels.length || field.ariaLabel)"
    )


def downloaded(page, name):
    with page.expect_download() as started:
        follow(page, name)
    return Path(started.value.path())


def choose(page, name, content):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.locator("[type=file]").first.set_input_files(file)


def test_a_students_path_on_a_phone(browser, portal):
    portal.set(f"due = {days(1)}\npractice = true")
    with portal.served("--jobs", "1") as (_, url), tab(browser, PHONE) as page:
        requested = []
        page.on("request", lambda r: requested.append(r.url + r.headers.get("referer", "")))
        link = portal.link("s001", url)
        page.goto(link)
        shows(page, "Your assignments")
        follow(page, "Problem set 3")
        follow(page, "Problem sheet")
        shows(page, "The tightest triangle")
        follow(page, "Overview")
        handout = json.loads(downloaded(page, "Download ps3.ipynb").read_bytes())

        choose(page, "<img src=x onerror=alert(3)>.pdf", b"%PDF-1.7")
        press(page, "Hand in")
        shows(page, "cost no attempt")
        follow(page, "Back to the assignment")
        shows(page, "10 of 10 attempts left")
        answers = right_answers(mistakes=["not_halved"])
        answers |= {WRITTEN: SCRIPT, "is_metric": f"raise ValueError({SCRIPT!r})"}
        choose(page, "ps3.ipynb", json.dumps(with_answers(handout, answers)).encode())
        press(page, "Hand in")
        shows(page, f"ValueError: {SCRIPT}")
        assert "a known mistake" not in page.content()

        portal.set(f"due = {days(-1)}\npractice = true")
        portal.visitor("Ada").post("/staff/a/ps3/publish")
        page.reload()
        shows(page, "a known mistake")
        shows(page, "Worked solution")

        follow(page, "Overview")
        follow(page, "Distances and trees")
        shows(page, "Nobody is graded on this data")
        page.locator("#answer-triangle_slack").fill("12345")
        page.keyboard.press("Enter")
        shows(page, "✗ wrong")
        expect(page.locator("#answer-triangle_slack")).to_be_focused()
        press(page, "Show the worked solutions")
        expect(page.locator("#triangle_slack details")).to_contain_text("Answer")
        press(page, "Sign out")
        shows(page, "You are signed out")
        assert all(each.startswith(url) and link[-48:] not in each for each in requested)


def test_the_path_of_staff(browser, tmp_path):
    people = lms.simulated_class(3)
    gradebook = lms.write_gradebook(tmp_path / "grades.csv", "canvas", people, points=44)
    portal = Portal(tmp_path / "course", f"due = {days(-1)}", read_roster(gradebook))
    first, second, third = (person.number for person in people)
    written = {WRITTEN: f"`{SCRIPT}`", "assay_rationale": ""}
    files = {
        first: {"ps3.ipynb": portal.notebook(first, **written)},
        second: {"ps3.ipynb": portal.notebook(first, **written)},
    }
    entries = lms.download_entries("canvas", people, files)
    entries["stranger_1_2_ps3.ipynb"] = portal.notebook(third, **written).replace(b"v-", b"w-")

    with portal.served("--jobs", "1") as (_, url), tab(browser) as page:
        page.goto(portal.link("Ada", url))
        follow(page, "Problem set 3")
        follow(page, "Collect")
        choose(page, "submissions.zip", lms.zipped(entries))
        press(page, "Upload and grade")
        shows(page, "All 2 graded")

        follow(page, "Flags")
        shows(page, "Unmatched file")
        page.get_by_label("Student", exact=True).first.fill(third)
        press(page, "Assign")
        press(page, f"Mark on the data of {portal.assignment.students[first].name}")
        shows(page, "now marked on the data of")
        follow(page, "Collect")
        shows(page, "All 3 graded")

        follow(page, "Students")
        follow(page, people[0].name)
        page.get_by_label("Due, in UTC").fill(days(1)[:16])
        press(page, "Extend")
        shows(page, "extension until")
        page.locator("aside .attempt a").click()
        shows(page, SCRIPT)

        follow(page, "Marking")
        follow(page, "Mark the next answer")
        for done, keys in enumerate([["1", "2", "Enter"], ["0", "Enter"], ["3", "c"]]):
            shows(page, f"{done} of 3 marked")
            shows(page, SCRIPT)
            for key in keys:
                page.keyboard.press(key)
        page.keyboard.type("1 <b>good</b> point")
        page.keyboard.press("Control+Enter")
        shows(page, "no answer is left to mark")
        scores = [portal.score(id).questions[WRITTEN] for id in (first, second, third)]
        marks = sorted((score.points, score.comment) for score in scores)
        assert marks == [(0, ""), (0.5, "1 <b>good</b> point"), (1, "")]

        page.set_viewport_size(PHONE)
        follow(page, "Students")
        follow(page, people[2].name)
        page.get_by_label("Total").fill("30")
        page.get_by_label("Reason").fill("Oral exam")
        press(page, "Set the total")
        shows(page, "Staff set this total")
        follow(page, "Report")
        shows(page, "What to teach next")
        follow(page, "Publish and export")
        press(page, "Publish the solutions")
        shows(page, "Published the solutions")
        choose(page, "grades.csv", gradebook.read_bytes())
        press(page, "Fill in the grades")
        filled = lms.read_scores(downloaded(page, "Download ps3-grades.csv"), people)
    assert filled == {first: 40 + scores[0].points, second: 40 + scores[1].points, third: 30}
    portal.course.close()
