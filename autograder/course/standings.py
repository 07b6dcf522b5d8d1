"""Where each student stands: marks, staff decisions and lateness, put together afresh."""

import math
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime, timedelta
from enum import StrEnum

from msgspec import Struct

from biograde.autograder.course.released import Released
from biograde.autograder.gradebook import decisions, issued, submissions
from biograde.autograder.gradebook.decisions import Adjustment, RubricItem, StaffMark
from biograde.autograder.gradebook.submissions import Submission
from biograde.autograder.marking.marks import Grade, Mark, Verdict
from biograde.autograder.problems.authoring import AutomaticPart, Part
from biograde.autograder.student import Student


class Status(StrEnum):
    GRADED = "graded"
    AWAITING = "awaiting marking"
    UNREADABLE = "unreadable"
    FAULT = "grader fault"
    UNGRADED = "not graded yet"
    MISSING = "missing"


class PartScore(Struct, frozen=True, gc=False):
    part: Part
    mark: Mark
    verdict: Verdict
    points: float | None
    """None while it awaits marking, or after a fault."""
    comment: str = ""
    rubric: tuple[RubricItem, ...] = ()
    outdated: bool = False
    """Staff marked an earlier answer to this part. Their mark is kept, and does not count."""

    @property
    def lost(self) -> bool:
        return self.points is not None and self.points < self.part.points

    @property
    def hints(self) -> dict[str, str]:
        known = self.part.wrong_solutions if isinstance(self.part, AutomaticPart) else ()
        return {m.name: m.hint for m in known if m.name in self.mark.misconceptions}


class Standing(Struct, frozen=True):
    student: Student
    status: Status
    adjustment: Adjustment
    submission: Submission | None = None
    grade: Grade | None = None
    parts: dict[str, PartScore] = {}
    days_late: int = 0
    penalty: float = 0.0
    """In points."""

    def points(self, parts: Iterable[str]) -> list[float | None]:
        """For a table's row: None where a part has no points yet."""
        return [self.parts[id].points if self.parts else None for id in parts]

    @property
    def earned(self) -> float:
        return sum(score.points or 0 for score in self.parts.values())

    @property
    def total(self) -> float | None:
        """So far. None where there is nothing to record, so that it is never taken for a zero."""
        if self.adjustment.total is not None:
            return self.adjustment.total
        if self.status in (Status.MISSING, Status.UNGRADED, Status.FAULT):
            return None
        return round(self.earned - self.penalty, 4)

    @property
    def settled(self) -> bool:
        unfinished = (Status.AWAITING, Status.UNGRADED, Status.FAULT)
        return self.status not in unfinished or self.adjustment.total is not None


def standings(released: Released, student: str | None = None) -> Iterator[Standing]:
    """Everyone's, by id, or one student's."""
    book, name = released.book, released.name
    counting = submissions.counting(submissions.received(book, name, student))
    reckon = Reckoner(released, student)
    for each in issued.students(book, name, student):
        submission = counting.get(each.id)
        yield reckon(each, submission, current_grade(released, submission))


def standing_of(released: Released, student: str) -> Standing:
    return next(standings(released, released.student(student).id))


def current_grade(released: Released, submission: Submission | None) -> Grade | None:
    """None if it is ungraded, or was marked before the assignment changed."""
    stored = submission and submissions.grade_of(released.book, submission.id)
    return stored[0] if stored and stored[1] == released.scheme else None


class Reckoner:
    """Works out standings, from staff decisions that it reads once."""

    def __init__(self, released: Released, student: str | None = None) -> None:
        self.released = released
        self.rubric = decisions.rubric(released.book, released.name)
        self.staff_marks = decisions.staff_marks(released.book, released.name, student)
        self.adjustments = decisions.adjustments(released.book, released.name, student)

    def __call__(
        self, student: Student, submission: Submission | None, grade: Grade | None
    ) -> Standing:
        adjustment = self.adjustments.get(student.id, Adjustment())
        parts = self.released.assignment.parts
        if submission is None or grade is None or not parts.keys() <= grade.marks.keys():
            status = Status.UNGRADED if submission else Status.MISSING
            return Standing(student, status, adjustment, submission)
        staff = self.staff_marks.get(student.id, {})
        scores = {
            id: part_score(part, grade.marks[id], staff.get(id), self.rubric)
            for id, part in parts.items()
        }
        days = self.days_late(submission, adjustment)
        share = min(1.0, days * self.released.settings.late_percent_per_day / 100)
        penalty = (
            round(share * sum(score.points or 0 for score in scores.values()), 4) if share else 0.0
        )
        status = _status(submission, {score.verdict for score in scores.values()})
        return Standing(student, status, adjustment, submission, grade, scores, days, penalty)

    def days_late(self, submission: Submission, adjustment: Adjustment) -> int:
        """Every day that has begun, by the course's clocks."""
        if submission.submitted_at is None:
            # The LMS says that it is late but not by how much; an extension may well cover it.
            return int(submission.late and adjustment.due is None)
        due = self.released.due(adjustment)
        if due is None:
            return 0
        end = due + 60 * self.released.settings.grace_minutes
        if submission.submitted_at <= end:
            return 0
        zone = self.released.course.zone
        delay = datetime.fromtimestamp(submission.submitted_at, zone) - datetime.fromtimestamp(
            end, zone
        )
        return max(1, math.ceil(delay / timedelta(days=1)))


def part_score(
    part: Part, mark: Mark, staff: StaffMark | None = None, rubric: Mapping[int, RubricItem] = {}
) -> PartScore:
    if staff is not None and staff.answer == mark.digest:
        items = tuple(rubric[id] for id in staff.items if id in rubric)
        share = min(1.0, max(0.0, staff.share + sum(item.share for item in items)))
        return PartScore(
            part, mark, Verdict.MARKED, round(share * part.points, 4), staff.comment, items
        )
    undecided = mark.verdict is Verdict.AWAITING or mark.verdict is Verdict.FAULT
    points = None if undecided else round(mark.credit * part.points, 4)
    return PartScore(part, mark, mark.verdict, points, outdated=staff is not None)


def _status(submission: Submission, verdicts: set[Verdict]) -> Status:
    if Verdict.FAULT in verdicts:
        return Status.FAULT
    if Verdict.AWAITING in verdicts:
        return Status.AWAITING
    return Status.UNREADABLE if submission.unreadable else Status.GRADED
