"""A student's score, put together afresh from marks, staff decisions and lateness."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum

from msgspec import Struct

from biograde.autograder.marking.marks import Mark, MarkedWork, Verdict
from biograde.autograder.marking.question import QuestionInfo
from biograde.autograder.scoring.attempts import Attempt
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

    def points(self, questions: Iterable[str]) -> list[float | None]:
        """For a table's row: None where a question has no points yet."""
        return [self.questions[id].points if self.questions else None for id in questions]

    @property
    def earned(self) -> float:
        return _earned(self.questions)

    @property
    def total(self) -> float | None:
        """So far. None where there is nothing to record, so that it is never taken for a zero."""
        if self.override:
            return self.override.total
        if self.status in (Status.MISSING, Status.UNGRADED, Status.FAULT):
            return None
        return round(self.earned - self.penalty, 4)

    @property
    def settled(self) -> bool:
        unfinished = (Status.AWAITING, Status.UNGRADED, Status.FAULT)
        return self.status not in unfinished or self.override is not None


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
    attempt: Attempt | None,
    work: MarkedWork | None,
) -> Score:
    """`work` is None if the attempt has no marks for the present settings."""
    override = history.override if attempt == history.counting else None
    if attempt is None or work is None:
        status = Status.UNGRADED if attempt else Status.MISSING
        return Score(student, status, history.extension, override, attempt)
    questions = {
        id: score_question(question, work.marks[id], history.marks.get(id), rules.rubric)
        for id, question in rules.questions.items()
    }
    days = rules.policy.days_late(attempt, history.extension)
    penalty = rules.policy.penalty(_earned(questions), days) if days else 0.0
    status = _status(attempt, {scored.verdict for scored in questions.values()})
    return Score(
        student, status, history.extension, override, attempt, work, questions, days, penalty
    )


def score_question(
    question: QuestionInfo,
    mark: Mark,
    staff: StaffMark | None = None,
    rubric: Mapping[int, RubricItem] = {},
) -> QuestionScore:
    if staff is not None and staff.answer == mark.digest:
        items = tuple(rubric[id] for id in staff.items if id in rubric)
        share = min(1.0, max(0.0, staff.share + sum(item.share for item in items)))
        given = round(share * question.points, 4)
        return QuestionScore(question, mark, Verdict.MARKED, given, staff.comment, items)
    undecided = mark.verdict is Verdict.AWAITING or mark.verdict is Verdict.FAULT
    points = None if undecided else round(mark.credit * question.points, 4)
    return QuestionScore(question, mark, mark.verdict, points, outdated=staff is not None)


def _earned(questions: Mapping[str, QuestionScore]) -> float:
    return sum(scored.points or 0 for scored in questions.values())


def _status(attempt: Attempt, verdicts: set[Verdict]) -> Status:
    if Verdict.FAULT in verdicts:
        return Status.FAULT
    if Verdict.AWAITING in verdicts:
        return Status.AWAITING
    return Status.UNREADABLE if attempt.unreadable else Status.GRADED
