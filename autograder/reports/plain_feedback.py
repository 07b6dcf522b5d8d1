"""Feedback as plain text, for the terminal, otter and Gradescope."""

from biograde.autograder.marking.marks import CodeError
from biograde.autograder.rendering import points, render, terminal
from biograde.autograder.reports.feedback import Feedback
from biograde.autograder.reports.solutions import solutions_text
from biograde.autograder.scoring.scores import QuestionScore, Score


def error_text(error: CodeError) -> str:
    code = f" \n    {error.code}" if error.code else ""
    return f"{error.place}: {error.failure.message}{code}"


def question_text(scored: QuestionScore) -> str:
    mark = scored.mark
    lines = [
        f"{scored.question.title}: {scored.verdict}.",
        mark.shown and f"Read: {mark.shown}",
        mark.form,
        mark.detail,
        error_text(mark.error) if mark.error else "",
        *map(terminal, scored.hints.values()),
        scored.comment,
    ]
    return "\n".join(filter(None, lines))


def total_text(score: Score) -> str:
    """Which file was graded, errors, and the answers' form. Nothing here tells right from wrong."""
    attempt, work = score.attempt, score.work
    assert attempt is not None and work is not None
    if attempt.unreadable:
        return attempt.unreadable
    lines = [f"Graded {attempt.filename}. {work.note}".strip(), *map(error_text, work.errors)]
    lines += [f"{id}: {each.mark.check}" for id, each in score.questions.items() if each.mark.check]
    if score.days_late:
        lines.append(f"Days late: {points(score.days_late)}.")
    return "\n".join(lines)


def feedback_sections(feedback: Feedback) -> list[str]:
    """All that the feedback page says, apart from figures."""
    score, assignment = feedback.score, feedback.assignment
    opening = render("feedback_opening.txt", feedback=feedback).strip()
    sections = [
        f"{assignment.title}: feedback for {score.student.name}\n\n{opening}",
        total_text(score),
    ]
    for problem in feedback.problem_set.problems if feedback.full else ():
        for item in feedback.items(problem):
            earned, worth = item.scored.points, item.scored.question.points
            share = f"{'?' if earned is None else points(earned)} of {points(worth)} points"
            ticked = "".join(f"\n- {each.text}" for each in item.scored.rubric)
            sections.append(f"{question_text(item.scored)}{ticked}\n{share}")
        if feedback.solutions:
            sections.append(f"Worked solutions: {solutions_text(problem)}")
    return sections
