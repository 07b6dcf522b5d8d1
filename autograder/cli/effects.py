"""What every command that changes an assignment does first and last."""

from typing import TYPE_CHECKING, Any

import click

from biograde.autograder.cli import grades
from biograde.autograder.cli.console import open_assignment, say, user

if TYPE_CHECKING:
    from biograde.autograder.course.assignment import Assignment

seen_option = click.option(
    "--seen",
    type=click.IntRange(0),
    metavar="NUMBER",
    help="Refuse if an entry of the log after this one is about the same student or file.",
)


def open_current(name: str) -> "Assignment":
    """Marks that predate an edit are brought up to date first, which is said."""
    from biograde.autograder.course.grade import catch_up

    assignment = open_assignment(name)
    if done := catch_up(assignment, user()):
        grades.show_regrade(assignment, *done)
    return assignment


def conclude(assignment: "Assignment", entry: int | None, **running: Any) -> None:
    """Write the results, and say what the entry did. Given `running`, grade what needs it first."""
    from biograde.autograder.course.changes import entry_of
    from biograde.autograder.course.results import write_results
    from biograde.autograder.course.scores import score_of

    if running:
        grades.regrade_now(assignment, **running)
    else:
        write_results(assignment)
    if entry is None:
        return
    if (student := entry_of(assignment, entry).student) in assignment.students:
        score = score_of(assignment, student)
        total = "no total" if score.total is None else f"{score.total:g} of {assignment.maximum:g}"
        say(f"{student}: {total}, {score.status}{f', as {score.hold}' if score.hold else ''}.")
    grades.show_effect(assignment, entry)
