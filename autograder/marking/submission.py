"""Mark all that a submission answered."""

from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from biograde.autograder.marking.answers import Answers
from biograde.autograder.marking.marks import CodeError, Mark, MarkedWork, Verdict, failed
from biograde.autograder.marking.question import ProblemSet
from biograde.autograder.sandbox.protocol import Failure


def mark_submission(
    problem_set: ProblemSet, answers: Answers, standing: Mapping[str, Mark] = {}
) -> MarkedWork:
    """The marks in `standing` are kept as they are."""
    marks: dict[str, Mark] = {}
    for question in problem_set.questions():
        id = question.info.id
        marks[id] = standing.get(id) or _explained(question.mark(answers, marks), answers, id)
    errors = [_with_code(failure, answers) for failure in answers.outcome.failures]
    return MarkedWork(marks, errors, answers.note, answers.departures)


def marked_alike(questions: Iterable[str], mark: Mark) -> MarkedWork:
    """For a submission that could not be read or run."""
    return MarkedWork(dict.fromkeys(questions, mark))


def _explained(mark: Mark, answers: Answers, question: str) -> Mark:
    """Attach the failure that cost this question its marks, if there is one."""
    if mark.verdict == Verdict.BLANK and (hint := answers.hints.get(question)):
        return replace(mark, form=hint, check=hint)
    if mark.error:
        return replace(mark, error=_with_code(mark.error.failure, answers))
    # A function that could be called is not explained by a cell, and its mark has a detail.
    explained = mark.credit == 1 or mark.detail or mark.verdict == Verdict.FAULT
    if explained and mark.verdict != Verdict.AWAITING:
        return mark
    own = answers.cells.get(question, ())
    failure = next((f for f in answers.outcome.failures if f.cell in own), None)
    if failure is None:
        return mark
    unanswered = mark.verdict in (Verdict.BLANK, Verdict.UNREADABLE)
    verdict = failed(failure) if unanswered else mark.verdict
    return replace(mark, verdict=verdict, error=_with_code(failure, answers))


def _with_code(failure: Failure, answers: Answers) -> CodeError:
    return CodeError(failure, answers.lines.get(f"{failure.cell}:{failure.line}", ""))
