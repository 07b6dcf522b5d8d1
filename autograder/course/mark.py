"""Give a staff mark to one answer, or take it away."""

from collections.abc import Collection
from typing import NamedTuple

from biograde.autograder.course.answer_to_mark import AnswerToMark, Basis
from biograde.autograder.course.assignment import Assignment
from biograde.autograder.course.changes import Conflict, record, require_unchanged
from biograde.autograder.course.scores import Scores
from biograde.autograder.errors import InputError
from biograde.autograder.rendering import points as shown
from biograde.autograder.scoring.facts import Marked, StaffMark

MAX_COMMENT = 10_000
UNSEEN = Basis()


class WouldReplace(Conflict):
    """The answer has a mark that the marker has not agreed to replace."""


class Change(NamedTuple):
    fact: Marked
    what: str
    """Its words for the log."""


def mark_question(
    assignment: Assignment,
    who: str,
    student: str,
    id: str,
    points: float | None,
    comment: str = "",
    *,
    items: Collection[int] = (),
    basis: Basis = UNSEEN,
    replace: bool = False,
) -> int | None:
    """Give `points` on top of the rubric `items`; None takes the staff mark away.

    Return the entry of the log, or None if the mark was so already.
    """
    with assignment.book.transaction():
        answer = AnswerToMark.of(Scores(assignment, student), student, id, basis.answer)
        mark = None if points is None else _by_rubric(answer, who, points, comment, items)
        return _record(answer, who, change_to(answer, who, mark, basis, replace))


def amend_mark(
    assignment: Assignment,
    who: str,
    student: str,
    id: str,
    points: float | None,
    comment: str | None,
    *,
    clear: bool = False,
    seen: int | None = None,
    replace: bool = False,
) -> tuple[AnswerToMark, int | None]:
    """Record what `amended` gives, for a marker who last saw entry `seen` of the log.

    Return the answer as it stood before, and the entry.
    """
    with assignment.book.transaction():
        answer = AnswerToMark.of(Scores(assignment, student), student, id)
        require_unchanged(assignment, answer.scores.history, seen, [student])
        basis = UNSEEN if seen is None else Basis(min(seen, answer.basis.version or 0))
        mark = None if clear else amended(answer, who, points, comment)
        change = change_to(answer, who, mark, basis, replace or seen is not None)
        return answer, _record(answer, who, change)


def amended(answer: AnswerToMark, who: str, points: float | None, comment: str | None) -> StaffMark:
    """The mark with these points in all, and this comment. Whatever is None stays as it is.

    So do the ticked items, since the marker had no way to choose them.
    """
    given, scored, worth = answer.given, answer.scored, answer.question.points
    if points is not None:
        _require_within(answer, points, 0, worth)
    if given and (points is None or round(points, 4) == scored.points):
        share = given.share
    elif points is None:
        raise InputError(f"{answer.student}: there is a comment but no points.")
    else:
        share = (points / worth if worth else 0) - sum(item.share for item in scored.rubric)
    ticked = [item.id for item in scored.rubric]
    return _mark(answer, who, share, ticked, scored.comment if comment is None else comment)


def change_to(
    answer: AnswerToMark, who: str, mark: StaffMark | None, basis: Basis, replace: bool
) -> Change | None:
    """None if nothing would change, as when a form is sent twice.

    It is refused if the `basis` is out of date and, without `replace`, if a colleague's mark goes.
    """
    old, id = answer.given if mark else answer.saved, answer.question.id
    if _alike(answer, old, mark) and not (mark and basis.change_of_points(answer.question)):
        return None
    if changes := answer.changes_since(basis):
        raise Conflict(" ".join(changes))
    if old and old.marker != who and not replace:
        raise WouldReplace(f"{answer.student}: {answer.described()}")
    if mark is None:
        fact = Marked(answer.student, id, None, answer=old.answer if old else "")
        return Change(fact, f"{id}: removed the staff mark")
    was = "unmarked" if answer.scored.points is None else shown(answer.scored.points)
    what = f"{id}: {was} to {shown(answer.scored_with(mark).points or 0)}"
    return Change(
        Marked(answer.student, id, mark), what + f" ({mark.comment})" * bool(mark.comment)
    )


def _alike(answer: AnswerToMark, old: StaffMark | None, new: StaffMark | None) -> bool:
    if old is None or new is None:
        return old is new
    return answer.scored_with(old) == answer.scored_with(new)


def _by_rubric(
    answer: AnswerToMark, who: str, points: float, comment: str, items: Collection[int]
) -> StaffMark:
    worth, ticked = answer.question.points, [item for item in answer.items if item.id in items]
    by_items = round(worth * sum(item.share for item in ticked), 4)
    lowest = -max(worth, by_items) if items else 0
    _require_within(answer, points, lowest, worth - min(0, by_items))
    return _mark(answer, who, points / worth if worth else 0, [item.id for item in ticked], comment)


def _require_within(answer: AnswerToMark, points: float, lowest: float, highest: float) -> None:
    if not lowest <= points <= highest:
        id, worth = answer.question.id, shown(answer.question.points)
        raise InputError(f"{answer.student}: {id} is out of {worth}, not {points:g}.")


def _mark(
    answer: AnswerToMark, who: str, share: float, items: Collection[int], comment: str
) -> StaffMark:
    comment = comment.replace("\r\n", "\n").strip()
    if len(comment) > MAX_COMMENT:
        raise InputError(
            f"{answer.student}: the comment is longer than {MAX_COMMENT:,} characters."
        )
    return StaffMark(share, tuple(items), comment, answer.scored.mark.digest, who)


def _record(answer: AnswerToMark, who: str, change: Change | None) -> int | None:
    if change is None:
        return None
    return record(answer.scores.assignment, who, answer.student, change.what, change.fact)
