"""A part's limits on cost, and its barred routines: what the sandbox is told, and the marks."""

import copy
import threading
from collections.abc import Callable, Sequence
from functools import partial

from msgspec.structs import replace

from biograde.autograder.marking.answers import Answers
from biograde.autograder.marking.marks import Mark, Verdict
from biograde.autograder.problems.restrictions import named
from biograde.autograder.problems.suite import Case, Suite
from biograde.autograder.sandbox.costs import seconds_of, with_peak, yardstick
from biograde.autograder.sandbox.protocol import Allowance, Result

LEAST_SECONDS = 0.1
"""Each call gets this besides, so that a small input does not turn on noise."""
_OVER = {
    "timeout": "Too slow",
    "slow": "Too slow",
    "memory": "Too much memory",
    "bulky": "Too much memory",
}
_measuring = threading.Lock()


def allowance_for(suite: Suite) -> Allowance | None:
    limits = suite.part.restrictions
    if not (limits.time or limits.memory):
        return None

    def call(case: Case) -> Callable[[], object]:
        return partial(suite.part.solve, *copy.deepcopy(case.arguments))

    seconds, peaks = [], []
    with _measuring:  # Tracing memory slows every thread.
        for case in suite.hidden:
            if limits.time:
                own = min(seconds_of(call(case)) for _ in range(3))
                seconds.append(limits.time * own + LEAST_SECONDS)
            if limits.memory:
                peaks.append(int(limits.memory * with_peak(call(case))[1]) + 1024 * limits.spare_kb)
        return Allowance(seconds, peaks, yardstick())


def over_limit(result: Result) -> str:
    """Such a call says nothing of whether the function is right."""
    return _OVER.get(result.failure.cause, "") if result.failure else ""


def limits_passed(results: Sequence[Result]) -> str:
    over = [words for result in results if (words := over_limit(result))]
    return "".join(f" {words} on {over.count(words)}." for words in dict.fromkeys(over))


def judged_unaided(part: str, answers: Answers, judge: Callable[[Answers], Mark]) -> Mark:
    """An answer earns what it does without the barred routines."""
    mark = judge(answers)
    if not (unaided := answers.outcome.unaided.get(part)):
        return mark
    outcome = replace(answers.outcome, values={part: unaided.values}, trials={part: unaided.trials})
    own = judge(replace(answers, outcome=outcome))
    # Whether the student is told must not turn on the key, as they are told before the close.
    found = [*answers.outcome.values.get(part, ()), *answers.outcome.trials.get(part, ())]
    if any(each in found for each in (*unaided.values, *unaided.trials)):
        return own
    routines = named(unaided.routines).replace("`", "")
    words = f"This answer comes from {routines}, which this part may not use."
    credit = min(own.credit, mark.credit)
    verdict = mark.verdict if credit == 1 else Verdict.PARTLY if credit else Verdict.WRONG
    return replace(mark, verdict=verdict, credit=credit, detail=words, check=words, rounded="")
