"""The inputs on which a student's function is called. The whole class shares them."""

import copy
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from types import SimpleNamespace
from typing import Any, get_type_hints

import numpy as np
from msgspec import Struct

from biograde.autograder.answers.kind import Kind
from biograde.autograder.answers.plain import to_plain_unbounded
from biograde.autograder.problems import records
from biograde.autograder.problems.blame import AuthorError, on_behalf_of, place_of, run_hook
from biograde.autograder.problems.hooks import Solver, innermost, signature
from biograde.autograder.problems.judging import Judge
from biograde.autograder.problems.misconceptions import WrongSolution
from biograde.autograder.problems.parts import FunctionPart

_ROUNDING = 1e-9
_CONSTANTS = 20


class Inputs(Struct, frozen=True):
    """As stored: each case is a packed record."""

    example: records.Fields
    hidden: list[records.Fields]
    edges: list[str]
    """What is special about each of the first hidden cases."""


@dataclass(frozen=True)
class Case(Judge):
    part: FunctionPart
    packed: records.Fields

    @cached_property
    def data(self) -> Any:
        return _as_record(self.part, records.unpack(self.packed))

    @cached_property
    def kind(self) -> Kind:  # type: ignore[override]
        with on_behalf_of(self.part.solve, self.part.id):
            return self.part.kind.for_data(self.data)

    @cached_property
    def arguments(self) -> tuple[Any, ...]:
        """All of the case that a student's code is given."""
        fields = signature(self.part.solve).defaults | records.fields_of(self.data)
        if files := records.files_in(self.packed).keys() & self.part.parameters:
            raise TypeError(
                f"{self.part.id} takes {files.pop()}, which is a file. A function takes values: "
                "give it `cases=` that hold them"
            )
        if missing := [name for name in self.part.parameters if name not in fields]:
            raise AuthorError(
                f"the function {self.part.id} takes {missing[0]}, but a case has only the fields "
                f"{', '.join(self.packed)}. Rename the parameter, or give cases=, edges= and "
                "example= that have it.",
                self.part.place,
            )
        return tuple(fields[name] for name in self.part.parameters)

    @cached_property
    def literals(self) -> list[str]:
        packed = records.pack(dict(zip(self.part.parameters, self.arguments, strict=True)))
        return [records.literal(value) for value in packed.values()]

    @cached_property
    def as_call(self) -> str:
        return f"{self.part.id}({', '.join(self.literals)})"

    def call(self, hook: Solver) -> Any:
        taken = signature(hook).taken(self.part.parameters)
        return run_hook(hook, self.part.id, copy.deepcopy(self.arguments[:taken]))

    def result(self, solve: Solver) -> Any:
        return self.standard(self.call(solve))

    def credit(self, given: Any) -> float:
        """Only a scored function earns a share of one input."""
        if given is None:
            return 0.0
        if self.part.scorer is None:
            return float(super().credit(given) == 1)
        share = float(self.ask(self.part.scorer, given))
        if not -_ROUNDING <= share <= 1 + _ROUNDING:
            raise AuthorError(
                f"the score of {self.part.id} is {share:g}. Keep it from 0 to 1.",
                place_of(self.part.scorer),
            )
        return 1.0 if share > 1 - _ROUNDING else max(0.0, share)


def _as_record(part: FunctionPart, fields: records.Fields) -> Any:
    """A case in the class that its author gave it, if that can be told and still fits."""
    written = (type(case) for case in (*part.edges.values(), part.example) if case is not None)
    for record in (_returned_by(part.cases), *written):
        if isinstance(record, type) and not issubclass(record, dict):
            with suppress(TypeError):
                return record(**fields)
    return SimpleNamespace(**fields)


def _returned_by(draw: Solver) -> Any:
    try:
        return get_type_hints(innermost(draw)).get("return")
    except NameError:
        return None


@dataclass(frozen=True, eq=False)
class Suite:
    part: FunctionPart
    inputs: Inputs

    @cached_property
    def example(self) -> Case:
        return Case(self.part, self.inputs.example)

    @cached_property
    def hidden(self) -> list[Case]:
        return [Case(self.part, packed) for packed in self.inputs.hidden]

    @cached_property
    def answers(self) -> list[Any]:
        return [case.answer for case in self.hidden]

    def credits(self, given: list[Any]) -> list[float]:
        return [case.credit(result) for case, result in zip(self.hidden, given, strict=True)]

    @cached_property
    def mistakes(self) -> dict[WrongSolution, list[Any]]:
        """Each misconception's results; None on a case where it breaks down."""
        return {m: [_try(case, m) for case in self.hidden] for m in self.part.wrong_solutions}

    def _explains(self, mistake: WrongSolution, given: list[Any]) -> bool:
        return all(
            result is not None and case.is_explained(result, mistake, wrong)
            for case, result, wrong in zip(self.hidden, given, self.mistakes[mistake], strict=True)
            if wrong is not None
        )

    def diagnose(self, given: list[Any]) -> list[WrongSolution]:
        """The misconceptions that explain every result, and are not simply right."""
        return [
            mistake
            for mistake in self.mistakes
            if self._explains(mistake, given) and self.shows(mistake)
        ]

    @cached_property
    def constant_credit(self) -> float:
        """The most that a function earns that always returns one of the right results."""
        shares = []
        for answer in self.answers[:_CONSTANTS]:
            plain = to_plain_unbounded(answer)
            shares.append(sum(_credit_for(case, plain) for case in self.hidden) / len(self.hidden))
        return self.credit_for_share(max(shares))

    def credit_for_share(self, share: float) -> float:
        return share if self.part.scorer else self.example.kind.beyond_chance(share)

    def shows(self, mistake: WrongSolution) -> bool:
        return any(
            value is not None
            and case.credit(value) < 1
            and case.credit(case.kind.rounded(value)) < 1
            for case, value in zip(self.hidden, self.mistakes[mistake], strict=True)
        )


def _credit_for(case: Case, plain: Any) -> float:
    try:
        return case.credit(case.kind.read(plain))
    except Exception:  # If a judge raises this, `verify` says so with the answer that caused it.
        return 0.0


def _try(case: Case, mistake: WrongSolution) -> Any:
    try:
        with np.errstate(all="ignore"):
            value = case.call(mistake.solve)
        return None if value is None else case.standard(value)
    except (ArithmeticError, ValueError):
        return None
