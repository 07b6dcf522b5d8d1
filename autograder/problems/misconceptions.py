"""Known mistakes, and how each of them solves a part."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Protocol

from biograde.autograder.answers.kind import Kind
from biograde.autograder.problems.blame import AuthorError
from biograde.autograder.problems.declarations import check_parameters
from biograde.autograder.problems.hooks import S, signature


class SolvedPart(Protocol):
    id: str

    @property
    def solve(self) -> Callable[..., Any]: ...

    @property
    def parameters(self) -> tuple[str, ...]: ...


@dataclass(frozen=True, eq=False)
class WrongSolution:
    """One misconception in one part."""

    name: str
    hint: str
    solve: Callable[..., Any]
    always: bool
    kind: Kind | None = None
    credit: float = 0
    shortcut: bool = False
    rules: Mapping[str, Any] = field(default_factory=dict)
    """Those that it swaps in the part's own solution."""


@dataclass(eq=False)
class Misconception:
    """`Problem.misconception` explains the fields."""

    name: str
    hint: str
    rules: Mapping[str, Any] = field(default_factory=dict)
    only: Collection[str] | None = None
    sometimes: Collection[str] = ()
    always: bool = True
    credit: float = 0
    shortcut: bool = False
    place: str = ""
    formerly: str = ""
    _written: dict[str, WrongSolution] = field(default_factory=dict)

    def __post_init__(self) -> None:
        _check_credit(self.name, self.credit)

    def on(
        self,
        *parts: SolvedPart,
        always: bool | None = None,
        kind: Kind | None = None,
        credit: float | None = None,
        shortcut: bool | None = None,
    ) -> Callable[[S], S]:
        """Solve these parts in the wrong way, with a function of the solution's parameters.

        It returns None on data where the mistake cannot be made. `kind` is a looser answer type
        by which to recognise the mistake, such as a tree without its root. The other
        options replace the misconception's own, in these parts.
        """
        _check_credit(self.name, credit or 0)
        options = {"always": always, "kind": kind, "credit": credit, "shortcut": shortcut}
        stated: dict[str, Any] = {name: v for name, v in options.items() if v is not None}

        def register(solve: S) -> S:
            for part in parts:
                check_parameters(part.id, solve, part.parameters)
                self._written[part.id] = replace(self.solved_by(part, solve), **stated)
            return solve

        return register

    def solution_of(self, part: SolvedPart) -> WrongSolution | None:
        """None if the misconception does not show in this part."""
        if part.id in self._written:
            return self._written[part.id]
        rules = signature(part.solve).rules
        swapped = {name: self.rules[name] for name in rules if name in self.rules}
        if not swapped or (self.only is not None and part.id not in self.only):
            return None
        return replace(self.solved_by(part, partial(part.solve, **swapped)), rules=swapped)

    def solved_by(self, part: SolvedPart, solve: Callable[..., Any]) -> WrongSolution:
        required = self.always and part.id not in self.sometimes
        return WrongSolution(
            self.name, self.hint, solve, required, None, self.credit, self.shortcut
        )


def _check_credit(name: str, credit: float) -> None:
    if not isinstance(credit, int | float) or not 0 <= credit < 1:
        raise AuthorError(
            f"the credit of {name} is a share of the part's points. Give one from 0 to below 1, "
            "such as 0.5."
        )
