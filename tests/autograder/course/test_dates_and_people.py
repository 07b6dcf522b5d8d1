from datetime import datetime, timedelta

import pytest
from support import lms
from support.portal import days, words
from support.school import ANN, BO, DRAFT, MEI, PEOPLE

from biograde.autograder.course import adjust, export, settle
from biograde.autograder.errors import InputError

DUE = datetime(2026, 2, 3, 23, 59)
PENALTY = f"due = {DUE.isoformat()}\nlate_percent_per_day = 10"
TIMES = {ANN: DUE + timedelta(days=2, hours=2), BO: DUE - timedelta(hours=1)}


def both(school):
    return {id: school.notebook(id) for id in (ANN, BO)}


def export_into_worksheet(school, times, **options):
    sheet, out = school.scratch / "worksheet.csv", school.scratch / "out.csv"
    lms.write_worksheet(sheet, PEOPLE, times, points=44, **options)
    report = export.export_into(school.assignment, "ta", sheet, out, partial=True)
    return [row.split(",") for row in out.read_text().splitlines()[1:]], report


def test_moodles_zip_gives_the_lateness(school):
    school.set(PENALTY)
    school.collect(school.download("moodle", both(school), times=TIMES))
    assert [school.total(ANN), school.total(BO)] == [28, 40]
    assert export_into_worksheet(school, TIMES)[1].entry is None


@pytest.mark.parametrize("blind", [False, True])
def test_an_unzipped_moodle_download_is_held_until_its_times_are_known(school, blind):
    school.set(PENALTY)
    files = {id: {"ps3.ipynb": notebook} for id, notebook in both(school).items()}
    school.collect(lms.write_download(school.scratch / "unzipped", "moodle", PEOPLE, files))
    assert [school.total(ANN), school.total(BO)] == ["held", "held"]
    rows, _ = export_into_worksheet(school, TIMES, blind=blind)
    # The late time may be that of an upload which came after the download.
    assert "40.00" in rows[1] and school.total() == "held"
    school.collect(school.download("moodle", {ANN: school.notebook(ANN, **DRAFT)}, times=TIMES))
    assert school.total() == 22.4


def test_a_worksheet_that_is_behind_or_ahead_of_the_download_is_noticed(school):
    school.collect(school.download("moodle", both(school), times=TIMES))
    for stale in ({}, TIMES | {ANN: TIMES[ANN] - timedelta(minutes=97)}):
        with pytest.raises(InputError, match="older than the work"):
            export_into_worksheet(school, stale)
    later = TIMES | {BO: DUE + timedelta(days=5)}
    rows, report = export_into_worksheet(school, later)
    assert "40.00" not in rows[1] and [BO] in report.people.values() and school.total(BO) == "held"
    school.collect(school.download("moodle", {BO: school.notebook(BO, **DRAFT)}, times=later))
    assert school.total(BO) == 32


def test_canvas_late_is_held_and_a_short_extension_does_not_lift_it(school):
    school.set(PENALTY)
    school.collect(
        school.download("canvas", both(school) | {MEI: school.notebook(MEI)}, late={ANN, BO})
    )
    assert [school.total(id) for id in (ANN, BO, MEI)] == ["held", "held", 40]
    adjust.extend(school.assignment, "ta", ANN, DUE + timedelta(minutes=6))
    assert school.total() == "held"
    assert "changed 2 totals" in school.run("settle", "ps3", "--days-late", 3)
    assert [school.total(ANN), school.total(BO)] == [28, 28]
    adjust.extend(school.assignment, "ta", BO, DUE + timedelta(days=2))
    settle.settle_lateness(school.assignment, "ta", [ANN], 0)
    assert [school.total(ANN), school.total(BO)] == [40, 36]


@pytest.mark.parametrize("settings", ["", f'{PENALTY}\nlate_policy = "lms"'])
def test_lateness_can_be_left_to_the_lms(school, settings):
    school.set(settings)
    school.collect(school.download("canvas", {ANN: school.notebook(ANN)}, late={ANN}))
    school.collect(school.download("blackboard", {BO: school.notebook(BO)}, times={BO: TIMES[ANN]}))
    assert [school.total(ANN), school.total(BO)] == [40, 40]


@pytest.mark.parametrize(
    ("stamp", "total"),
    [("2026-02-07 12:00:00.0 EDT", 24), ("2026-02-07T12:00:00+00:00", 24), ("teatime", "held")],
)
def test_a_time_is_used_or_the_grade_is_held(school, stamp, total):
    school.set(PENALTY)
    files = {"ps3.ipynb": school.notebook(ANN), "timestamp.txt": stamp.encode()}
    entries = {f"submitted/{ANN}/ps3/{name}": content for name, content in files.items()}
    school.collect(lms.write_entries(school.scratch / "nbgrader.zip", entries))
    assert school.total() == total


