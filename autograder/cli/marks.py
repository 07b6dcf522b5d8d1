"""Commands by which staff mark, adjust and publish."""

import time
from datetime import datetime
from pathlib import Path

import click

from biograde.autograder.cli.console import (
    FILE,
    PATH,
    Moment,
    count,
    say,
    some,
    user,
)
from biograde.autograder.cli.effects import conclude, open_current, seen_option
from biograde.autograder.errors import InputError


@click.command()
@click.argument("name", metavar="ASSIGNMENT")
@click.argument("student", required=False)
@click.argument("part", required=False)
@click.argument("points", type=float, required=False)
@click.option("--comment", default="", help="For the student.")
@click.option("--clear", is_flag=True, help="Take the staff mark away.")
@click.option("--sheet", type=PATH, help="Write all written answers to this CSV file.")
@click.option("--from", "filled", type=FILE, help="Read that sheet back, filled in.")
@seen_option
def mark(
    name: str,
    student: str | None,
    part: str | None,
    points: float | None,
    comment: str,
    clear: bool,
    sheet: Path | None,
    filled: Path | None,
    seen: int | None,
) -> None:
    """Mark written parts, or change any part's points.

    With a STUDENT and PART but no POINTS, show the answer.
    """
    from biograde.autograder.course import mark_sheet
    from biograde.autograder.course.mark import mark_question
    from biograde.autograder.course.scores import score_of
    from biograde.autograder.reports.plain_feedback import question_text

    assignment = open_current(name)
    if sheet:
        rows = mark_sheet.write_mark_sheet(assignment, sheet)
        say(f"Wrote {count(rows, 'answer')}. Fill in points and comments, then:")
        say(f"  biograde mark {name} --from {sheet}")
    elif filled:
        changed, entry = mark_sheet.read_mark_sheet(assignment, filled, user())
        say(f"Changed {count(changed, 'mark')}.")
        conclude(assignment, entry)
    elif not student or not part:
        raise InputError("Give STUDENT PART POINTS, or --sheet FILE, or --from FILE.")
    elif points is None and not clear:
        score = score_of(assignment, student)
        scored = score.questions.get(assignment.question(part).id)
        say(question_text(scored) if scored else f"{student}: {score.status}.")
    else:
        given = None if clear else points
        entry = mark_question(assignment, user(), student, part, given, comment, seen=seen)
        conclude(assignment, entry)


@click.command()
@click.argument("name", metavar="ASSIGNMENT")
@click.argument("student")
@click.argument("until", type=Moment(), required=False)
@click.option("--clear", is_flag=True, help="Take the extension away.")
@seen_option
def extend(name: str, student: str, until: datetime | None, clear: bool, seen: int | None) -> None:
    """Give a student their own due date, in the course's time zone."""
    from biograde.autograder.course import adjust

    if clear == (until is not None):
        raise InputError("Give either a time or --clear.")
    assignment = open_current(name)
    conclude(assignment, adjust.extend(assignment, user(), student, until, seen))


@click.command()
@click.argument("name", metavar="ASSIGNMENT")
@click.argument("student")
@click.argument("total", type=float, required=False)
@click.option("--reason", default="", help="Required. The student sees it.")
@click.option("--clear", is_flag=True, help="Take the override away.")
@seen_option
def override(
    name: str, student: str, total: float | None, reason: str, clear: bool, seen: int | None
) -> None:
    """Set a student's total outright."""
    from biograde.autograder.course import adjust

    if clear == (total is not None):
        raise InputError("Give either a total or --clear.")
    assignment = open_current(name)
    conclude(assignment, adjust.override(assignment, user(), student, total, reason, seen))


@click.command()
@click.argument("name", metavar="ASSIGNMENT")
@click.option("--undo", is_flag=True, help="Take the solutions out again.")
def publish(name: str, undo: bool) -> None:
    """Put each student's worked solutions into their feedback."""
    from biograde.autograder.course import publish as publishing

    assignment = open_current(name)
    conclude(assignment, publishing.publish(assignment, user(), not undo))
    if undo:
        say("The feedback now hides the worked solutions.")
        return
    say("The feedback now shows the worked solutions.")
    if waiting := publishing.waiting_for_solutions(assignment, time.time()):
        say(f"These students see theirs only once their deadline has passed: {some(waiting)}.")
