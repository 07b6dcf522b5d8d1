"""A student's score, put together afresh from marks, staff decisions and lateness."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum

from msgspec import Struct

from biograde.autograder.marking.marks import Mark, MarkedWork, Verdict
from biograde.autograder.marking.question import QuestionInfo
from biograde.autograder.scoring.attempts import Attempt
from biograde.autograder.scoring.counting import Flaw
from biograde.autograder.scoring.facts import Override, StaffMark
from biograde.autograder.scoring.history import RubricItem, StudentHistory
from biograde.autograder.scoring.policy import Policy
from biograde.autograder.student import Student


class Status(StrEnum):
    GRADED = "graded"
    AWAITING = "awaiting marking"
    UNREADABLE = "unreadable"
    FAULT = "grader fault"
    UNGRADED = "not graded yet"
    MISSING = "missing"
    HELD = "held"


class Hold(StrEnum):
    """Why the evidence leaves two totals possible."""

    ORDER = "nothing tells which attempt counts"
    LATENESS = "it is not known how late the work is"
    UNCOLLECTED = "Moodle lists later work than was collected"
    OVERRIDE = "work came in after the total was set by hand"


class QuestionScore(Struct, frozen=True, gc=False):
    question: QuestionInfo
    mark: Mark
    verdict: Verdict
    points: float | None
    """None while it awaits marking, or after a fault."""
    comment: str = ""
    rubric: tuple[RubricItem, ...] = ()
    outdated: bool = False
    """Staff marked an earlier answer to this question. Their mark is kept, and does not count."""
    other_points: float = 0.0
    """What staff gave besides the rubric items."""
    missed: tuple[RubricItem, ...] = ()
    """The items that would have earned points, if staff marked by the rubric and some were lost."""
    capped: float = 0.0
    """What keeping the sum between 0 and the question's points added to it, or took from it."""

    @property
    def lost(self) -> bool:
        return self.points is not None and self.points < self.question.points

    @property
    def hints(self) -> dict[str, str]:
        known = self.question.hints.items()
        return {name: hint for name, hint in known if name in self.mark.misconceptions}


class Score(Struct, frozen=True):
    student: Student
    status: Status
    extension: float | None = None
    override: Override | None = None
    attempt: Attempt | None = None
    work: MarkedWork | None = None
    questions: dict[str, QuestionScore] = {}
    days_late: int = 0
    penalty: float = 0.0
    """In points."""
    share_lost: float = 0.0
    hold: Hold | None = None
    """While there is one, the attempt and its marks are only a candidate's."""
    rivals: tuple[int, ...] = ()
    """The attempts of which one counts, where that is in doubt."""
    passed_over: tuple[tuple[Attempt, Flaw], ...] = ()

    def points(self, questions: Iterable[str]) -> list[float | None]:
        """For a table's row: None where a question has no points yet."""
        known = self.questions and not self.hold
        return [self.questions[id].points if known else None for id in questions]

    @property
    def attempt_in_doubt(self) -> bool:
        """An override makes the order of attempts moot, but not whose work a doubtful one is."""
        if self.attempt and not self.attempt.sure:
            return bool(self.hold or self.rivals[1:])
        return bool(self.hold and self.rivals[1:])

    @property
    def earned(self) -> float:
        return _earned(self.questions)

    @property
    def total(self) -> float | None:
        """So far. None where there is nothing to record, so that it is never taken for a zero."""
        if self.hold:
            return None
        if self.override:
            return self.override.total
        if self.status in (Status.MISSING, Status.UNGRADED, Status.FAULT):
            return None
        return round(self.earned - self.penalty, 4)

    @property
    def settled(self) -> bool:
        unfinished = (Status.AWAITING, Status.UNGRADED, Status.FAULT)
        return not self.hold and (self.status not in unfinished or self.override is not None)


@dataclass(frozen=True)
class Rules:
    """All that a whole class is scored by."""

    questions: Mapping[str, QuestionInfo]
    policy: Policy
    rubric: Mapping[int, RubricItem]


def score_attempt(
    rules: Rules,
    student: Student,
    history: StudentHistory,
    attempt: Attempt,
    work: MarkedWork | None,
    days_late: int | None = None,
) -> Score:
    """What the attempt would get if it counted; by default, with the least lateness possible.

    `work` is None if the attempt has no marks for the present settings.
    """
    if work is None:
        return Score(student, Status.UNGRADED, history.extension, attempt=attempt)
    marks, staff = work.marks, history.mark_for
    questions = {
        id: score_question(question, marks[id], staff(id, marks[id].digest), rules.rubric)
        for id, question in rules.questions.items()
    }
    days = rules.policy.days_late(attempt, history.extension)[0] if days_late is None else days_late
    lost = rules.policy.share_lost(days)
    penalty = round(lost * _earned(questions), 4) if lost else 0.0
    status = _status(attempt, {scored.verdict for scored in questions.values()})
    return Score(
        student, status, history.extension, None, attempt, work, questions, days, penalty, lost
    )


def score_question(
    question: QuestionInfo,
    mark: Mark,
    staff: StaffMark | None = None,
    rubric: Mapping[int, RubricItem] = {},
) -> QuestionScore:
    if staff is not None and staff.answer == mark.digest:
        return _staff_score(question, mark, staff, rubric)
    undecided = mark.verdict is Verdict.AWAITING or mark.verdict is Verdict.FAULT
    points = None if undecided else round(mark.credit * question.points, 4)
    return QuestionScore(question, mark, mark.verdict, points, outdated=staff is not None)


def _staff_score(
    question: QuestionInfo, mark: Mark, staff: StaffMark, rubric: Mapping[int, RubricItem]
) -> QuestionScore:
    items = tuple(rubric[id] for id in staff.items if id in rubric)
    summed = staff.share + sum(item.share for item in items)
    share = min(1.0, max(0.0, summed))
    given = round(share * question.points, 4)
    missed: tuple[RubricItem, ...] = ()
    # Points that were only typed say nothing of which items the answer has.
    if given < question.points and (items or staff.share <= 0):
        offered = (item for _, item in sorted(rubric.items()) if item.question == question.id)
        missed = tuple(item for item in offered if item.share > 0 and item.id not in staff.items)
    return QuestionScore(
        question,
        mark,
        Verdict.MARKED,
        given,
        staff.comment,
        items,
        other_points=round(staff.share * question.points, 4),
        missed=missed,
        capped=round((share - summed) * question.points, 4) or 0.0,
    )


def _earned(questions: Mapping[str, QuestionScore]) -> float:
    return sum(scored.points or 0 for scored in questions.values())


def _status(attempt: Attempt, verdicts: set[Verdict]) -> Status:
    if Verdict.FAULT in verdicts:
        return Status.FAULT
    if Verdict.AWAITING in verdicts:
        return Status.AWAITING
    return Status.UNREADABLE if attempt.unreadable else Status.GRADED
