import json
import re
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import pytest
from support.classroom import AUTOMATIC_POINTS
from support.lms import zipped
from support.portal import WRITTEN, days, words

from biograde.autograder.course import adjust, publish, simulated
from biograde.autograder.course.hand_in import MAX_UNREADABLE
from biograde.autograder.course.release import release


def feedback(portal, student):
    return student.get(f"/a/ps3/attempts/{portal.received('s001')[-1].id}")


def test_the_handout_is_their_own_and_an_otter_zip_is_graded(portal):
    student = portal.visitor("s001")
    handout = json.loads(student.get("/a/ps3/handout").data)
    assert handout["metadata"]["variant"] == portal.assignment.codes["s001"]
    work = zipped({"ps3.ipynb": portal.notebook("s001"), "__zip_filename__": b"ps3.zip"})
    receipt = student.upload(work, "ps3.zip")
    assert portal.received()[0].hash[:12] in receipt.text and "data-waiting" in receipt.text
    assert student.get(receipt.request.path + "/file").data == work
    portal.grade()
    assert portal.score("s001").total == AUTOMATIC_POINTS
    assert "data-waiting" not in feedback(portal, student).text


def test_by_default_right_and_wrong_work_look_the_same(portal):
    portal.set(f"due = {days(1)}")
    seen, totals = [], []
    varying = r"\d\d:\d\d|Receipt \w+|Attempt \d of \d| It replaces your attempt 1 \."
    for mistakes in ((), ("not_halved", "no_factor_two", "variances")):
        student = portal.hand_in("s001", *mistakes)
        text = words(feedback(portal, student)) + words(student.get("/"))
        seen.append(re.sub(varying, "", text))
        totals.append(portal.score("s001").total)
        assert "points" not in words(student.get("/a/ps3/"))
    assert seen[0] == seen[1] and totals[0] > totals[1]


def test_what_shows_and_who_may_hand_in_follow_their_own_deadline(portal):
    student = portal.hand_in("s001", "not_halved")
    for settings, extension, published, expected in [
        ("", None, False, "open"),
        ("", None, True, "marks solutions"),
        ("attempts = 1", None, False, ""),
        (f"due = {days(1)}\nattempts = 1", None, True, ""),
        (f"due = {days(1)}", None, True, "open"),
        (f'due = {days(1)}\nfeedback = "full"', None, True, "open marks"),
        (f"due = {days(-1)}", None, False, "marks"),
        (f"due = {days(-1)}", None, True, "marks solutions"),
        (f"due = {days(-1)}\ngrace_minutes = 2000", None, True, "open"),
        (f"due = {days(-1)}\ncloses = {days(1)}", None, True, "open"),
        (f"due = {days(-3)}\ncloses = {days(-2)}", 1, True, "open"),
        (f"due = {days(-3)}\ncloses = {days(1)}", -1, True, "open"),
        (f"due = {days(-3)}", -1, True, "marks solutions"),
    ]:
        portal.set(settings)
        due = extension and datetime.fromisoformat(days(extension))
        adjust.extend(portal.assignment, "Ada", "s001", due)
        publish.publish(portal.assignment, "Ada", published)
        page = feedback(portal, student).text
        found = {
            "open": 'type="file"' in student.get("/a/ps3/").text,
            "marks": "a known mistake" in page,
            "solutions": "Worked solution" in page,
        }
        assert [what for what, shown in found.items() if shown] == expected.split(), settings


@pytest.mark.parametrize(
    "settings", [f"due = {days(-1)}", f"opens = {days(1)}"], ids=["late", "early"]
)
def test_nothing_is_taken_outside_the_dates(portal, settings):
    portal.set(settings)
    student = portal.visitor("s001")
    assert "Receipt" not in student.upload(portal.notebook("s001")).text
    assert not portal.received()
    assert student.get("/a/ps3/handout").status_code == (404 if "opens" in settings else 200)


def test_unreadable_and_repeated_uploads_cost_no_attempt(portal):
    portal.set("attempts = 1")
    student = portal.visitor("s001")
    for number in range(MAX_UNREADABLE + 1):
        said = words(student.upload(b"%PDF-1." + bytes([48 + number]), "work.pdf"))
        assert "is a PDF" in said and "cost no attempt" in said
    assert len(portal.received()) == MAX_UNREADABLE
    assert "Receipt" in student.upload(portal.notebook("s001")).text
    assert "already have this very file" in student.upload(portal.notebook("s001")).text
    assert "used all your attempts" in student.upload(portal.notebook("s001", "squared")).text
    portal.grade()
    assert portal.score("s001").total == AUTOMATIC_POINTS


def test_racing_uploads_cannot_exceed_the_attempts(portal):
    portal.set("attempts = 3")
    link, tabs = portal.link("s001"), [portal.visitor() for _ in range(8)]
    files = [portal.notebook("s001", **{WRITTEN: f"Try {n}"}) for n in range(8)]
    for each in tabs:
        each.post("/in", link=link)
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(lambda tab, file: tab.upload(file).text, tabs, files))
    assert sum("Receipt" in reply for reply in replies) == len(portal.received()) == 3


def test_an_earlier_attempt_keeps_its_own_feedback(portal):
    portal.set('feedback = "full"')
    portal.hand_in("s001", "not_halved")
    student = portal.hand_in("s001")
    first, second = (student.get(f"/a/ps3/attempts/{s.id}").text for s in portal.received())
    assert "a known mistake" in first and "does not count" in first
    assert "a known mistake" not in second and "does not count" not in second


def test_a_classmates_notebook_is_pointed_out_without_their_name(portal):
    said = words(portal.visitor("s001").upload(portal.notebook("s002")))
    assert "not the notebook that was issued to you" in said
    assert "s002" not in said and portal.roster[1].name not in said


def test_a_bad_edit_of_the_settings_stops_no_upload_and_is_shown_to_staff(portal):
    student, work = portal.visitor("s001"), portal.notebook("s001")
    portal.set("atempts = 3")
    assert "Receipt" in student.upload(work).text
    assert "Did you mean" in portal.visitor("Ada").get("/staff/").text


def test_a_newcomer_is_served_without_a_restart(portal):
    ada = portal.visitor("Ada")
    ada.get("/staff/a/ps3/marking/")
    portal.roster = simulated.simulated_roster(4)
    release(portal.course, "ps3", portal.roster, "test")
    portal.hand_in("s004")
    assert "0 of 1 marked" in words(ada.get("/staff/a/ps3/marking/"))
