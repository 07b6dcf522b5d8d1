"""Say whose a file is, and whose data it is to be marked on."""

from datetime import datetime

from biograde.autograder.course.assignment import Assignment
from biograde.autograder.course.changes import record, require_unchanged
from biograde.autograder.course.scores import Scores
from biograde.autograder.errors import InputError, unknown
from biograde.autograder.gradebook import history
from biograde.autograder.scoring.attempts import Attempt
from biograde.autograder.scoring.facts import Assigned, Reassigned
from biograde.autograder.scoring.history import History


def assign(
    assignment: Assignment,
    who: str,
    source: str,
    student: str | None,
    submitted: datetime | None = None,
    seen: int | None = None,
) -> int:
    """`source` is a submission's number or its place in the download. None is for nobody."""
    book, course = assignment.book, assignment.course
    id = student and assignment.student(student).id
    moment = course.timestamp(submitted) if submitted else None
    with book.transaction():
        attempt = _find(known := history.load(book, assignment.name), source)
        require_unchanged(assignment, known, seen, [id], attempt.id)
        when = f", handed in {course.clock(moment)}" if moment else ""
        what = f"assigned {attempt.source} to {id or 'nobody'}{when}"
        return record(
            assignment, who, id or attempt.student or "", what, Assigned(attempt.id, id, moment)
        )


def _find(known: History, source: str) -> Attempt:
    attempts = known.attempts.values()
    found = [each for each in attempts if source.lstrip("#") == str(each.id)]
    found = found or [each for each in attempts if source.rstrip("/") == each.source.rstrip("/")]
    if not found:
        raise InputError(unknown("submission", source, (each.source for each in known.unmatched())))
    if len(found) > 1:
        numbers = ", ".join(f"#{each.id}" for each in found)
        raise InputError(f"{source} was handed in more than once. Give its number: {numbers}.")
    return found[0]


def reassign(
    assignment: Assignment, who: str, student: str, holder: str, seen: int | None = None
) -> int:
    """Mark `student`'s work on the data issued to `holder`, which may be themselves again."""
    book, id = assignment.book, assignment.student(student).id
    variant = assignment.codes[assignment.student(holder).id]
    with book.transaction():
        scores = Scores(assignment, id)
        require_unchanged(assignment, scores.history, seen, [id])
        counting = scores.of(id).attempt
        accepted = Reassigned(id, holder, variant, counting.id if counting else None)
        return record(assignment, who, id, f"now marked on the data of {holder}", accepted)
