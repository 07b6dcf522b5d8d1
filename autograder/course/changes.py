"""Adding to an assignment's history, and reading its log."""

from biograde.autograder.course import freshness
from biograde.autograder.course.assignment import Assignment
from biograde.autograder.errors import InputError
from biograde.autograder.gradebook import history
from biograde.autograder.scoring.facts import AnyFact


class Conflict(InputError):
    """Someone else changed this since it was read."""


def record(assignment: Assignment, who: str, student: str, what: str, *facts: AnyFact) -> int:
    """Make one entry of the log, with its facts. `student` is empty for the whole class."""
    book = assignment.book
    with book.transaction():
        entry = history.log(book, who, assignment.name, student, what)
        record_more(assignment, entry, *facts)
    return entry


def record_more(assignment: Assignment, entry: int, *facts: AnyFact) -> None:
    """Call it inside a transaction."""
    history.append(assignment.book, entry, assignment.name, facts)
    freshness.mark_stale(assignment)


def log_of(assignment: Assignment, student: str | None = None) -> list[history.Entry]:
    whose = student and assignment.student(student).id
    return history.entries(assignment.book, assignment.name, whose)
