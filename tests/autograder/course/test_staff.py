import csv
import json
import zipfile
from datetime import datetime

import pytest
from support.classroom import AUTOMATIC_POINTS, Classroom

WRITTEN = ("additivity_argument", "assay_rationale")


@pytest.fixture
def room(tmp_path):
    room = Classroom(tmp_path / "c", ["007", "b"])
    room.hand_in("007", room.solved("007", assay_rationale="=1+1 <b>"))
    room.hand_in("b", room.solved("b", "wpgma"))
    room.grade()
    return room


def test_marks_survive_a_regrade_that_lists_what_changed(room):
    assert "out of 2" in room.run("mark", "ps3", "007", WRITTEN[0], 3, fails=True)
    room.run(
        "mark", "ps3", "007", WRITTEN[0], 1.5, "--comment", "Nice <i>", env={"BIOGRADE_USER": "ta"}
    )
    assert "Nice &lt;i&gt;" in room.result("007", "feedback.html")
    assert "ta  007  additivity_argument: unmarked to 1.5" in room.run("log", "ps3")
    assert float(room.grades()["b"]["upgma_heights"]) < 2

    room.edit("is_metric = 0.5", "is_metric = 1\nprecision.upgma_heights.tolerance = 99")
    assert "biograde regrade" in room.run(
        "export", "ps3", "--otter", "-o", "x.csv", "--partial", fails=True
    )
    output = room.run("regrade", "ps3")
    assert (
        "ran 0" in output
        and "007: is_metric 0.5 to 1; total 41.5 to 42\n" in output
        and "upgma_heights" in output
    )
    assert room.total("007") == AUTOMATIC_POINTS + 2
    assert float(room.grades()["b"]["upgma_heights"]) == 2


def test_a_mark_does_not_carry_over_to_another_answer(room):
    for part in WRITTEN:
        room.run("mark", "ps3", "b", part, 2)
    room.hand_in("b", room.solved("b", assay_rationale="Something else."))
    assert "Answer changed after marking: b" in room.grade()
    assert (room.grades()["b"][WRITTEN[0]], room.grades()["b"][WRITTEN[1]]) == ("2", "")
    assert sorted(row["fate"] for row in room.table("files.csv")) == [
        "graded",
        "graded",
        "superseded",
    ]


def test_marking_by_spreadsheet(room):
    room.run("mark", "ps3", "--sheet", "sheet.csv")
    sheet = room.root / "sheet.csv"
    header, *rows = csv.reader(sheet.read_text(encoding="utf-8-sig").splitlines(True))
    assert "'=1+1 <b>" in [row[2] for row in rows]

    def save(*points):
        with sheet.open("w", newline="") as file:
            filled = [
                [r[0].lstrip("0"), *r[1:4], p, "ok", r[6]]
                for r, p in zip(rows, points, strict=True)
            ]
            csv.writer(file, delimiter=";").writerows(
                [["Marks"], [], [h.title() for h in header], *filled]
            )

    save("1,5", "2", "1", "lots")
    assert "row 7" in room.run("mark", "ps3", "--from", sheet, fails=True)
    assert "unmarked" not in room.run("log", "ps3")
    assert "not fully marked" in room.run("export", "ps3", "--otter", "-o", "final.csv", fails=True)
    save("1,5", "2", "1", "0")
    assert "Changed 4" in room.run("mark", "ps3", "--from", sheet)
    assert (room.total("007"), room.grades()["007"]["status"]) == (AUTOMATIC_POINTS + 2.5, "graded")
    room.run("export", "ps3", "--otter", "-o", "final.csv")
    final = list(csv.DictReader((room.root / "final.csv").read_text("utf-8-sig").splitlines()))
    assert [(r["file"], r["total_points_earned"]) for r in final[:2]] == [
        ("points-per-question", "44"),
        ("007", "42.5"),
    ]


def test_an_override_needs_a_reason(room):
    assert "reason" in room.run("override", "ps3", "b", 30, fails=True)
    assert "Did you mean '007'" in room.run(
        "override", "ps3", "07", 30, "--reason", "x", fails=True
    )
    room.run("override", "ps3", "b", 30, "--reason", "Appeal upheld")
    assert room.total("b") == json.loads(room.result("b", "results.json"))["score"] == 30
    assert "Appeal upheld" in room.result("b", "feedback.html")


def test_no_expected_value_is_shown_until_the_solutions_are_published(room):
    room.run("keys", "ps3", "b")
    key = (room.root / "staff/ps3/keys/b.html").read_text()
    tree = next(line for line in key.splitlines() if line.startswith('<pre class="wrap">(')).strip()
    assert (
        tree
        not in room.result("b", "feedback.html")
        + (room.root / "staff/ps3/sheets/b.html").read_text()
    )
    room.run("publish", "ps3")
    assert tree in room.result("b", "feedback.html")
    room.run("publish", "ps3", "--undo")
    assert tree not in room.result("b", "feedback.html")


