"""Feedback as plain text, for the terminal, otter and Gradescope."""

from collections.abc import Iterator

from biograde.autograder.marking.marks import CodeError, FailingInput
from biograde.autograder.marking.question import ProblemVariant, QuestionInfo
from biograde.autograder.rendering import points, render, terminal
from biograde.autograder.reports.feedback import Feedback
from biograde.autograder.reports.mark_lines import mark_lines
from biograde.autograder.reports.solutions import data_text, solutions_text
from biograde.autograder.scoring.scores import QuestionScore, Score


def heading(question: QuestionInfo) -> str:
    return f"{question.number} {question.title}".strip()


def error_text(error: CodeError) -> str:
    code = f" \n    {error.code}" if error.code else ""
    return f"{error.place}: {error.failure.message}{code}"


def question_text(scored: QuestionScore, failing: FailingInput | None = None) -> str:
    """Pass the mark's failing input only for staff, or for a student who may see it."""
    mark, worth = scored.mark, scored.question.points
    lines = [
        f"{heading(scored.question)}: {scored.verdict}.",
        mark.shown and f"Read: {mark.shown}",
        mark.form,
        mark.detail,
        _failing_text(failing) if failing else "",
        error_text(mark.error) if mark.error else "",
        *map(terminal, scored.hints.values()),
        *(f"{line.signed} {line.text}" for line in mark_lines(scored)),
        *(f"Missed: {item.text} ({points(item.share * worth)})" for item in scored.missed),
        scored.comment,
    ]
    return "\n".join(filter(None, lines))


def _failing_text(failing: FailingInput) -> str:
    return (
        f"The smallest input on which it fails: {failing.call}\n"
        f"Expected: {failing.expected}\nYour function: {failing.actual}"
    )


def total_text(score: Score) -> str:
    """Which file was graded, errors, and the answers' form. Nothing here tells right from wrong."""
    attempt, work = score.attempt, score.work
    if attempt is None:
        return "We have no work from you."
    if attempt.unreadable or work is None:
        return attempt.unreadable or "Your work is not graded yet."
    lines = [f"Graded {attempt.filename}. {work.note}".strip(), *work.departures]
    lines += map(error_text, work.errors)
    lines += [
        f"{heading(each.question)} ({id}): {each.mark.check}"
        for id, each in score.questions.items()
        if each.mark.check
    ]
    if score.days_late:
        lines.append(f"Days late: {points(score.days_late)}.")
    return "\n".join(lines)


def feedback_sections(feedback: Feedback) -> list[str]:
    """All that the feedback page says, apart from figures."""
    score, assignment = feedback.score, feedback.assignment
    opening = render("feedback_opening.txt", feedback=feedback).strip()
    sections = [
        f"{assignment.title}: feedback for {score.student.name}\n\n{opening}".strip(),
        total_text(score),
    ]
    for problem in feedback.problem_set.problems:
        sections += _problem_sections(feedback, problem)
    return sections


def _problem_sections(feedback: Feedback, problem: ProblemVariant) -> Iterator[str]:
    items = feedback.items(problem) if feedback.full and feedback.has_answers else []
    if items or feedback.solutions:
        yield data_text(problem)
    for item in items:
        earned, worth = item.scored.points, item.scored.question.points
        share = f"{'?' if earned is None else points(earned)} of {points(worth)} points"
        yield f"{question_text(item.scored, item.failing)}\n{share}"
    if feedback.solutions:
        yield f"Worked solutions: {solutions_text(problem, feedback.solution)}"
