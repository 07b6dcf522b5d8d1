"""Adding to an assignment's history, and reading its log."""

from collections.abc import Collection
from contextlib import AbstractContextManager

from biograde.autograder.course import freshness
from biograde.autograder.course.assignment import Assignment
from biograde.autograder.errors import InputError
from biograde.autograder.gradebook import history
from biograde.autograder.scoring.facts import AnyFact, Marked
from biograde.autograder.scoring.history import History


class Conflict(InputError):
    """Someone else changed this since it was read."""


def all_or_nothing(assignment: Assignment) -> AbstractContextManager[None]:
    """For a front that makes several changes of one request."""
    return assignment.book.transaction()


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


def require_unchanged(
    assignment: Assignment,
    known: History,
    seen: int | None,
    students: Collection[str | None],
    submission: int | None = None,
) -> None:
    """Refuse a change whose author last saw entry `seen`, if a later one is about the same people
    or file. Marks have versions of their own. Call it inside the change's transaction."""
    if seen is None:
        return
    for each in reversed(known.recorded):
        if each.entry <= seen or isinstance(each.fact, Marked):
            continue
        whose, files = known.concerned(each.fact)
        if submission in files or not whose.isdisjoint(students):
            later = entry_of(assignment, each.entry)
            raise Conflict(
                f"Nothing was changed, because of a newer change (#{later.number}, by {later.who}: "
                f"{later.what}). Look at how things stand now, and try again."
            )


def entry_of(assignment: Assignment, number: int) -> history.Entry:
    if 0 < number < 2**62 and (entry := history.entry(assignment.book, assignment.name, number)):
        return entry
    name = assignment.name
    raise InputError(f"{name} has no entry #{number}. To see the numbers: biograde log {name}")


def last_entry(assignment: Assignment) -> int:
    return history.last_entry(assignment.book)


def log_of(assignment: Assignment, student: str | None = None) -> list[history.Entry]:
    whose = student and assignment.student(student).id
    return history.entries(assignment.book, assignment.name, whose)
