"""The kinds of part that a problem has, and the hooks that an author can give each."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, Self, TypeVar, get_args

from biograde.autograder.answers.kind import Kind
from biograde.autograder.errors import unknown
from biograde.autograder.figures.figure import Figure
from biograde.autograder.problems.blame import AuthorError, place_of
from biograde.autograder.problems.declarations import check_parameters, check_points
from biograde.autograder.problems.exposition import Step
from biograde.autograder.problems.hooks import S, Solver, name_of, signature
from biograde.autograder.problems.misconceptions import Misconception, WrongSolution
from biograde.autograder.problems.restrictions import Restrictions

Damage = Literal[
    "one entry changed",
    "one entry missing",
    "one entry added",
    "many entries added",
    "the keys renamed",
    "half left out",
    "a copy of the input",
    "the answer for other data",
]
"""The ways in which `verify` spoils a right answer."""
OTHER_TIES = "one way to break ties"


@dataclass
class Part:
    id: str
    title: str
    prompt: str
    """Markdown with $mathematics$; a jinja template over the data's fields and `data` itself."""
    points: float
    follows: tuple[str, ...] = field(default=(), kw_only=True)
    """The parts whose answers it builds on."""
    place: str = field(default="", kw_only=True)
    """The file and line that declare it."""
    reworded_at: str = field(default="", kw_only=True)
    """The file and line of an assignment's own prompt."""
    restrictions: Restrictions = field(default=Restrictions(), kw_only=True)

    def __post_init__(self) -> None:
        check_points(self.id, self.points)
        self.points = float(self.points)

    @cached_property
    def wrong_solutions(self) -> list[WrongSolution]:
        return []

    def with_precision(self, **precision: float) -> Self:
        """Raise TypeError if the answer has no digits to count."""
        raise TypeError("staff mark it")


@dataclass
class AutomaticPart(Part):
    kind: Kind
    solve: Solver
    starter: str = field(default="", kw_only=True)
    known: list[Misconception] = field(default_factory=list, kw_only=True)
    """All of the problem's misconceptions, in a list that its parts share."""
    alternatives: Solver | None = field(default=None, kw_only=True)
    checker: Solver | None = field(default=None, kw_only=True)
    allowed: tuple[str, ...] = field(default=(), kw_only=True)
    steps: Callable[..., Iterable[Step]] | None = field(default=None, kw_only=True)
    drawing: Callable[..., Figure | None] | None = field(default=None, kw_only=True)

    @property
    def parameters(self) -> tuple[str, ...]:
        """What the solution is given."""
        raise NotImplementedError

    @property
    def judges(self) -> list[Solver]:
        """The author's own code that is given a student's answer to mark."""
        return [self.checker] if self.checker else []

    @property
    def is_scored(self) -> bool:
        return False

    @cached_property
    def wrong_solutions(self) -> list[WrongSolution]:
        """How each misconception that shows in this part solves it."""
        return [wrong for each in self.known if (wrong := each.solution_of(self))]

    def with_precision(self, **precision: float) -> Self:
        return replace(self, kind=self.kind.with_precision(**precision))

    def misconception(
        self,
        hint: str,
        *,
        name: str = "",
        always: bool = True,
        kind: Kind | None = None,
        credit: float = 0,
        shortcut: bool = False,
    ) -> Callable[[S], S]:
        """Declare a misconception that shows in this part alone. See `Misconception.on`."""

        def register(solve: S) -> S:
            declared = Misconception(name or name_of(solve), hint, credit=credit, shortcut=shortcut)
            declared.place = place_of(solve)
            self.known.append(declared)
            return declared.on(self, always=always, kind=kind)(solve)

        return register

    def also_right(self, alternatives: S) -> S:
        """Yield other right answers, such as other tie-breaks. Takes the solution's parameters."""
        check_parameters(self.id, alternatives, self.parameters)
        self.alternatives = alternatives
        return alternatives

    def accepts(self, checker: S) -> S:
        """Say whether `(data, answer)` is right, where the right answers are too many to list.

        For a function, the data is the case.
        """
        check_parameters(self.id, checker, ("data", "answer"))
        self.checker = checker
        return checker

    def allow(self, *changes: str) -> None:
        """Tell `verify` that what it found is meant, such as full marks with "half left out"."""
        known = (*get_args(Damage), OTHER_TIES)
        for change in changes:
            if change not in known:
                raise AuthorError(f"in the part {self.id}: {unknown('finding', change, known)}")
        self.allowed += changes

    def working(self, steps: S) -> S:
        """Yield the Steps of the worked solution. Takes the solution's parameters."""
        check_parameters(self.id, steps, self.parameters)
        self.steps = steps
        return steps

    def figure(self, drawing: S) -> S:
        """Draw `(data, answer)`. The answer may be a student's, so draw nothing from the key."""
        check_parameters(self.id, drawing, ("data", "answer"))
        self.drawing = drawing
        return drawing


@dataclass
class ValuePart(AutomaticPart):
    """The student assigns a variable. Each hook takes the data first."""

    qualifier: Solver | None = None

    @property
    def parameters(self) -> tuple[str, ...]:
        return ("data", *self.follows)

    def follows_if(self, qualifier: S) -> S:
        """Say whether wrong earlier answers deserve follow-through. The solution's parameters."""
        check_parameters(self.id, qualifier, self.parameters)
        self.qualifier = qualifier
        return qualifier


@dataclass
class FunctionPart(AutomaticPart):
    """The student writes a function. A case is a record that holds its parameters as fields."""

    cases: Solver
    hidden: int
    edges: Mapping[str, Any]
    example: Any
    scorer: Solver | None = None

    @property
    def parameters(self) -> tuple[str, ...]:
        return signature(self.solve).positional

    @property
    def judges(self) -> list[Solver]:
        return [self.scorer] if self.scorer else super().judges

    @property
    def is_scored(self) -> bool:
        return self.scorer is not None

    @property
    def has_one_result(self) -> bool:
        return not (self.checker or self.alternatives or self.scorer)

    def scores(self, scorer: S) -> S:
        """Give `(case, answer)` a share from 0 to 1. The solution's own result must earn 1.

        Fields of the case that are not parameters, such as held-out labels, stay with the grader.
        """
        check_parameters(self.id, scorer, ("case", "answer"))
        self.scorer = scorer
        return scorer


@dataclass
class WrittenPart(Part):
    rubric: Mapping[str, float]
    """What an answer should show, each with its share of the points."""
    form: Literal["words", "plot", "code"] = "words"


P = TypeVar("P", bound=Part)
