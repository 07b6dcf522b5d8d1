"""Give a staff mark to one answer, or take it away."""

from collections.abc import Sequence

from biograde.autograder.course.assignment import Assignment
from biograde.autograder.course.changes import Conflict, record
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
    *,
    items: Sequence[int] = (),
    version: int | None = None,
    answer: str | None = None,
    rubric: str = "",
) -> None:
    """Give `points` on top of the rubric `items`; None takes the staff mark away.

    The mark's `version`, the `answer` and the `rubric`'s edition are those that the marker saw.
    If any has changed since, Conflict is raised.
    """
    question = assignment.question(id)
    lowest = -question.points if items else 0
    if points is not None and not lowest <= points <= question.points:
        raise InputError(f"{student}: {id} is out of {shown(question.points)}, not {points:g}.")
    if len(comment) > MAX_COMMENT:
        raise InputError(f"{student}: the comment is longer than {MAX_COMMENT:,} characters.")
    with assignment.book.transaction():
        scores = Scores(assignment, student)
        score, own = scores.of(student), scores.history.of(student)
        if not score.questions:
            raise InputError(f"{student} has nothing to mark: their work is {score.status}.")
        before, offered = score.questions[id], scores.history.rubric_of(id)
        if not set(rubric.split()) <= set(edition(offered).split()):
            raise Conflict("Someone has changed the rubric meanwhile.")
        if version not in (None, own.mark_versions.get(id, 0)):
            marker = own.marks[id].marker if id in own.marks else "Someone"
            raise Conflict(f"{marker} has changed this mark meanwhile.")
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
        record(assignment, who, student, what, Marked(student, id, mark))
