"""Commands about whose work a file is, which attempt counts, and taking changes back."""

from datetime import datetime
from typing import Any

import click

from biograde.autograder.cli import grades
from biograde.autograder.cli.console import Moment, Number, open_assignment, say, user
from biograde.autograder.cli.effects import conclude, open_current, seen_option
from biograde.autograder.errors import InputError


@click.command()
@click.argument("name", metavar="ASSIGNMENT")
@click.argument("student")
def attempts(name: str, student: str) -> None:
    """Show a student's attempts, with the evidence and what each would get."""
    from biograde.autograder.course.changes import last_entry
    from biograde.autograder.course.scores import Scores
    from biograde.autograder.rendering import render

    assignment = open_assignment(name)
    seen, scores = last_entry(assignment), Scores(assignment, student)
    score = scores.of(student)
    shown = {"rows": scores.attempt_rows(score), "clock": assignment.course.clock, "seen": seen}
    say(render("attempts.txt", assignment=assignment.info, score=score, **shown).rstrip())


@click.command()
@click.argument("name", metavar="ASSIGNMENT")
@click.argument("student")
@click.argument("number", type=Number())
@seen_option
@grades.trusted_option
def choose(name: str, student: str, number: int, seen: int | None, **running: Any) -> None:
    """Make this attempt count, until the student's next one arrives."""
    from biograde.autograder.course import settle as settling

    assignment = open_current(name)
    conclude(assignment, settling.choose(assignment, user(), student, number, seen), **running)


@click.command()
@click.argument("name", metavar="ASSIGNMENT")
@click.argument("students", nargs=-1)
@click.option("--days-late", type=int, help="Where it is not known how late the work is.")
@click.option("--last-collected", is_flag=True, help="Where it is not known which attempt counts.")
@click.option("--best", is_flag=True, help="Likewise, but take the highest total.")
@seen_option
def settle(
    name: str,
    students: tuple[str, ...],
    days_late: int | None,
    last_collected: bool,
    best: bool,
    seen: int | None,
) -> None:
    """End the holds of one kind, for STUDENTS or for everyone."""
    from biograde.autograder.course.settle import settle_lateness, settle_order

    if [days_late is not None, last_collected, best].count(True) != 1:
        raise InputError("Choose one of --days-late N, --last-collected and --best.")
    assignment = open_current(name)
    if days_late is None:
        conclude(assignment, settle_order(assignment, user(), students, best=best, seen=seen))
    else:
        conclude(assignment, settle_lateness(assignment, user(), students, days_late, seen))


@click.command()
@click.argument("name", metavar="ASSIGNMENT")
@click.argument("submission")
@click.argument("student", required=False)
@click.option("--submitted", type=Moment(), help="When it was handed in.")
@click.option("--nobody", is_flag=True, help="It is no student's work.")
@seen_option
@grades.trusted_option
def assign(
    name: str,
    submission: str,
    student: str | None,
    submitted: datetime | None,
    nobody: bool,
    seen: int | None,
    **running: Any,
) -> None:
    """Say whose a SUBMISSION is, by its number or file name, and grade it."""
    from biograde.autograder.course import assign as assigning

    if nobody == (student is not None):
        raise InputError("Give either a student or --nobody.")
    assignment = open_assignment(name)
    entry = assigning.assign(assignment, user(), submission, student, submitted, seen)
    conclude(assignment, entry, **running)


@click.command()
@click.argument("name", metavar="ASSIGNMENT")
@click.argument("student")
@click.argument("holder")
@seen_option
@grades.trusted_option
def reassign(name: str, student: str, holder: str, seen: int | None, **running: Any) -> None:
    """Mark STUDENT on the data issued to HOLDER, whose notebook they used."""
    from biograde.autograder.course import assign as assigning

    assignment = open_assignment(name)
    conclude(assignment, assigning.reassign(assignment, user(), student, holder, seen), **running)


@click.command()
@click.argument("name", metavar="ASSIGNMENT")
@click.argument("number", type=Number())
@seen_option
@grades.trusted_option
def undo(name: str, number: int, seen: int | None, **running: Any) -> None:
    """Take back the entry of the log with this NUMBER, a whole collection included."""
    from biograde.autograder.course import undo as undoing

    assignment = open_assignment(name)
    conclude(assignment, undoing.undo(assignment, user(), number, seen), **running)


@click.command()
@click.argument("name", metavar="ASSIGNMENT")
@click.argument("student", required=False)
def log(name: str, student: str | None) -> None:
    """Show who changed what."""
    from biograde.autograder.course.changes import log_of

    assignment = open_assignment(name)
    for entry in log_of(assignment, student):
        when, whose = assignment.course.clock(entry.at), entry.student or "(class)"
        say(f"#{entry.number}  {when}  {entry.who}  {whose}  {entry.what}")
