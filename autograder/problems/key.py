"""The right answers for one set of data, and the known wrong ones. Computed when first needed."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, cast

import numpy as np

from biograde.autograder.answers.kind import Kind
from biograde.autograder.answers.plain import to_plain_unbounded
from biograde.autograder.problems import records
from biograde.autograder.problems.authoring import Rejected, Solver, ValuePart
from biograde.autograder.problems.misconceptions import WrongSolution
from biograde.autograder.problems.section import Section

Earlier = Sequence[Any]
"""Answers to the parts that a part follows."""


class Key:
    def __init__(self, section: Section, packed: records.Fields) -> None:
        self.section, self.packed = section, packed
        self._parts: dict[str, PartKey] = {}
        self._kinds: dict[str, Kind] = {}

    @cached_property
    def data(self) -> Any:
        return self.section.restore(self.packed)

    @cached_property
    def source(self) -> str:
        """The data as a notebook holds it."""
        return records.source(self.packed)

    def __getitem__(self, part_id: str) -> "PartKey":
        if part_id not in self._parts:
            part = cast(ValuePart, self.section.parts[part_id])
            earlier = [self[name].answer for name in part.follows]
            self._parts[part_id] = PartKey(part, self.kind(part), self.data, earlier)
        return self._parts[part_id]

    def kind(self, part: ValuePart) -> Kind:
        if part.id not in self._kinds:
            self._kinds[part.id] = part.kind.for_data(self.data)
        return self._kinds[part.id]

    def part_keys(self) -> Iterator["PartKey"]:
        return (self[part.id] for part in self.section.asked_of(ValuePart))


@dataclass(frozen=True)
class PartKey:
    """One part on one set of data, given the earlier answers: the key's, or a student's."""

    part: ValuePart
    kind: Kind
    data: Any
    earlier: Earlier

    def given(self, earlier: Earlier) -> "PartKey":
        return PartKey(self.part, self.kind, self.data, earlier)

    def call(self, hook: Solver) -> Any:
        """A hook may leave out the earlier answers that it does not need."""
        return hook(self.data, *self.earlier[: _positional(hook) - 1])

    def standard(self, value: Any) -> Any:
        return self.kind.read(to_plain_unbounded(value))

    @cached_property
    def answer(self) -> Any:
        try:
            return self.standard(self.call(self.part.solve))
        except Rejected as error:
            error.part = self.part.id
            raise

    @cached_property
    def alternatives(self) -> list[Any]:
        found = self.call(self.part.alternatives) if self.part.alternatives else ()
        return [self.standard(value) for value in found]

    @cached_property
    def mistakes(self) -> dict[WrongSolution, Any]:
        """What each misconception that can be made here gives, even if that is the right answer."""
        made = {}
        for mistake in self.part.wrong_solutions:
            # A wrong method may well break down on data that the right one handles.
            with suppress(ArithmeticError, ValueError), np.errstate(all="ignore"):
                if (value := self.call(mistake.solve)) is not None:
                    made[mistake] = self.standard(value)
        return made

    def credit(self, given: Any) -> float:
        best = self.kind.credit(given, self.answer)
        if best < 1:
            checker = self.part.checker
            if checker and not self.kind.flaw(given) and checker(self.data, given):
                return 1.0
            best = max([best, *(self.kind.credit(given, other) for other in self.alternatives)])
        return best

    def diagnose(self, given: Any) -> list[WrongSolution]:
        return [
            mistake
            for mistake, wrong in self.mistakes.items()
            if (mistake.kind.for_data(self.data) if mistake.kind else self.kind).credit(
                given, wrong
            )
            == 1
        ]


def _positional(hook: Solver) -> int:
    """How many arguments the hook still takes by position."""
    if isinstance(hook, partial):
        return _positional(hook.func) - len(hook.args)
    return hook.__code__.co_argcount
