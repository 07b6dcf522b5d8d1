"""Say which attempt counts or how late work is, for one student or for all who are held."""

from collections.abc import Callable, Sequence

from biograde.autograder.course.assignment import Assignment
from biograde.autograder.course.changes import record, require_unchanged
from biograde.autograder.course.scores import Scores
from biograde.autograder.errors import InputError
from biograde.autograder.scoring.attempts import Attempt
from biograde.autograder.scoring.facts import AnyFact, Chosen, DaysLate
from biograde.autograder.scoring.scores import Hold, Score

MAX_DAYS = 1000


def choose(
    assignment: Assignment, who: str, student: str, number: int, seen: int | None = None
) -> int:
    with assignment.book.transaction():
        scores = Scores(assignment, student)
        require_unchanged(assignment, scores.history, seen, [student])
        numbers = [attempt.id for attempt in scores.attempts(student)]
        if number not in numbers:
            listed = ", ".join(f"#{each}" for each in numbers) or "none"
            raise InputError(f"#{number} is no attempt of {student}. Theirs: {listed}.")
        return record(assignment, who, student, f"chose attempt #{number}", Chosen(student, number))


def settle_order(
    assignment: Assignment,
    who: str,
    students: Sequence[str],
    *,
    best: bool,
    seen: int | None = None,
) -> int:
    """Of the attempts in doubt, take the best or else the last collected, but never a blank."""

    def chosen(scores: Scores, score: Score) -> list[AnyFact]:
        id = score.student.id

        def merit(attempt: Attempt) -> tuple[bool, float, int]:
            own = scores.of_attempt(id, attempt)
            answered = own.work is not None and not own.work.blank
            return answered, (own.total or 0) if best else 0, attempt.since

        rivals = (scores.history.attempts[number] for number in score.rivals)
        return [Chosen(id, max(rivals, key=merit).id)] if score.hold is Hold.ORDER else []

    what = f"chose the {'best' if best else 'last collected'} attempt"
    return _settle(assignment, who, students, what, chosen, seen, "which attempt counts")


def settle_lateness(
    assignment: Assignment, who: str, students: Sequence[str], days: int, seen: int | None = None
) -> int:
    """A student who is named need not be held."""
    if not 0 <= days <= MAX_DAYS:
        raise InputError(f"The days late must be a whole number from 0 to {MAX_DAYS:,}.")

    def late(scores: Scores, score: Score) -> list[AnyFact]:
        deadline = assignment.policy.in_time_until(score.extension)
        numbers = score.rivals if score.hold is Hold.LATENESS else ()
        if students and not numbers and score.attempt and score.hold is not Hold.ORDER:
            numbers = (score.attempt.id,)
        return [DaysLate(number, days, deadline) for number in numbers]

    what = f"set the days late to {days}"
    return _settle(assignment, who, students, what, late, seen, "how late their work is")


def _settle(
    assignment: Assignment,
    who: str,
    students: Sequence[str],
    what: str,
    decide: Callable[[Scores, Score], list[AnyFact]],
    seen: int | None,
    doubt: str,
) -> int:
    named = [assignment.student(id).id for id in students]
    with assignment.book.transaction():
        scores = Scores(assignment)
        decided = {id: decide(scores, scores.of(id)) for id in named or scores.students}
        if unheld := [id for id in named if not decided[id]]:
            raise InputError(f"{unheld[0]} is not held for doubt about {doubt}.")
        if not (ids := [id for id, facts in decided.items() if facts]):
            raise InputError(f"Nobody is held for doubt about {doubt}.")
        require_unchanged(assignment, scores.history, seen, ids)
        facts = (fact for id in ids for fact in decided[id])
        if len(ids) == 1:
            return record(assignment, who, ids[0], what, *facts)
        return record(assignment, who, "", f"{what} for {len(ids)} students", *facts)
