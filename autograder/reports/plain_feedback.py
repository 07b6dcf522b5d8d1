"""Feedback as plain text, for the terminal, otter and Gradescope."""

from biograde.autograder.marking.marks import CodeError
from biograde.autograder.rendering import points, terminal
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
