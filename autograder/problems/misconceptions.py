"""Known mistakes, and how each of them solves a part."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Protocol, TypeVar

from biograde.autograder.answers.kind import Kind

S = TypeVar("S", bound=Callable[..., Any])


class SolvedPart(Protocol):
    id: str

    @property
    def solve(self) -> Callable[..., Any]: ...


@dataclass(frozen=True, eq=False)
class WrongSolution:
    """One misconception in one part."""

    name: str
    hint: str
    solve: Callable[..., Any]
    always: bool
    kind: Kind | None = None


@dataclass(eq=False)
class Misconception:
    """`Problem.misconception` explains the fields."""

    name: str
    hint: str
    rules: Mapping[str, Any] = field(default_factory=dict)
    only: Collection[str] | None = None
    sometimes: Collection[str] = ()
    always: bool = True
    _written: dict[str, WrongSolution] = field(default_factory=dict)

    def on(
        self, *parts: SolvedPart, always: bool | None = None, kind: Kind | None = None
    ) -> Callable[[S], S]:
        """Solve these parts in the wrong way, with a function of the solution's parameters.

        It returns None on data where the mistake cannot be made. `kind` is a looser answer type
        by which to recognise the mistake in a value, such as a tree without its root.
        """

        def register(solve: S) -> S:
            for part in parts:
                required = self._is_required(part) if always is None else always
                self._written[part.id] = WrongSolution(self.name, self.hint, solve, required, kind)
            return solve

        return register

    def solution_of(self, part: SolvedPart) -> WrongSolution | None:
        """None if the misconception does not show in this part."""
        if part.id in self._written:
            return self._written[part.id]
        swapped = {name: self.rules[name] for name in rules_of(part.solve) if name in self.rules}
        if not swapped or (self.only is not None and part.id not in self.only):
            return None
        solve = partial(part.solve, **swapped)
        return WrongSolution(self.name, self.hint, solve, self._is_required(part))

    def _is_required(self, part: SolvedPart) -> bool:
        return self.always and part.id not in self.sometimes


def rules_of(solve: Callable[..., Any]) -> Collection[str]:
    """The names of a solution's keyword-only parameters."""
    return solve.__kwdefaults__ or ()
