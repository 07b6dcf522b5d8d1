"""A problem as one assignment sets it."""

import typing
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from biograde.autograder.errors import InputError
from biograde.autograder.problems.authoring import Problem, Rejected
from biograde.autograder.problems.files import Contents
from biograde.autograder.problems.hooks import Solver, innermost, signature
from biograde.autograder.problems.parts import P, Part
from biograde.autograder.problems.records import Fields, unpack


@dataclass(frozen=True)
class Section:
    problem: Problem
    parts: Mapping[str, Part]
    """Every part, asked or not, with the assignment's points and precision."""
    asked: tuple[Part, ...]
    sizes: Mapping[str, Any] = field(default_factory=dict)
    file: Path | None = None
    """The instructor's own data."""
    sampled: bool = False
    edited: bool = False
    """Whether the assignment changes any precision or wording."""
    named: frozenset[str] = frozenset()
    """The parts that the assignment's file mentions."""

    @classmethod
    def whole(cls, problem: Problem, **settings: Any) -> "Section":
        return cls(problem, problem.parts, tuple(problem.parts.values()), **settings)

    @property
    def name(self) -> str:
        return self.problem.name

    @property
    def is_as_shipped(self) -> bool:
        """Whether it is a built-in problem just as biograde's own tests verify it."""
        defaults = self.problem.sizes
        resized = any(value != defaults[name] for name, value in self.sizes.items())
        return not (self.problem.own_code or self.file or self.edited or resized)

    def asked_of(self, kind: type[P]) -> list[P]:
        """For the code of one kind of part, which works on its own parts alone."""
        return [part for part in self.asked if isinstance(part, kind)]

    @cached_property
    def unasked_steps(self) -> dict[str, list[str]]:
        """The parts that are left out, by the first asked part that cannot do without them."""
        told = {part.id for part in self.asked}

        def untold(id: str) -> Iterator[str]:
            for earlier in self.parts[id].follows:
                if earlier not in told:
                    told.add(earlier)
                    yield from (*untold(earlier), earlier)

        return {part.id: list(untold(part.id)) for part in self.asked}

    def call(self, function: Solver, *arguments: Any) -> Any:
        """Call one of the problem's sources of data with the sizes that it takes."""
        taken = signature(function).defaults
        return function(*arguments, **{k: v for k, v in self.sizes.items() if k in taken})

    @cached_property
    def own_data(self) -> Any:
        assert self.file is not None
        if self.problem.read is None:
            raise InputError(f"{self.file}: the problem {self.name} reads no data file.")
        try:
            return self.call(self.problem.read, self.file)
        except Rejected as error:
            raise InputError(f"{self.file}: {self.name} needs {error}.") from None

    @cached_property
    def record(self) -> Any:
        """The class of the problem's data."""
        return typing.get_type_hints(innermost(self.problem.draw))["return"]

    def restore(self, packed: Fields, contents: Contents) -> Any:
        try:
            return self.record(**unpack(packed, contents))
        except TypeError as error:
            raise InputError(
                f"{self.problem.source}: the data that students hold no longer fits the problem "
                f"({error}). Restore its fields, or give new ones defaults."
            ) from None
