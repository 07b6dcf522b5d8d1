"""The right answers for one set of data, and the known wrong ones. Computed when first needed."""

from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, cast

import numpy as np

from biograde.autograder.answers.kind import Kind
from biograde.autograder.problems import records
from biograde.autograder.problems.blame import on_behalf_of, run_hook
from biograde.autograder.problems.files import Contents, File, no_contents
from biograde.autograder.problems.forms import declared_type
from biograde.autograder.problems.hooks import Solver, signature
from biograde.autograder.problems.judging import Judge
from biograde.autograder.problems.misconceptions import Misconception, WrongSolution
from biograde.autograder.problems.parts import ValuePart
from biograde.autograder.problems.section import Section

Earlier = Sequence[Any]
"""Answers to the parts that a part follows."""


class Key:
    def __init__(
        self, section: Section, packed: records.Fields, contents: Contents = no_contents
    ) -> None:
        self.section, self.packed, self.contents = section, packed, contents
        self._parts: dict[str, PartKey] = {}
        self._kinds: dict[str, Kind] = {}

    @cached_property
    def data(self) -> Any:
        return self.section.restore(self.packed, self.contents)

    @property
    def files(self) -> list[File]:
        return [each.file for each in records.files_in(self.packed, self.contents).values()]

    @cached_property
    def source(self) -> str:
        """The data as a notebook holds it."""
        return records.source(self.packed)

    def __getitem__(self, part_id: str) -> "PartKey":
        if part_id not in self._parts:
            part = cast(ValuePart, self.section.parts[part_id])
            followed = [self[name] for name in part.follows]
            earlier = [each.answer for each in followed]
            self._parts[part_id] = PartKey(part, self.kind(part), self.data, followed, earlier)
        return self._parts[part_id]

    def kind(self, part: ValuePart) -> Kind:
        if part.id not in self._kinds:
            with on_behalf_of(part.solve, part.id):
                self._kinds[part.id] = part.kind.for_data(self.data)
        return self._kinds[part.id]

    def part_keys(self) -> Iterator["PartKey"]:
        return (self[part.id] for part in self.section.asked_of(ValuePart))


@dataclass(frozen=True)
class PartKey(Judge):
    """One part on one set of data, given the earlier answers: the key's, or a student's."""

    part: ValuePart
    kind: Kind
    data: Any
    followed: Sequence["PartKey"]
    earlier: Earlier

    def given(self, earlier: Earlier) -> "PartKey":
        return PartKey(self.part, self.kind, self.data, self.followed, earlier)

    def call(self, hook: Solver, **rules: Any) -> Any:
        """A hook may leave out the earlier answers that it does not need."""
        taken = signature(hook).taken(self.part.parameters)
        answers = [
            key.for_author(answer, declared_type(hook, n) or declared_type(self.part.solve, n))
            for n, key, answer in zip(range(1, taken), self.followed, self.earlier, strict=False)
        ]
        swapped = partial(hook, **rules) if rules else hook
        return run_hook(swapped, self.part.id, [self.data, *answers][:taken])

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

    @cached_property
    def carried(self) -> dict[WrongSolution, Any]:
        """What each misconception gives here when the earlier answers were made with it too."""
        own = {mistake.name: mistake for mistake in self.part.wrong_solutions}
        before = [
            {m.name: (m, value) for m, value in (*each.mistakes.items(), *each.carried.items())}
            for each in self.followed
        ]
        made = {}
        for name, (origin, _) in ChainMap(*before).items():
            pairs = zip(before, self.earlier, strict=True)
            redone = self.given([m[name][1] if name in m else right for m, right in pairs])
            mistake = own.get(name) or replace(origin, solve=self.part.solve, kind=None, rules={})
            # No solution was written for wrong earlier answers.
            with suppress(Exception), np.errstate(all="ignore"):
                if (value := redone.call(mistake.solve)) is not None:
                    made[mistake] = self.standard(value)
        return made

    def diagnose(self, given: Any) -> list[WrongSolution]:
        return self._matching(given, self.mistakes)

    def diagnose_carried(self, given: Any) -> list[WrongSolution]:
        return self._matching(given, self.carried)

    def diagnose_repeated(self, given: Any, made: Sequence[Misconception]) -> list[WrongSolution]:
        """Those of a student's earlier mistakes that, all made again here, give this answer."""
        taken = signature(self.part.solve).rules
        again = [each for each in made if each.rules.keys() & taken]
        rules = {name: rule for each in again for name, rule in each.rules.items() if name in taken}
        if not rules:
            return []
        solve = self.part.solve
        # No solution was written for these rules together.
        with suppress(Exception), np.errstate(all="ignore"):
            if self.kind.credit(given, self.standard(self.call(solve, **rules))) == 1:
                shortcuts = [each for each in again if each.shortcut]
                return [
                    each.solved_by(self.part, partial(solve, **rules))
                    for each in shortcuts or again
                ]
        return []

    def _matching(self, given: Any, made: Mapping[WrongSolution, Any]) -> list[WrongSolution]:
        return [each for each, wrong in made.items() if self.is_explained(given, each, wrong)]
