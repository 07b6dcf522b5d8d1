"""A student's feedback page."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from biograde.autograder.marking.marks import FailingInput, Verdict
from biograde.autograder.marking.question import (
    AssignmentInfo,
    Explanation,
    ProblemSet,
    ProblemVariant,
    Question,
    Solution,
)
from biograde.autograder.markup import Pictures, no_pictures
from biograde.autograder.rendering import render
from biograde.autograder.reports.mark_lines import MarkLine, mark_lines
from biograde.autograder.reports.solutions import solution_of
from biograde.autograder.scoring.scores import QuestionScore, Score


@dataclass(frozen=True)
class Item:
    """What templates/marked.html shows for one question."""

    scored: QuestionScore
    prompt: str
    explanation: Explanation
    solution: Solution | None
    failing: FailingInput | None
    """The mark's own, if the reader may see it. Nothing else may show that of the mark."""

    @property
    def lines(self) -> list[MarkLine]:
        return mark_lines(self.scored)


@dataclass(frozen=True)
class Feedback:
    """What templates/feedback_body.html shows. Without marked work, it has only the solutions."""

    assignment: AssignmentInfo
    score: Score
    problem_set: ProblemSet
    full: bool
    """Without it, only errors and the answers' form: nothing that tells right from wrong."""
    solutions: bool
    pictures: Pictures = no_pictures
    class_closed: bool = False
    """Without it, no hidden input and no function's code."""

    @property
    def has_answers(self) -> bool:
        attempt = self.score.attempt
        return bool(attempt and not attempt.unreadable and self.score.questions)

    def solution(self, question: Question) -> Solution | None:
        return solution_of(question, self.class_closed)

    def items(self, problem: ProblemVariant) -> list[Item]:
        scores = self.score.questions
        return items(problem, scores, solutions=self.solutions, class_closed=self.class_closed)


def feedback_page(feedback: Feedback, clock: Callable[[float], str]) -> str:
    title = f"{feedback.assignment.title}: feedback for {feedback.score.student.name}"
    return render("feedback.html", title=title, feedback=feedback, clock=clock)


def _solution_beside(
    scored: QuestionScore, question: Question, class_closed: bool
) -> Solution | None:
    if scored.mark.verdict == Verdict.FAULT or not (found := solution_of(question, class_closed)):
        return None
    # A mark by the rubric lists the items as staff have them now, which the author's may not be.
    return replace(found, must_show=()) if scored.rubric or scored.missed else found


def items(
    problem: ProblemVariant,
    scores: Mapping[str, QuestionScore],
    *,
    solutions: bool,
    class_closed: bool = False,
) -> list[Item]:
    """For those of the problem's questions that have a score."""
    return [
        Item(
            scored,
            question.prompt(),
            question.explain(scored.mark),
            _solution_beside(scored, question, class_closed) if solutions else None,
            scored.mark.failing if class_closed else None,
        )
        for question in problem.questions
        if (scored := scores.get(question.info.id))
    ]
