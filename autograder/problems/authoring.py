"""A problem and its parts, as an author declares them."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, Self, TypeVar

from biograde.autograder.answers.kind import Kind
from biograde.autograder.errors import InputError, unknown
from biograde.autograder.figures.figure import Figure
from biograde.autograder.problems.exposition import Step
from biograde.autograder.problems.misconceptions import Misconception, WrongSolution, rules_of

Solver = Callable[..., Any]
S = TypeVar("S", bound=Solver)


class Rejected(Exception):
    """This data does not suit the problem."""

    part = "a part"


def require(condition: object, what: str) -> None:
    """In a draw: draw again unless `condition` holds. In a solution: the part needs this."""
    if not condition:
        raise Rejected(what)


@dataclass
class Part:
    id: str
    title: str
    prompt: str
    """Markdown with $mathematics$; a jinja template over the data's fields and `data` itself."""
    points: float
    follows: tuple[str, ...] = field(default=(), kw_only=True)
    """The parts whose answers it builds on."""

    def __post_init__(self) -> None:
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
    known: list[Misconception] = field(default_factory=list, kw_only=True)
    """All of the problem's misconceptions, in a list that its parts share."""

    @cached_property
    def wrong_solutions(self) -> list[WrongSolution]:
        """How each misconception that shows in this part solves it."""
        return [wrong for each in self.known if (wrong := each.solution_of(self))]

    def with_precision(self, **precision: float) -> Self:
        return replace(self, kind=self.kind.with_precision(**precision))

    def misconception(
        self, hint: str, *, name: str = "", always: bool = True, kind: Kind | None = None
    ) -> Callable[[S], S]:
        """Declare a misconception that shows in this part alone. See `Misconception.on`."""

        def register(solve: S) -> S:
            self.known.append(misconception := Misconception(name or solve.__name__, hint))
            return misconception.on(self, always=always, kind=kind)(solve)

        return register


@dataclass
class ValuePart(AutomaticPart):
    """The student assigns a variable. Each hook takes the data first."""

    alternatives: Solver | None = None
    checker: Solver | None = None
    qualifier: Solver | None = None
    steps: Callable[..., Iterable[Step]] | None = None
    drawing: Callable[..., Figure | None] | None = None

    def also_right(self, alternatives: S) -> S:
        """Yield other right answers, such as other tie-breaks. Takes the solution's parameters."""
        self.alternatives = alternatives
        return alternatives

    def accepts(self, checker: S) -> S:
        """Say whether `(data, answer)` is right, where the right answers are too many to list."""
        self.checker = checker
        return checker

    def follows_if(self, qualifier: S) -> S:
        """Say whether wrong earlier answers deserve follow-through. The solution's parameters."""
        self.qualifier = qualifier
        return qualifier

    def working(self, steps: S) -> S:
        """Yield the Steps of the worked solution. Takes the solution's parameters."""
        self.steps = steps
        return steps

    def figure(self, drawing: S) -> S:
        """Draw `(data, answer)`. The answer may be a student's, so draw nothing from the key."""
        self.drawing = drawing
        return drawing


@dataclass
class FunctionPart(AutomaticPart):
    """The student writes a function. A case is a record that holds its parameters as fields."""

    cases: Solver
    hidden: int
    edges: Mapping[str, Any]
    example: Any

    @property
    def parameters(self) -> tuple[str, ...]:
        code = self.solve.__code__
        return code.co_varnames[: code.co_argcount]


@dataclass
class WrittenPart(Part):
    rubric: Mapping[str, float]
    """What an answer should show, each with its share of the points."""
    form: Literal["words", "plot", "code"] = "words"


