"""Mark the parts that ask for a function."""

from collections.abc import Sequence
from typing import Any

from biograde.autograder.answers.kind import Unreadable, clip
from biograde.autograder.answers.plain import to_plain
from biograde.autograder.marking.marks import MAX_SHOWN, CodeError, Mark, Verdict, best, failed
from biograde.autograder.problems.suite import Case, Suite
from biograde.autograder.sandbox.protocol import Result, Trial


def mark_function(suite: Suite, trials: Sequence[Trial]) -> Mark:
    """The better definition counts, or the last if its results could be guessed."""
    marks = [
        _mark_trial(suite, trial) for trial in trials[-1 if suite.example.kind.chance else 0 :]
    ]
    return best(marks)


def _read(case: Case, result: Result) -> tuple[Any, str]:
    """A result in standard form, and what is amiss with its form."""
    if result.failure:
        return None, ""
    if result.value is None:
        return None, "The function returns nothing. Use return, not print."
    try:
        value = case.kind.read(result.value)
    except Unreadable as error:
        return None, str(error)
    return value, case.kind.flaw(value)


def _mark_trial(suite: Suite, trial: Trial) -> Mark:
    # Only the example is ever shown: what comes of a hidden input could give that input away.
    example, form = _read(suite.example, trial.examples[0])
    given = [
        _read(case, result)[0] for case, result in zip(suite.hidden, trial.hidden, strict=True)
    ]
    passed = suite.agreement(given, suite.answers)
    shown = "" if example is None else clip(suite.example.kind.show(example), MAX_SHOWN)
    detail = f"Right on {sum(passed)} of {len(passed)} hidden inputs."
    failure = next((r.failure for r in [*trial.examples, *trial.hidden] if r.failure), None)
    check = f"{CodeError(failure).place}: {failure.message}" if failure else form
    if all(passed):
        return Mark(Verdict.CORRECT, 1.0, to_plain(example), shown, detail=detail, check=check)

    edges = [edge for edge, right in zip(suite.inputs.edges, passed, strict=False) if not right]
    if edges and any(passed):
        detail += f" Among those that failed: {'; '.join(edges)}."
    credit = suite.example.kind.beyond_chance(sum(passed) / len(passed))
    if mistakes := suite.diagnose(given):
        verdict = Verdict.MISCONCEPTION
    elif credit:
        verdict = Verdict.PARTLY
    elif failure:
        verdict = failed(failure)
    else:
        verdict = Verdict.UNREADABLE if all(value is None for value in given) else Verdict.WRONG
    names = tuple(mistake.name for mistake in mistakes)
    return Mark(
        verdict,
        credit,
        to_plain(example),
        shown,
        form,
        detail,
        names,
        CodeError(failure) if failure else None,
        check=check,
    )
