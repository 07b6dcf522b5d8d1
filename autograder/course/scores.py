"""Read what scoring needs from the gradebook, and ask it."""

from collections.abc import Iterator

from biograde.autograder.course.assignment import Assignment
from biograde.autograder.gradebook import history, marks, releases
from biograde.autograder.marking.marks import MarkedWork
from biograde.autograder.reports.feedback import Feedback
from biograde.autograder.reports.flags import Flagger
from biograde.autograder.reports.summary import Summary
from biograde.autograder.scoring.access import Access, access
from biograde.autograder.scoring.attempts import Attempt
from biograde.autograder.scoring.scores import Rules, Score, score_attempt


class Scores:
    """The whole class's at one moment, or just one student's."""

    def __init__(self, assignment: Assignment, student: str | None = None) -> None:
        book, name = assignment.book, assignment.name
        self.assignment = assignment
        self.students = (
            list(assignment.students) if student is None else [assignment.student(student).id]
        )
        self.history = history.load(book, name, student)
        self.saved = marks.saved(book, name, self.history.attempts if student else None)
        self.rules = Rules(assignment.questions, assignment.policy, self.history.rubric)

    def __iter__(self) -> Iterator[Score]:
        """By id. Each is worked out when it is reached, so a large class takes little memory."""
        return map(self.of, self.students)

    def of(self, student: str, attempt: Attempt | None = None) -> Score:
        """By default, for the attempt that counts."""
        own = self.history.of(student)
        attempt = attempt or own.counting
        work = self.current_work(attempt) if attempt else None
        return score_attempt(self.rules, self.assignment.students[student], own, attempt, work)

    def variant_of(self, student: str, attempt: Attempt | None) -> str:
        """The data that the attempt is marked on."""
        return self.history.of(student).variant_for(attempt, self.assignment.codes[student])

    def is_current(self, attempt: Attempt) -> bool:
        """Whether it has marks for the present settings, and for its owner's data."""
        saved = self.saved.get(attempt.id)
        return (
            saved is not None
            and saved.scheme.marks_like(self.assignment.scheme)
            and saved.variant == self.variant_of(attempt.student or "", attempt)
        )

    def current_work(self, attempt: Attempt) -> MarkedWork | None:
        if not self.is_current(attempt):
            return None
        return marks.work_of(self.assignment.book, attempt.id, self.saved[attempt.id].serial)

    def are_outdated(self) -> bool:
        """Whether an edit of the course's files has outdated any marks that count."""
        counting = (self.history.of(student).counting for student in self.students)
        saved = (self.saved.get(attempt.id) for attempt in counting if attempt)
        return any(each and not each.scheme.marks_like(self.assignment.scheme) for each in saved)

    def access(self, student: str, now: float) -> Access:
        return access(self.rules.policy, self.history.of(student), self.history.published, now)

    def feedback(self, score: Score, access: Access | None = None) -> Feedback:
        """As a student with this access sees it; by default, as staff do."""
        problem_set = self.assignment.problem_set(self.variant_of(score.student.id, score.attempt))
        full = access.full_feedback if access else True
        solutions = access.solutions if access else self.history.published
        return Feedback(self.assignment.info, score, problem_set, full, solutions)

    def empty_summary(self) -> Summary:
        assignment = self.assignment
        flagger = Flagger(
            assignment.info,
            assignment.policy,
            self.history,
            assignment.codes,
            releases.key_numbers(assignment.book, assignment.name),
            assignment.release.original,
        )
        return Summary(assignment.info, flagger)

    def summary(self) -> Summary:
        summary = self.empty_summary()
        for score in self:
            summary.add(score)
        return summary


def score_of(assignment: Assignment, student: str) -> Score:
    return Scores(assignment, student).of(student)
