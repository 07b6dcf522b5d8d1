"""Commands by which staff mark, adjust and publish."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from biograde.autograder.cli import grades
from biograde.autograder.cli.console import FILE, PATH, Moment, count, open_assignment, say, user
from biograde.autograder.errors import InputError

if TYPE_CHECKING:
    from biograde.autograder.course.assignment import Assignment


def _open_current(name: str) -> "Assignment":
    """Marks that predate an edit are brought up to date first, which is said."""
    from biograde.autograder.course.grade import catch_up

    assignment = open_assignment(name)
    if done := catch_up(assignment, user()):
        grades.show_regrade(assignment, *done)
    return assignment


def _refresh(assignment: "Assignment", student: str | None = None) -> None:
    from biograde.autograder.course.results import write_results
    from biograde.autograder.course.scores import score_of

    write_results(assignment)
    if student:
        score = score_of(assignment, student)
        total = "no total" if score.total is None else f"{score.total:g}"
        say(f"{student}: {total} of {assignment.maximum:g}, {score.status}.")


@click.command()
@click.argument("name", metavar="ASSIGNMENT")
@click.argument("student", required=False)
@click.argument("part", required=False)
@click.argument("points", type=float, required=False)
@click.option("--comment", default="", help="For the student.")
@click.option("--clear", is_flag=True, help="Take the staff mark away.")
@click.option("--sheet", type=PATH, help="Write all written answers to this CSV file.")
@click.option("--from", "filled", type=FILE, help="Read that sheet back, filled in.")
def mark(
    name: str,
    student: str | None,
    part: str | None,
    points: float | None,
    comment: str,
    clear: bool,
    sheet: Path | None,
    filled: Path | None,
) -> None:
    """Mark written parts, or change any part's points.

    With a STUDENT and PART but no POINTS, show the answer.
    """
    from biograde.autograder.course import mark_sheet
    from biograde.autograder.course.mark import mark_question
    from biograde.autograder.course.scores import score_of
    from biograde.autograder.reports.plain_feedback import question_text

    assignment = _open_current(name)
    if sheet:
        rows = mark_sheet.write_mark_sheet(assignment, sheet)
        say(f"Wrote {count(rows, 'answer')}. Fill in points and comments, then:")
        say(f"  biograde mark {name} --from {sheet}")
    elif filled:
        say(f"Changed {count(mark_sheet.read_mark_sheet(assignment, filled, user()), 'mark')}.")
        _refresh(assignment)
    elif not student or not part:
        raise InputError("Give STUDENT PART POINTS, or --sheet FILE, or --from FILE.")
    elif points is None and not clear:
        score = score_of(assignment, student)
        scored = score.questions.get(assignment.question(part).id)
        say(question_text(scored) if scored else f"{student}: {score.status}.")
    else:
        mark_question(assignment, user(), student, part, None if clear else points, comment)
        _refresh(assignment, student)


@click.command()
@click.argument("name", metavar="ASSIGNMENT")
@click.argument("student")
@click.argument("until", type=Moment(), required=False)
@click.option("--clear", is_flag=True, help="Take the extension away.")
def extend(name: str, student: str, until: datetime | None, clear: bool) -> None:
    """Give a student their own due date, in the course's time zone."""
    from biograde.autograder.course import adjust

    if clear == (until is not None):
        raise InputError("Give either a time or --clear.")
    assignment = _open_current(name)
    adjust.extend(assignment, user(), student, until)
    _refresh(assignment, student)


@click.command()
@click.argument("name", metavar="ASSIGNMENT")
@click.argument("student")
@click.argument("total", type=float, required=False)
@click.option("--reason", default="", help="Required. The student sees it.")
@click.option("--clear", is_flag=True, help="Take the override away.")
def override(name: str, student: str, total: float | None, reason: str, clear: bool) -> None:
    """Set a student's total outright."""
    from biograde.autograder.course import adjust

    if clear == (total is not None):
        raise InputError("Give either a total or --clear.")
    assignment = _open_current(name)
    adjust.override(assignment, user(), student, total, reason)
    _refresh(assignment, student)


@click.command()
@click.argument("name", metavar="ASSIGNMENT")
@click.argument("submission")
@click.argument("student", required=False)
@click.option("--submitted", type=Moment(), help="When it was handed in.")
@click.option("--nobody", is_flag=True, help="It is no student's work.")
@grades.trusted_option
def assign(
    name: str,
    submission: str,
    student: str | None,
    submitted: datetime | None,
    nobody: bool,
    **running: Any,
) -> None:
    """Say whose a SUBMISSION is, by its number or file name, and grade it."""
    from biograde.autograder.course import assign as assigning

    if nobody == (student is not None):
        raise InputError("Give either a student or --nobody.")
    assignment = open_assignment(name)
    assigning.assign(assignment, user(), submission, student, submitted)
    grades.regrade_now(assignment, **running)


@click.command()
@click.argument("name", metavar="ASSIGNMENT")
@click.argument("student")
@click.argument("holder")
@grades.trusted_option
def reassign(name: str, student: str, holder: str, **running: Any) -> None:
    """Mark STUDENT on the data issued to HOLDER, whose notebook they used."""
    from biograde.autograder.course import assign as assigning

    assignment = open_assignment(name)
    assigning.reassign(assignment, user(), student, holder)
    grades.regrade_now(assignment, **running)


@click.command()
@click.argument("name", metavar="ASSIGNMENT")
@click.option("--undo", is_flag=True, help="Take the solutions out again.")
def publish(name: str, undo: bool) -> None:
    """Put each student's worked solutions into their feedback."""
    from biograde.autograder.course import publish as publishing

    assignment = _open_current(name)
    publishing.publish(assignment, user(), not undo)
    _refresh(assignment)
    say(f"The feedback now {'hides' if undo else 'shows'} the worked solutions.")


@click.command()
@click.argument("name", metavar="ASSIGNMENT")
@click.argument("student", required=False)
def log(name: str, student: str | None) -> None:
    """Show who changed what."""
    from biograde.autograder.course.changes import log_of

    assignment = open_assignment(name)
    for entry in log_of(assignment, student):
        when, whose = assignment.course.clock(entry.at), entry.student or "(class)"
        say(f"{when}  {entry.who}  {whose}  {entry.what}")