def test_staff_assign_a_file_and_reassign_a_variant(tmp_path):
    room = Classroom(tmp_path / "c", ["a", "b"])
    typed = room.solved("a", abo_frequencies="abo_frequencies = dict(zip('ABO', [0.3, 0.3, 0.4]))")
    nameless = json.dumps(typed).replace(typed["metadata"]["variant"], "")
    room.hand_in("", nameless.encode(), "mystery.ipynb")
    assert "Unmatched file #1" in room.grade()
    room.run("assign", "ps3", "mystery.ipynb", "a")
    assert "Ran 0" in room.grade()
    assert room.grades()["a"]["upgma"] == "4"

    room.run("keys", "ps3", "a")
    by_hand = (
        (room.root / "staff/ps3/keys/a.html")
        .read_text()
        .split('<pre class="wrap">(')[1]
        .split("<")[0]
    )
    room.hand_in("b", room.solved("a", upgma_tree=f"upgma_tree = '({by_hand}'"))
    assert "Another student's notebook: b" in room.grade()
    assert "upgma_tree" in room.verdicts("b")
    assert "Another student's" not in room.run("reassign", "ps3", "b", "a")
    assert room.total("b") == AUTOMATIC_POINTS


def test_lateness_is_by_the_courses_clocks_and_derived_afresh(tmp_path):
    # Clocks go back on 31 October, so the day after the deadline has 25 hours.
    times = {"punctual": "2027-10-30 23:59", "day": "2027-10-31 23:30", "days": "2027-11-01 00:30"}
    room = Classroom(tmp_path / "c", list(times), "due = 2027-10-30\nlate_percent_per_day = 10")
    (room.root / "course.toml").write_text('timezone = "Europe/Berlin"')
    for id, time in times.items():
        folder = room.hand_in(f"{id}/ps3", room.solved(id)).parent
        (folder / "timestamp.txt").write_text(
            f"{datetime.fromisoformat(time)}.000000 Europe/Berlin"
        )
    room.grade()
    assert [room.total(id) for id in times] == [40, 36, 32]
    room.run("extend", "ps3", "days", "2027-10-31")
    assert room.total("days") == 36
    assert "less 4 for being 1 day late" in room.result("days", "staff.html")
    assert "1 day late, and loses 10%" in room.result("days", "feedback.html")


def test_grading_an_old_download_again_does_not_bring_it_back(room):
    fixed = room.root / "fixed.ipynb"
    fixed.write_text(json.dumps(room.solved("b")))
    assert " to held" in room.run("grade", "ps3", fixed, "--student", "b")
    room.run("choose", "ps3", "b", 3)
    room.grade()
    assert room.total("b") == AUTOMATIC_POINTS

    room.hand_in("007", room.solved("007", "no_coefficient"))
    assert "007: 40 to 38" in room.grade()
    room.hand_in("007", room.solved("007", assay_rationale="=1+1 <b>"))
    assert "007: 38 to 40" in room.grade()
    assert room.total("007") == AUTOMATIC_POINTS


def test_a_mark_on_a_function_lapses_when_the_function_changes(room):
    room.hand_in("b", room.solved("b", abo_em="def abo_em(n):\n    return [0.3, 0.1, 0.6]"))
    room.grade()
    room.run("mark", "ps3", "b", "abo_em", 1)
    room.hand_in("b", room.solved("b"))
    assert "Answer changed after marking: b" in room.grade()
    assert room.grades()["b"]["abo_em"] == "4"


def test_no_command_overwrites_the_course_or_wipes_its_results(room):
    for target in ("gradebook.sqlite", "assignments/ps3.toml"):
        assert "part of the course" in room.run(
            "export", "ps3", "--otter", "-o", target, fails=True
        )
    room.edit("title =", "limits.cell_seconds = 5\ntitle =")
    assert "biograde regrade" in room.run("extend", "ps3", "b", "2027-03-01", fails=True)
    assert "out of date" in room.run("status")
    assert room.misconceptions("b") == {"wpgma"}


def test_published_solutions_are_not_sent_to_a_student_with_time_left(room):
    room.run("extend", "ps3", "b", "2999-01-01")
    room.run("publish", "ps3")
    said = room.run(
        "export", "ps3", "--feedback", "--lms", "gradescope", "-o", "f.zip", "--partial"
    )
    assert "can still hand in: b." in said
    with zipfile.ZipFile(room.root / "f.zip") as archive:
        solved = [b"Worked solution" in archive.read(f"{id}/ps3-feedback.html") for id in room.ids]
    assert solved == [True, False]
