"""Mark the parts that ask for a function."""

from collections.abc import Collection, Sequence
from typing import Any

from biograde.autograder.answers.kind import Unreadable, clip
from biograde.autograder.answers.plain import to_plain
from biograde.autograder.marking.marks import (
    MAX_SHOWN,
    CodeError,
    FailingInput,
    Mark,
    Verdict,
    best,
    failed,
)
from biograde.autograder.problems.misconceptions import WrongSolution
from biograde.autograder.problems.suite import Case, Suite
from biograde.autograder.sandbox.protocol import Result, Trial
from biograde.autograder.sources.generated.allowance import allowance
from biograde.autograder.sources.generated.effort import is_copied, is_guessable, is_trivial
from biograde.autograder.sources.generated.restricted import limits_passed, over_limit

MAX_CALL = 10_000
"""Characters of a failing input that are kept, so that a student can run it."""


def mark_function(suite: Suite, trials: Sequence[Trial], charged: Collection[str] = ()) -> Mark:
    """The better definition counts, or the last if its results could be guessed."""
    marks = [
        _mark_trial(suite, trial, charged)
        for trial in trials[-1 if suite.example.kind.chance else 0 :]
    ]
    return best(marks)


def read_result(case: Case, result: Result) -> tuple[Any, str]:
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


def _mark_trial(suite: Suite, trial: Trial, charged: Collection[str]) -> Mark:
    # Only the example is ever shown: what comes of a hidden input could give that input away.
    example, form = read_result(suite.example, trial.examples[0])
    given = [
        read_result(case, result)[0]
        for case, result in zip(suite.hidden, trial.hidden, strict=True)
    ]
    credits = suite.credits(given)
    passed = [credit == 1 for credit in credits]
    share = sum(credits) / len(credits)
    shown = "" if example is None else clip(suite.example.kind.show(example), MAX_SHOWN)
    detail = f"Right on {sum(passed)} of {len(passed)} hidden inputs."
    if suite.part.scorer:
        detail = f"It scores {share:.0%} on average, on {len(passed)} hidden inputs."
    failure = next((r.failure for r in [*trial.examples, *trial.hidden] if r.failure), None)
    check = f"{CodeError(failure).place}: {failure.message}" if failure else form
    if all(passed):
        return Mark(Verdict.CORRECT, 1.0, to_plain(example), shown, detail=detail, check=check)

    wrong = [not (ok or over_limit(each)) for ok, each in zip(passed, trial.hidden, strict=True)]
    edges = [edge for edge, is_wrong in zip(suite.inputs.edges, wrong, strict=False) if is_wrong]
    detail += limits_passed(trial.hidden)
    if edges and any(passed):
        detail += f" Among those that failed: {'; '.join(edges)}."
    credit = suite.credit_for_share(share)
    if mistakes := suite.diagnose(given) if any(wrong) else []:
        verdict, least = Verdict.MISCONCEPTION, allowance(mistakes, charged)
        if least > credit and _took_work(suite, given, mistakes):
            credit = least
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
        failing=_smallest_failing(suite, trial, passed),
    )


def _smallest_failing(suite: Suite, trial: Trial, passed: Sequence[bool]) -> FailingInput:
    tried = zip(suite.hidden, trial.hidden, passed, strict=True)
    case, result = min(
        ((case, result) for case, result, right in tried if not right),
        key=lambda pair: len(pair[0].as_call),
    )
    value, form = read_result(case, result)
    actual = result.failure.message if result.failure else form
    if value is not None:
        actual = f"{clip(case.kind.show(value), MAX_SHOWN)}\n{form}".rstrip("\n")
    expected = clip(case.kind.show(case.answer), MAX_SHOWN)
    if not suite.part.has_one_result:
        expected += "\n(or another result that is as good)"
    return FailingInput(clip(case.as_call, MAX_CALL), expected, actual)


def _took_work(suite: Suite, given: list[Any], mistakes: Sequence[WrongSolution]) -> bool:
    """Whether the results that match the mistake are more than a constant, a copy or a guess."""
    matched = zip(suite.hidden, given, suite.mistakes[mistakes[0]], strict=True)
    results = [
        result
        for case, result, wrong in matched
        if wrong is not None
        and not (is_trivial(result) and not case.kind.chance)
        and not is_copied(result, case.arguments)
    ]
    varied = any(result != results[0] for result in results)
    return varied and not is_guessable(suite.example.kind, *results)
