"""Take an entry of the log back, and tell what an entry does to the totals."""

from dataclasses import dataclass

from biograde.autograder.course.assignment import Assignment
from biograde.autograder.course.changes import entry_of, record, require_unchanged
from biograde.autograder.course.scores import Scores
from biograde.autograder.errors import InputError
from biograde.autograder.gradebook import history
from biograde.autograder.gradebook.history import Entry
from biograde.autograder.reports.differences import TotalChange, total_change
from biograde.autograder.scoring.facts import Released, Undone
from biograde.autograder.scoring.history import History
from biograde.autograder.scoring.scores import Status


@dataclass(frozen=True)
class Effect:
    entry: Entry
    changes: list[TotalChange]
    """For students who had a total or an attempt without the entry, or have lost theirs by it."""
    first_attempts: int
    """How many more have an attempt only through it."""
    waiting: bool
    """Some of the work concerned is not graded yet."""
    can_undo: bool


def undo(assignment: Assignment, who: str, number: int, seen: int | None = None) -> int:
    with assignment.book.transaction():
        entry, known = entry_of(assignment, number), history.load(assignment.book, assignment.name)
        if number not in undoable(known):
            raise InputError(_why_not(entry, known))
        students = set().union(*(known.concerned(fact)[0] for fact in known.facts_of(number)))
        require_unchanged(assignment, known, seen and max(seen, number), students)
        what = f"undid #{number}: {entry.what}"
        return record(assignment, who, entry.student, what, Undone(number))


def undoable(known: History) -> set[int]:
    entries = {each.entry for each in known.in_force()}
    foundations = {each.entry for each in known.recorded if isinstance(each.fact, Released)}
    return entries - foundations


def _why_not(entry: Entry, known: History) -> str:
    for each in known.in_force():
        if each.fact == Undone(entry.number):
            return (
                f"#{entry.number} was undone already, by #{each.entry}. Undo that to bring it back."
            )
    return (
        f"#{entry.number} ({entry.what}) cannot be undone. The log shows releases, the details of "
        "other entries and what came before an upgrade, but has no undo for them."
    )


def effect_of(assignment: Assignment, number: int) -> Effect:
    """The totals as they are, against those that would stand without the entry."""
    entry, now = entry_of(assignment, number), Scores(assignment)
    before = now.under(now.history.without(number))
    changes, first_attempts, waiting = [], 0, False
    for id in now.students:
        if now.inputs_of(id) == before.inputs_of(id):
            continue
        attempts = now.history.of(id).attempts
        waiting = waiting or not all(map(now.current, attempts))
        was = before.of(id)
        if was.status is Status.MISSING and not was.override and not entry.student:
            first_attempts += bool(attempts)
        elif change := total_change(was, now.of(id)):
            changes.append(change)
    return Effect(entry, changes, first_attempts, waiting, number in undoable(now.history))
