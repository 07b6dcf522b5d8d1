"""Feedback and grades go to their owner, no sooner than they may, in a form that opens."""

import io
import time
import zipfile
from datetime import datetime

import nbformat
import pytest
from support import lms
from support.portal import days, download_link, words
from support.school import ANN, BO, MEI, PEOPLE

from biograde.autograder.course import adjust, assign, results
from biograde.autograder.course.publish import publish
from biograde.autograder.course.send_feedback import export_feedback
from biograde.autograder.errors import InputError

HINT = "a known mistake"


def sent(school, system=None):
    out = school.scratch / "feedback.zip"
    report = export_feedback(school.assignment, out, system, time.time(), partial=True)
    with zipfile.ZipFile(out) as archive:
        return {name: archive.read(name) for name in archive.namelist()}, report


def page_in_results(school, student, name="feedback.html"):
    results.status(school.assignment)
    return (school.assignment.folder("results") / student / name).read_text()


@pytest.mark.parametrize("system", ["canvas", "moodle"])
def test_no_file_shows_a_verdict_before_the_students_own_close(school, system, monkeypatch):
    school.set(f"due = {days(150)}")
    school.collect(school.download(system, {ANN: school.notebook(ANN, "wpgma")}))
    publish(school.assignment, "ta")
    (early,), report = sent(school)[0].values(), sent(school)[1]
    assert HINT not in early.decode() + page_in_results(school, ANN)
    assert "Worked solution" not in early.decode() and [ANN] in report.people.values()
    assert HINT in page_in_results(school, ANN, "staff.html")

    later = time.time() + 151 * 86_400
    monkeypatch.setattr(time, "time", lambda: later)
    (late,) = sent(school)[0].values()
    for text in (late.decode(), page_in_results(school, ANN)):
        assert HINT in text and "Worked solution" in text
    assert not (school.assignment.folder("results") / ANN / "staff.html").exists()


def test_solutions_for_shared_data_wait_for_both_students(school):
    school.set(f"due = {days(-1)}")
    school.collect(school.download("moodle", {ANN: school.notebook(BO), MEI: school.notebook(MEI)}))
    assign.reassign(school.assignment, "ta", ANN, BO)
    school.grade()
    publish(school.assignment, "ta")
    adjust.extend(school.assignment, "ta", BO, datetime.fromisoformat(days(1)))
    ann = school.visitor(ANN)
    assert "Worked solution" not in ann.get(f"/a/ps3/attempts/{school.received(ANN)[0].id}").text
    assert ["Worked solution" in page_in_results(school, id) for id in (ANN, MEI)] == [False, True]
    assert sum(b"Worked solution" in page for page in sent(school)[0].values()) == 1


def test_a_file_assigned_to_another_student_sends_nothing_to_its_sender(school):
    school.collect(school.download("canvas", {BO: school.notebook(ANN), MEI: school.notebook(MEI)}))
    assign.assign(school.assignment, "ta", f"#{school.received(BO)[0].id}", ANN)
    school.grade()
    files, report = sent(school)
    assert len(files) == 1 and PEOPLE[0].name.encode() not in b"".join(files.values())
    assert report.people["Left out, as the LMS could not place them"] == [ANN]


def test_canvas_feedback_opens_under_the_name_of_the_upload(school):
    hostile = {"assay_rationale": "<script>alert(1)</script>\n```\n![x](http://x.example/a.png)"}
    work = {
        ANN: school.notebook(ANN, "no_coefficient", **hostile),
        BO: {"ps3.zip": lms.zipped({"ps3.ipynb": school.notebook(BO)})},
        MEI: {"ps3.pdf": b"%PDF-1.4"},
    }
    school.collect(school.download("canvas", work))
    files, report = sent(school)
    by_suffix = {name.rpartition(".")[2]: content for name, content in files.items()}
    notebook = nbformat.reads(by_suffix["ipynb"].decode(), 4)
    nbformat.validate(notebook)
    lines = [line for cell in notebook.cells for line in cell.source.splitlines()]
    assert all(line.startswith("    ") for line in lines) and "    38 of 44 points so far." in lines
    assert zipfile.ZipFile(io.BytesIO(by_suffix["zip"])).namelist() == ["feedback.html"]
    assert len(files) == 2 and [MEI] in report.people.values()


def test_in_moodles_team_mode_no_feedback_goes_by_a_students_own_number(school):
    school.run(
        "release",
        "ps3",
        "--roster",
        lms.write_gradebook(school.scratch / "m.csv", "moodle", PEOPLE),
    )
    team = {"Lab Team 3_412_assignsubmission_file/ps3.ipynb": school.notebook(ANN)}
    school.collect(lms.write_entries(school.scratch / "teams.zip", team))
    school.hand_in(BO)
    assert [name.split("_")[1] for name in sent(school)[0]] == ["412"]


def test_an_empty_zip_is_refused(school):
    school.hand_in(ANN)
    with pytest.raises(InputError, match="no feedback to send through Canvas"):
        sent(school, "canvas")
    assert not (school.scratch / "feedback.zip").exists()


def test_the_export_page_names_who_is_left_out_and_keeps_two_tabs_apart(school):
    school.collect(school.download("moodle", {ANN: school.notebook(ANN)}))
    school.collect(school.file("x.ipynb", school.nameless(BO)))
    ada = school.visitor("Ada")
    assert '<option value="moodle" selected>' in ada.get("/staff/a/ps3/export").text
    first = ada.post("/staff/a/ps3/export", kind="grades")
    assert "Without a grade (missing)" in words(first) and "no student: #2 x.ipynb" in words(first)
    adjust.override(school.assignment, "ta", ANN, 7.25, "Oral")
    second = ada.post("/staff/a/ps3/export", kind="grades")
    tables = [ada.get(download_link(page)).text for page in (first, second)]
    assert [",7.25," in table for table in tables] == [False, True]