def test_an_extension_never_makes_anyone_worse_off(school):
    school.set(f"due = {days(-9)}\nlate_percent_per_day = 10")
    with pytest.raises(InputError, match="is no extension"):
        adjust.extend(school.assignment, "ta", ANN, datetime.fromisoformat(days(-30)))
    adjust.extend(school.assignment, "ta", ANN, datetime.fromisoformat(days(-5)))
    for settings in (f"due = {days(1)}", f"closes = {days(1)}", ""):
        school.set(f"{settings}\nlate_percent_per_day = 10")
        ann = school.hand_in(ANN, assay_rationale=f"Under {settings}")
        assert school.total() == 40 and 'type="file"' in ann.get("/a/ps3/").text


def test_a_late_student_is_told_the_cost_before_and_after(school):
    ann = school.hand_in(ANN)
    school.set(f"due = {days(-1.5)}\ncloses = {days(1)}\nlate_percent_per_day = 10")
    before = words(ann.get("/a/ps3/"))
    assert "2 days late, and loses 20%" in before and "replaces your earlier attempt" in before
    receipt = ann.upload(school.notebook(ANN, "wpgma"))
    school.grade()
    for page in (receipt, ann.get(receipt.request.path)):
        assert "2 days late, and loses 20%" in words(page) and "It replaces" in words(page)
    school.set(f"due = {DUE.isoformat()}\ncloses = 2026-02-10")
    assert "Was due 2026-02-03 23:59" in words(ann.get("/"))


def test_a_roster_says_what_it_changes_and_merges_nobody(school):
    def release(*rows, options=(), **expect):
        roster = school.file("new.csv", "\n".join(["id,name,email", *rows]).encode())
        return school.run("release", "ps3", "--roster", roster, *options, **expect)

    ann = PEOPLE[0]
    release(f"{ANN},{ann.name},{ann.email}")
    assert ann.name in release(f"x1,Zed Other,{ann.email}", fails=True)
    assert "--rename" in release(f"{ANN},Zed Other,zed@example.edu", fails=True)
    said = release(f"{ANN},Adaeze Ng,{ann.email}", "x1,Zed Other,zed@example.edu")
    assert f"{ann.name} is now Adaeze Ng" in said and "New to the course: x1" in said
    assert f"still in the course (biograde drop ID): {', '.join(sorted([BO, MEI]))}" in said


def test_a_dropped_student_is_in_no_table_or_page_and_comes_back_whole(school):
    ann = school.hand_in(ANN)
    school.run("regrade", "ps3")
    results = school.course.root / "results" / "ps3"
    before = (results / "grades.csv").read_text()
    school.run("drop", ANN)
    assert ANN not in (results / "grades.csv").read_text() and not list(results.glob(f"{ANN}/*"))
    assert ann.get("/a/ps3/").status_code == 403
    assert "was dropped" in school.run("mark", "ps3", ANN, "upgma", 1, fails=True)
    assert "still dropped" in school.run(
        "release", "ps3", "--roster", school.scratch / "roster.csv"
    )
    ada = school.visitor("Ada")
    assert "Bring back" in ada.get("/staff/a/ps3/students").text
    ada.post(f"/staff/a/ps3/students/{ANN}/drop", clear="")
    school.run("status")
    assert (results / "grades.csv").read_text() == before and ann.get("/a/ps3/").status_code == 200


def test_an_edit_of_the_due_date_says_which_totals_it_changed_once(school):
    school.set(PENALTY)
    school.run("grade", "ps3", school.download("blackboard", both(school), times=TIMES))
    school.set(PENALTY.replace("02-03", "02-01"))
    said = school.run("regrade", "ps3", "--dry-run")
    assert f"{ANN}: 28 to 20" in said and f"{BO}: 40 to 32" in said
    assert "edited" not in school.run("status") and "total 40 to 32" in school.run("log", "ps3", BO)


def test_another_assignments_worksheet_is_refused_and_uncollected_work_is_named(school):
    school.collect(school.download("moodle", {ANN: school.notebook(ANN)}, times=TIMES))
    with pytest.raises(InputError, match="another assignment's worksheet"):
        export_into_worksheet(school, TIMES, assignment=1)
    assert "in no collected download, by 1" in export_into_worksheet(school, TIMES)[1].notes[0]
