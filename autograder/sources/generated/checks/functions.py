"""Check the marking of a function on one set of hidden inputs."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from biograde.autograder.answers.plain import to_plain
from biograde.autograder.marking.marks import Mark
from biograde.autograder.problems.authoring import Problem
from biograde.autograder.problems.listing import published_code
from biograde.autograder.problems.suite import Case, Suite
from biograde.autograder.sandbox.protocol import Result, Trial
from biograde.autograder.sources.generated.checks import handouts
from biograde.autograder.sources.generated.checks.findings import Fault, Findings
from biograde.autograder.sources.generated.checks.precision import rounding_remedy
from biograde.autograder.sources.generated.checks.probing import Probe
from biograde.autograder.sources.generated.function import fits_in_prompt, worked_example
from biograde.autograder.sources.generated.function_marks import mark_function, read_result

_ENTRIES = 6
_PROBED_CASES = 10
_LITTLE = 0.4


def examine_suite(
    suite: Suite, findings: Findings, problem: Problem | None = None, *, quick: bool = False
) -> None:
    """With the `problem`, what students are shown of the function is checked too."""
    part = suite.part

    def fail(what: str, remedy: str) -> None:
        findings.fail(Fault(part.place, what, remedy))

    if _mark(suite, [case.kind.rounded(case.answer) for case in suite.hidden]).credit < 1:
        remedy = "Return whole answers, ask for more digits, or widen the tolerance."
        remedy = rounding_remedy(part.kind, suite.answers, remedy)
        fail(f"the solution of {part.id}, rounded as asked, does not get full marks", remedy)
    if _mark(suite, [None] * len(suite.hidden)).credit:
        fail(f"a {part.id} that returns nothing earns marks", "Make its type refuse None.")
    for mistake, results in suite.mistakes.items():
        if mistake.name in _mark(suite, results).misconceptions:
            findings.named[part.id, mistake.name] += 1
        else:
            remedy = "Have it return a whole answer, or None where it cannot be made."
            fail(f"{mistake.name} is not named at {part.id}", remedy)
    if quick:
        return
    if _mark(suite, [case.result(part.solve) for case in suite.hidden]).credit < 1:
        what = f"{part.id} has another result each time that it is worked out"
        fail(what, "Give its random numbers a fixed seed, or put them into the case.")
    for case in suite.hidden[: len(suite.inputs.edges) + _PROBED_CASES]:
        given = dict(zip(part.parameters, case.arguments, strict=True))
        source = problem.source if problem else Path(part.place)
        probe = Probe(case, given, partial(_credit, case), findings, source)
        probe.run(_ENTRIES)
        if problem and problem.own_code:
            probe.try_other_ties()
    if problem:
        _examine_shown(suite, problem, findings)


def _mark(suite: Suite, results: Sequence[Any]) -> Mark:
    hidden = [Result(to_plain(value)) for value in results]
    return mark_function(suite, [Trial([Result(to_plain(suite.example.answer))], hidden)])


def _credit(case: Case, value: Any) -> float:
    return case.credit(read_result(case, Result(value))[0])


def _examine_shown(suite: Suite, problem: Problem, findings: Findings) -> None:
    part, code = suite.part, published_code(problem, suite.part)
    worked_example(suite, code)
    if problem.own_code:
        handouts.try_self_check(suite.example)
        handouts.try_function_starter(suite, findings)
    if not fits_in_prompt(suite):
        what = f"the prompt of {part.id} shows no example, as a drawn case is too long"
        findings.notes[Fault(part.place, what, "Give it a small example=.")] = None
    if part.scorer and suite.constant_credit > _LITTLE:
        what = f"a {part.id} that returns a constant earns over {_LITTLE:.0%}"
        remedy = "Score only what lies beyond chance, as in max(0, 2 * accuracy - 1)."
        findings.notes[Fault(part.place, what, remedy)] = None
    if problem.own_code and not _stands_alone(suite, code):
        what = f"students will get no solution of {part.id} that runs on its own"
        remedy = "Import its helpers by name, or write one in the problem's student.py."
        findings.notes[Fault(part.place, what, remedy)] = None


def _stands_alone(suite: Suite, code: str) -> bool:
    variables: dict[str, Any] = {"__name__": "__main__"}
    try:
        exec(code, variables)
        result = suite.hidden[-1].result(variables[suite.part.id])
    except Exception:
        return False
    return "from biograde" not in code and suite.hidden[-1].credit(result) == 1
