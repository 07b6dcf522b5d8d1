"""Give a staff mark to one answer, or take it away."""

from collections.abc import Sequence
from typing import Any

from biograde.autograder.course.assignment import Assignment
from biograde.autograder.course.changes import Conflict, record, require_unchanged
from biograde.autograder.course.rubric import edition
from biograde.autograder.course.scores import Scores
from biograde.autograder.errors import InputError
from biograde.autograder.rendering import points as shown
from biograde.autograder.scoring.facts import Marked, StaffMark
from biograde.autograder.scoring.scores import score_question

MAX_COMMENT = 10_000


def mark_question(
    assignment: Assignment,
    who: str,
    student: str,
    id: str,
    points: float | None,
    comment: str = "",
    **as_seen: Any,
) -> int:
    """Record what `staff_mark` gives, and return its entry of the log."""
    with assignment.book.transaction():
        fact, what = staff_mark(assignment, who, student, id, points, comment, **as_seen)
        return record(assignment, who, student, what, fact)


def staff_mark(
    assignment: Assignment,
    who: str,
    student: str,
    id: str,
    points: float | None,
    comment: str = "",
    *,
    items: Sequence[int] = (),
    version: int | None = None,
    answer: str | None = None,
    rubric: str = "",
    seen: int | None = None,
) -> tuple[Marked, str]:
    """Give `points` on top of the rubric `items`; None takes the staff mark away.

    The mark's `version`, the `answer` and the `rubric`'s edition are those that the marker saw,
    as is the entry `seen`.
    If any has changed since, Conflict is raised. Return the fact, and its words for the log.
    """
    question = assignment.question(id)
    lowest = -question.points if items else 0
    if points is not None and not lowest <= points <= question.points:
        raise InputError(f"{student}: {id} is out of {shown(question.points)}, not {points:g}.")
    if len(comment) > MAX_COMMENT:
        raise InputError(f"{student}: the comment is longer than {MAX_COMMENT:,} characters.")
    scores = Scores(assignment, student)
    score, own = scores.of(student), scores.history.of(student)
    if not score.questions:
        raise InputError(f"{student} has nothing to mark: their work is {score.status}.")
    before, offered = score.questions[id], scores.history.rubric_of(id)
    if not set(rubric.split()) <= set(edition(offered).split()):
        raise Conflict("Someone has changed the rubric meanwhile.")
    given = own.mark_for(id, before.mark.digest)
    present = own.mark_versions.get(id, 0)
    if version not in (None, present) or (seen is not None and present > seen):
        marker = given.marker if given else "Someone"
        raise Conflict(f"{marker} has changed this mark meanwhile.")
    require_unchanged(assignment, scores.history, seen, [student])
    if answer not in (None, before.mark.digest):
        raise Conflict("The student has handed in another answer meanwhile.")
    mark, what = None, "removed the staff mark"
    if points is not None:
        share = points / question.points if question.points else 0
        ticked = tuple(item.id for item in offered if item.id in items)
        mark = StaffMark(share, ticked, comment, before.mark.digest, who)
        after = score_question(question, before.mark, mark, scores.history.rubric)
        was = "unmarked" if before.points is None else shown(before.points)
        what = f"{was} to {shown(after.points or 0)}"
    what = f"{id}: {what}" + f" ({comment})" * bool(comment)
    removed = given.answer if given and not mark else ""
    return Marked(student, id, mark, answer=removed), what
