"""Check the code that a handout holds for a part: its self-check and its starter code."""

import copy
import io
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from types import FrameType
from typing import Any

import numpy as np

from biograde.autograder.answers.carried import source_of
from biograde.autograder.answers.plain import to_plain
from biograde.autograder.answers.selfcheck import KINDS
from biograde.autograder.problems.blame import on_behalf_of
from biograde.autograder.problems.judging import Judge
from biograde.autograder.problems.key import PartKey
from biograde.autograder.problems.parts import AutomaticPart
from biograde.autograder.problems.records import fields_of
from biograde.autograder.problems.suite import Suite
from biograde.autograder.sources.generated.checks.findings import Fault, Findings

_STARTER, _MOST_STEPS = "<starter code>", 100_000


def try_self_check(judge: Judge) -> None:
    """Make the answer type again as a notebook does, and raise whatever that would."""
    with on_behalf_of(judge.part.solve, judge.part.id):
        eval(source_of(judge.kind), dict(KINDS)).read(to_plain(judge.returned))


def try_value_starter(key: PartKey, findings: Findings) -> None:
    """A first value such as False is right on some data. It is a fault if it always is."""
    if not key.part.starter:
        return
    earlier = {each.part.id: each.returned for each in key.followed}
    tally = _solved(key.part), "starter"
    findings.tried[tally] += 1
    with _unfinished_code():
        value = _run(key.part, copy.deepcopy(fields_of(key.data) | earlier))
        if key.credit(key.standard(value)) == 1:
            findings.passed[tally] += 1
            findings.examples.setdefault(tally[0], "it was run as it stands")


def try_function_starter(suite: Suite, findings: Findings) -> None:
    if suite.part.starter:
        with _unfinished_code():
            function = _run(suite.part, {})
            results = ((c, function(*copy.deepcopy(c.arguments))) for c in suite.hidden)
            if all(case.credit(case.standard(result)) == 1 for case, result in results):
                findings.fail(_solved(suite.part))


def _solved(part: AutomaticPart) -> Fault:
    what = f"the starter code of {part.id} is a whole solution"
    return Fault(part.place, what, "Write ... where the student is to go on.")


def _run(part: AutomaticPart, given: dict[str, Any]) -> Any:
    variables = {"__name__": "__main__", "np": np, **given}
    exec(compile(part.starter, _STARTER, "exec"), variables)
    return variables[part.id]


@contextmanager
def _unfinished_code() -> Iterator[None]:
    """It may well fail, print, or loop for ever."""
    steps, before = 0, sys.gettrace()

    def count(frame: FrameType, *_: Any) -> Callable[..., Any] | None:
        nonlocal steps
        if frame.f_code.co_filename != _STARTER:
            return None
        if (steps := steps + 1) > _MOST_STEPS:
            raise SystemExit
        return count

    sys.settrace(count)
    try:
        with suppress(Exception, SystemExit), redirect_stdout(io.StringIO()):
            yield
    finally:
        sys.settrace(before)