class Problem:
    """A generator of data and the parts that are asked about it.

    `draw(rng, **sizes)` returns a dataclass or NamedTuple, whose fields become the notebook's
    variables. `original()` gives the source's own data and `read(path, **sizes)` an instructor's;
    `sample(rng, data, **sizes)` takes one student's share of that. Each function gets only the
    sizes that it names, as parameters with defaults.
    """

    def __init__(
        self,
        name: str,
        draw: Solver,
        *,
        title: str = "",
        intro: str = "",
        original: Callable[[], Any] | None = None,
        read: Callable[..., Any] | None = None,
        sample: Solver | None = None,
        credit: str = "",
    ) -> None:
        self.name, self.draw, self.title = name, draw, title or _title(name)
        self.intro, self.credit = inspect.cleandoc(intro), credit
        self.original, self.read, self.sample = original, read, sample
        self.parts: dict[str, Part] = {}
        self.automatic: list[AutomaticPart] = []
        self.misconceptions: list[Misconception] = []
        self.source = Path(draw.__code__.co_filename)
        """The file that declares it. The bank corrects this, as `draw` may be imported."""
        self.own_code = ""
        """A digest of the course's code that it is made of. It is empty for a built-in problem."""

    def part(
        self,
        kind: Kind,
        *,
        points: float,
        title: str = "",
        follows: ValuePart | Sequence[ValuePart] = (),
    ) -> Callable[[Solver], ValuePart]:
        """The function's name is the student's variable, and its docstring the prompt.

        It takes the data, then the answers to the parts that it `follows`, in their order.
        """
        earlier = follows if isinstance(follows, Iterable) else (follows,)

        def register(solve: Solver) -> ValuePart:
            heading = _heading(solve, title)
            return self._add_automatic(
                ValuePart(*heading, points, kind, solve, follows=tuple(p.id for p in earlier))
            )

        return register

    def function(
        self,
        kind: Kind,
        *,
        points: float,
        title: str = "",
        hidden: int = 8,
        cases: Solver | None = None,
        edges: Sequence[Any] | Mapping[str, Any] = (),
        example: Any = None,
    ) -> Callable[[Solver], FunctionPart]:
        """The student writes this function. It is called on `hidden` inputs: the `edges`, and
        the rest from `cases(rng)`, by default the problem's draw. Give `edges` as a dict to have
        feedback name the kind of input that failed. The `example` is public and earns nothing.
        """
        named = (
            edges
            if isinstance(edges, Mapping)
            else {f"edge case {number}": case for number, case in enumerate(edges, 1)}
        )

        def register(solve: Solver) -> FunctionPart:
            heading = _heading(solve, title)
            draw = cases or self.draw
            return self._add_automatic(
                FunctionPart(*heading, points, kind, solve, draw, hidden, named, example)
            )

        return register

    def written(
        self,
        id: str,
        prompt: str,
        *,
        points: float,
        rubric: Mapping[str, float],
        title: str = "",
        form: Literal["words", "plot", "code"] = "words",
    ) -> WrittenPart:
        """A part that staff mark. A plot or code is answered in a code cell, which is run."""
        if form not in ("words", "plot", "code"):
            raise ValueError(f'the form of {id} must be "words", "plot" or "code", not {form!r}')
        shares = {item: value / points for item, value in rubric.items()}
        heading = id, title or _title(id), inspect.cleandoc(prompt)
        return self._add(WrittenPart(*heading, points, shares, form))

    def misconception(
        self,
        name: str,
        hint: str,
        /,
        *,
        parts: Sequence[AutomaticPart] | None = None,
        sometimes: Sequence[AutomaticPart] = (),
        always: bool = True,
        **rules: Any,
    ) -> Misconception:
        """Declare one mistake, however many parts it shows in.

        A rule is a keyword-only parameter of a solution. The misconception shows in each part
        that takes one of its `rules`, or in those of them that `parts` lists. A draw on which it
        gives the right answer is rejected, except in the parts listed as `sometimes`, or if
        `always` is false. Where no swapped rule describes it, use `Misconception.on`.
        """
        if any(name == each.name for each in self.misconceptions):
            raise ValueError(f"the misconception {name} is declared twice; give it parts with .on")
        only = None if parts is None else {part.id for part in parts}
        declared = Misconception(name, hint, rules, only, {part.id for part in sometimes}, always)
        self.misconceptions.append(declared)
        return declared

    def check_misconceptions(self) -> None:
        """Raise ValueError for one that could never be named, as after a misspelt rule."""
        for part in self.automatic:  # A part may have been used before all were declared.
            vars(part).pop("wrong_solutions", None)
        taken = {rule for part in self.automatic for rule in rules_of(part.solve)}
        for each in self.misconceptions:
            if unused := sorted(each.rules.keys() - taken):
                raise ValueError(
                    f"the misconception {each.name} swaps {unused[0]}, but no solution takes that "
                    f"rule. Give one a keyword-only parameter: (data, *, {unused[0]}=...)."
                )
            if not any(each.solution_of(part) for part in self.automatic):
                raise ValueError(
                    f"the misconception {each.name} shows in no part. Give it a rule to swap, or "
                    "a wrong solution with .on(part)."
                )

    def _add_automatic(self, part: "A") -> "A":
        part.known = self.misconceptions
        self.automatic.append(self._add(part))
        return part

    def _add(self, part: "P") -> "P":
        if part.id in self.parts or not part.id.isidentifier():
            raise ValueError(f"{part.id!r} must be a Python name that no other part has")
        self.parts[part.id] = part
        return part

    @property
    def sizes(self) -> dict[str, Any]:
        """The sizes that an assignment can set, with their defaults."""
        functions = (f for f in (self.sample, self.read, self.draw) if f is not None)
        return {name: value for f in functions for name, value in sizes_of(f).items()}

    def check_sizes(self, sizes: Mapping[str, Any], *, has_file: bool) -> None:
        defaults = self.sizes if sizes else {}
        for name, value in sizes.items():
            if name not in defaults:
                raise InputError(f"in {self.name}: {unknown('size', name, defaults)}")
            if not has_file and name not in sizes_of(self.draw):
                raise InputError(f"in {self.name}: {name} applies only to a data file of your own.")
            wanted = type(defaults[name])
            if wanted in (int, bool, str) and type(value) is not wanted:
                raise InputError(f"in {self.name}: {name} must be a value like {defaults[name]!r}.")
            if wanted is int and value < 1:
                raise InputError(f"in {self.name}: {name} must be at least 1.")


P = TypeVar("P", bound=Part)
A = TypeVar("A", bound=AutomaticPart)


def sizes_of(function: Solver) -> dict[str, Any]:
    parameters = inspect.signature(function).parameters.values()
    return {p.name: p.default for p in parameters if p.default is not p.empty}


def _title(name: str) -> str:
    return name.replace("_", " ").capitalize()


def _heading(solve: Solver, title: str) -> tuple[str, str, str]:
    if not solve.__doc__:
        raise ValueError(f"{solve.__name__} needs a docstring, which is its prompt")
    return solve.__name__, title or _title(solve.__name__), inspect.cleandoc(solve.__doc__)
