"""A whole course with a simulated class, from release to feedback."""

from collections.abc import Iterator
from contextlib import nullcontext
from datetime import date, timedelta
from pathlib import Path

from biograde.autograder.course import simulated
from biograde.autograder.course.assignment import Assignment
from biograde.autograder.course.assignment_file import assignment_paths
from biograde.autograder.course.bundle import write_bundle
from biograde.autograder.course.collect import collect
from biograde.autograder.course.folder import Course
from biograde.autograder.course.grade import Progress, grade_class
from biograde.autograder.course.handouts import write_handouts
from biograde.autograder.course.publish import publish
from biograde.autograder.course.release import release
from biograde.autograder.course.start import init_course
from biograde.autograder.course.terms import note_edits
from biograde.autograder.reports.summary import Summary
from biograde.autograder.sandbox.protocol import Runner
from biograde.autograder.tables import write_csv

STUDENTS = 30
OPEN, CLOSED = "ps3", "motifs"
"""A visitor can hand in the first. The solutions of the second are out."""
_ROSTER = simulated.simulated_roster(STUDENTS)
VISITOR = _ROSTER[0].id


def start(root: Path) -> Course:
    course = init_course(root)
    rows = ([student.id, student.name, student.email] for student in _ROSTER)
    write_csv(root / "roster.csv", [["id", "name", "email"], *rows])
    return course


def visitors_work(course: Course) -> Path:
    return course.root / f"{OPEN}.ipynb"


def run_assignments(
    course: Course, runner: Runner, progress: Progress
) -> Iterator[tuple[Assignment, Summary]]:
    for name in (OPEN, CLOSED):
        file = assignment_paths(course.problems)[name]
        file.write_text(_settings(name) + file.read_text("utf-8"), "utf-8")
        assignment = release(course, name, _ROSTER, "demo").assignment
        note_edits(assignment, "demo")
        write_handouts(assignment)
        write_bundle(assignment)
        inbox = course.root / "submissions" / name
        simulated.hand_in_class(assignment, inbox)
        if name == OPEN:
            (inbox / VISITOR / f"{name}.ipynb").rename(visitors_work(course))
        else:
            publish(assignment, "demo")
        collect(assignment, "demo", inbox)
        yield assignment, grade_class(assignment, nullcontext(runner), "demo", progress=progress)[1]


def _settings(name: str) -> str:
    if name == OPEN:
        return f'due = {date.today() + timedelta(30)}\nfeedback = "full"\npractice = true\n'
    return f"due = {date.today() - timedelta(7)}\npractice = true\n"
