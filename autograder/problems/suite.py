"""The inputs on which a student's function is called. The whole class shares them."""

import copy
from dataclasses import dataclass
from functools import cached_property
from types import SimpleNamespace
from typing import Any

import numpy as np
from msgspec import Struct

from biograde.autograder.answers.kind import Kind
from biograde.autograder.answers.plain import to_plain
from biograde.autograder.problems import records
from biograde.autograder.problems.authoring import FunctionPart, Solver
from biograde.autograder.problems.misconceptions import WrongSolution


class Inputs(Struct, frozen=True):
    """As stored: each case is a packed record."""

    example: records.Fields
    hidden: list[records.Fields]
    edges: list[str]
    """What is special about each of the first hidden cases."""


@dataclass(frozen=True)
class Case:
    arguments: tuple[Any, ...]
    kind: Kind

    def result(self, solve: Solver) -> Any:
        return self.kind.read(to_plain(solve(*copy.deepcopy(self.arguments))))


@dataclass(frozen=True, eq=False)
class Suite:
    part: FunctionPart
    inputs: Inputs

    def _case(self, packed: records.Fields) -> Case:
        fields = records.unpack(packed)
        arguments = tuple(fields[name] for name in self.part.parameters)
        return Case(arguments, self.part.kind.for_data(SimpleNamespace(**fields)))

    @cached_property
    def example(self) -> Case:
        return self._case(self.inputs.example)

    @cached_property
    def example_arguments(self) -> list[str]:
        return [records.literal(self.inputs.example[name]) for name in self.part.parameters]

    @cached_property
    def example_answer(self) -> Any:
        return self.example.result(self.part.solve)

    @cached_property
    def hidden(self) -> list[Case]:
        return [self._case(packed) for packed in self.inputs.hidden]

    @cached_property
    def answers(self) -> list[Any]:
        return [case.result(self.part.solve) for case in self.hidden]

    @cached_property
    def mistakes(self) -> dict[WrongSolution, list[Any]]:
        """Each misconception's results; None on a case where it breaks down."""
        return {m: [_try(case, m) for case in self.hidden] for m in self.part.wrong_solutions}

    def agreement(self, given: list[Any], wanted: list[Any]) -> list[bool]:
        return [
            ours is not None and theirs is not None and case.kind.credit(theirs, ours) == 1
            for case, theirs, ours in zip(self.hidden, given, wanted, strict=True)
        ]

    def diagnose(self, given: list[Any]) -> list[WrongSolution]:
        """The misconceptions that explain every result, and are not simply right."""
        return [
            mistake
            for mistake, wrong in self.mistakes.items()
            if sum(self.agreement(given, wrong)) == sum(value is not None for value in wrong)
            and self.shows(mistake)
        ]

    def shows(self, mistake: WrongSolution) -> bool:
        wrong = self.mistakes[mistake]
        return any(
            value is not None
            and case.kind.credit(value, right) < 1
            and case.kind.credit(case.kind.rounded(value), right) < 1
            for case, value, right in zip(self.hidden, wrong, self.answers, strict=True)
        )


def _try(case: Case, mistake: WrongSolution) -> Any:
    try:
        with np.errstate(all="ignore"):
            return case.result(mistake.solve)
    except (ArithmeticError, ValueError):
        return None
