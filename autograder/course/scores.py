"""Read what scoring needs from the gradebook, and ask it."""

import copy
from collections.abc import Iterator, Mapping
from functools import cached_property

from biograde.autograder.course.assignment import Assignment
from biograde.autograder.course.pictures import pictures_in
from biograde.autograder.gradebook import history, links, marks, releases
from biograde.autograder.gradebook.marks import Saved
from biograde.autograder.marking.marks import MarkedWork
from biograde.autograder.marking.question import ProblemSet
from biograde.autograder.markup import Pictures
from biograde.autograder.reports.attempts import AttemptRow, attempt_row
from biograde.autograder.reports.feedback import Feedback
from biograde.autograder.reports.flags import Flagger
from biograde.autograder.reports.summary import Summary
from biograde.autograder.scoring.access import Access, access
from biograde.autograder.scoring.attempts import Attempt
from biograde.autograder.scoring.evidence import in_order
from biograde.autograder.scoring.final import final_score
from biograde.autograder.scoring.history import History
from biograde.autograder.scoring.scores import Rules, Score, score_attempt
from biograde.autograder.student import Role


class Scores:
    """The whole class's at one moment, or just one student's."""

    def __init__(self, assignment: Assignment, student: str | None = None) -> None:
        book, name = assignment.book, assignment.name
        self.assignment = assignment
        whole_class = student is None
        self.students = (
            list(assignment.students) if student is None else [assignment.student(student).id]
        )
        known = history.load(book, name, student)
        self._all_saved = marks.saved(book, name, None if whole_class else known.submissions())
        self._take(known)

    def _take(self, known: History) -> None:
        self.history = known
        self.rules = Rules(self.assignment.questions, self.assignment.policy, known.rubric)
        in_force = (each for each in self._all_saved if each.entry not in known.undone)
        self._saved = {(each.submission, each.variant): each for each in in_force}

    def under(self, other: History) -> "Scores":
        """The scores that another history would give."""
        twin = copy.copy(self)
        twin._take(other)
        return twin

    def __iter__(self) -> Iterator[Score]:
        """By id. Each is worked out when it is reached, so a large class takes little memory."""
        return map(self.of, self.students)

    def of(self, student: str, fresh: Mapping[int, MarkedWork] = {}) -> Score:
        """`fresh` holds marks that are newer than the stored ones, by submission."""
        return final_score(
            self.rules,
            self.assignment.students[student],
            self.history.of(student),
            lambda attempt: fresh.get(attempt.id) or self.current_work(attempt),
        )

    def of_attempt(self, student: str, attempt: Attempt) -> Score:
        """What it would get if it counted."""
        whose, own = self.assignment.students[student], self.history.of(student)
        return score_attempt(self.rules, whose, own, attempt, self.current_work(attempt))

    def attempts(self, student: str) -> list[Attempt]:
        """Oldest first, as far as is known."""
        return in_order(self.history.of(student).attempts, self.rules.policy.due)

    def attempt_rows(self, final: Score) -> list[AttemptRow]:
        id = final.student.id
        own = self.history.of(id)
        return [attempt_row(a, self.of_attempt(id, a), final, own) for a in self.attempts(id)]

    def inputs_of(self, student: str) -> object:
        """All that the student's score is made from, besides the settings."""
        own, rubric = self.history.of(student), self.history.rubric
        ticked = (item for given in own.marks.values() for mark in given for item in mark.items)
        saved = [self.saved(attempt) for attempt in own.attempts]
        return self.assignment.students[student], own, saved, [rubric.get(item) for item in ticked]

    def variant_of(self, student: str, attempt: Attempt | None) -> str:
        """The data that the attempt is marked on."""
        return self.history.variant_for(student, attempt) or self.assignment.codes[student]

    def saved(self, attempt: Attempt) -> Saved | None:
        """Which marks it has on the data that it is to be marked on."""
        return self._saved.get((attempt.id, self.variant_of(attempt.student or "", attempt)))

    def current(self, attempt: Attempt) -> Saved | None:
        """The same, if those marks are for the present settings."""
        saved = self.saved(attempt)
        return saved if saved and saved.scheme.marks_like(self.assignment.scheme) else None

    def current_work(self, attempt: Attempt) -> MarkedWork | None:
        saved = self.current(attempt)
        return saved and marks.work_of(self.assignment.book, saved)

    def are_outdated(self) -> bool:
        """Whether an edit of the course's files has left anyone without their marks."""
        present = self.assignment.scheme
        if all(saved.scheme.marks_like(present) for saved in self._saved.values()):
            return False
        attempts = (score.attempt for score in self if score.attempt and not score.work)
        return any(map(self.saved, attempts))

    @cached_property
    def _with_link(self) -> set[str]:
        return links.holders(self.assignment.book, Role.STUDENT)

    def access(self, student: str, now: float) -> Access:
        policy = self.rules.policy
        undated = policy.due is None and policy.closes is None
        can_upload = not undated or student in self._with_link
        enrolled = self.assignment.students
        return access(policy, self.history, student, now, can_upload=can_upload, enrolled=enrolled)

    def feedback(
        self, score: Score, access: Access | None, problem_set: ProblemSet | None = None
    ) -> Feedback:
        """As a student with this access sees it or, with None, as staff do."""
        variant = self.variant_of(score.student.id, score.attempt)
        if problem_set is None or problem_set.variant != variant:
            problem_set = self.assignment.problem_set(variant)
        full = access.full_feedback if access else True
        solutions = access.solutions if access else self.history.published
        class_closed = access.class_closed if access else True
        info, pictures = self.assignment.info, self.pictures(score)
        return Feedback(info, score, problem_set, full, solutions, pictures, class_closed)

    def pictures(self, score: Score) -> Pictures:
        variant = self.variant_of(score.student.id, score.attempt)
        return pictures_in(self.assignment, score.attempt, variant)

    def empty_summary(self) -> Summary:
        assignment = self.assignment
        flagger = Flagger(
            assignment.info,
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
