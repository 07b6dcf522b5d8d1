"""A problem and its parts, as an author declares them."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, TypeVar

from biograde.autograder.answers.kind import Kind
from biograde.autograder.errors import InputError, unknown
from biograde.autograder.problems import declarations
from biograde.autograder.problems.blame import AuthorError, callers_place, place_of
from biograde.autograder.problems.hooks import Solver, docstring_of, name_of, signature
from biograde.autograder.problems.misconceptions import Misconception
from biograde.autograder.problems.parts import (
    AutomaticPart,
    FunctionPart,
    P,
    Part,
    ValuePart,
    WrittenPart,
)
from biograde.autograder.problems.rejection import Rejected, require
from biograde.autograder.problems.restrictions import SPARE_KB, Restrictions
from biograde.autograder.problems.sizes import declared_ranges, size_trouble

__all__ = ["FunctionPart", "Part", "Problem", "Rejected", "ValuePart", "WrittenPart", "require"]
A = TypeVar("A", bound=AutomaticPart)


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
        self.exercises: dict[str, str] = {}
        """The parts whose input `read` makes up, each with any size by which a user can give it."""
        self.place = callers_place()
        """The file and line that word the introduction."""
        self.source = Path(self.place.rpartition(", line ")[0])
        """The file that declares it."""
        self.own_code = ""
        """A digest of the course's code that it is made of. It is empty for a built-in problem."""

    def part(
        self,
        kind: Kind,
        *,
        points: float,
        title: str = "",
        follows: ValuePart | Sequence[ValuePart] = (),
        starter: str = "",
        without: Sequence[str] = (),
    ) -> Callable[[Solver], ValuePart]:
        """The function's name is the student's variable, and its docstring the prompt.

        It takes the data, then the answers to the parts that it `follows`, in their order.
        `starter` is the code that the student's answer cell starts with.
        """

        def register(solve: Solver) -> ValuePart:
            id, heading, prompt = _heading(solve, title)
            earlier = self._followed(id, follows)
            part = ValuePart(id, heading, prompt, points, kind, solve, follows=earlier)
            declarations.check_parameters(id, solve, part.parameters)
            part.starter = declarations.starter_code(id, starter, None)
            part.restrictions = Restrictions.of(without)
            return self._add_automatic(part)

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
        starter: str = "",
        without: Sequence[str] = (),
        time: float | None = None,
        memory: float | None = None,
        spare_kb: int = SPARE_KB,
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
            part = FunctionPart(*heading, points, kind, solve, draw, hidden, named, example)
            declarations.check_hidden(part.id, hidden, len(named))
            part.starter = declarations.starter_code(part.id, starter, part.parameters)
            part.restrictions = Restrictions.of(without, time, memory, spare_kb)
            return self._add_automatic(part)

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
        follows: ValuePart | Sequence[ValuePart] = (),
    ) -> WrittenPart:
        """A part that staff mark. A plot or code is answered in a code cell, which is run."""
        if form not in ("words", "plot", "code"):
            raise AuthorError(f'the form of {id} must be "words", "plot" or "code", not {form!r}')
        declarations.check_points(id, points)
        if not isinstance(rubric, Mapping) or (rubric and not points):
            raise AuthorError(
                f"the rubric of {id} shares out the part's points. Give the part some, and a "
                'rubric such as {"Names the assumption": 1}.'
            )
        shares = {item: value / points for item, value in rubric.items()}
        heading = id, title or _title(id), inspect.cleandoc(prompt)
        earlier, place = self._followed(id, follows), callers_place()
        return self._add(WrittenPart(*heading, points, shares, form, follows=earlier, place=place))

    def misconception(
        self,
        name: str,
        hint: str,
        /,
        *,
        parts: Sequence[AutomaticPart] | None = None,
        sometimes: Sequence[AutomaticPart] = (),
        always: bool = True,
        credit: float = 0,
        shortcut: bool = False,
        formerly: str = "",
        **rules: Any,
    ) -> Misconception:
        """Declare one mistake, however many parts it shows in.

        A rule is a keyword-only parameter of a solution. The misconception shows in each part
        that takes one of its `rules`, or in those of them that `parts` lists. A draw on which it
        gives the right answer is rejected, except in the parts listed as `sometimes`, or if
        `always` is false. Where no swapped rule describes it, use `Misconception.on`.

        `credit` is the least share that the mistake earns wherever it is named. Once it has cost
        marks in one part, it earns at least half in each later one, unless it is a `shortcut`:
        a way round the method, and not a slip within it. Marks that were stored under the name
        that it had `formerly` keep their hint.
        """
        if any(name == each.name for each in self.misconceptions):
            raise AuthorError(f"the misconception {name} is declared twice; give it parts with .on")
        only = None if parts is None else {part.id for part in parts}
        optional = {part.id for part in sometimes}
        declared = Misconception(name, hint, rules, only, optional, always, credit, shortcut)
        declared.place, declared.formerly = callers_place(), formerly
        self.misconceptions.append(declared)
        return declared

    def exercise(self, part: ValuePart, *, unless: str = "") -> None:
        """Have `solve FILE` leave out a part whose input is not in the file, but made up by `read`.

        It is kept if the size `unless` is set.
        """
        self.exercises[part.id] = unless

    def check_misconceptions(self) -> None:
        """Raise AuthorError for one that could never be named, as after a misspelt rule."""
        for part in self.automatic:  # A part may have been used before all were declared.
            vars(part).pop("wrong_solutions", None)
        taken = {rule for part in self.automatic for rule in signature(part.solve).rules}
        for each in self.misconceptions:
            if unused := sorted(each.rules.keys() - taken):
                raise AuthorError(
                    f"the misconception {each.name} swaps {unused[0]}, but no solution takes that "
                    f"rule. Give one a keyword-only parameter: (data, *, {unused[0]}=...).",
                    each.place,
                )
            if not any(each.solution_of(part) for part in self.automatic):
                raise AuthorError(
                    f"the misconception {each.name} shows in no part. Give it a rule to swap, or "
                    "a wrong solution with .on(part).",
                    each.place,
                )

    def _followed(self, id: str, follows: ValuePart | Sequence[ValuePart]) -> tuple[str, ...]:
        earlier = follows if isinstance(follows, Iterable) else (follows,)
        if not all(isinstance(each, ValuePart) and each.id in self.parts for each in earlier):
            raise AuthorError(
                f"the part {id} can follow only this problem's earlier values. Name their "
                "functions, without quotes: follows=first or follows=[first, second]."
            )
        return tuple(each.id for each in earlier)

    def _add_automatic(self, part: A) -> A:
        declarations.check_kind(part.id, part.kind)
        part.known, part.place = self.misconceptions, place_of(part.solve)
        self.automatic.append(self._add(part))
        return part

    def _add(self, part: P) -> P:
        if part.id in self.parts or not part.id.isidentifier():
            raise AuthorError(f"{part.id!r} is no Python name, or is taken. Rename the part.")
        self.parts[part.id] = part
        return part

    @property
    def sizes(self) -> dict[str, Any]:
        """The sizes that an assignment can set, with their defaults."""
        return {name: v for f in self._sources for name, v in signature(f).defaults.items()}

    @property
    def _sources(self) -> list[Solver]:
        return [each for each in (self.sample, self.read, self.draw) if each is not None]

    def check_sizes(self, sizes: Mapping[str, Any], *, has_file: bool) -> None:
        defaults, ranges = (self.sizes, declared_ranges(self._sources)) if sizes else ({}, {})
        for name, value in sizes.items():
            if name not in defaults:
                raise InputError(f"in {self.name}: {unknown('size', name, defaults)}")
            if not has_file and name not in signature(self.draw).defaults:
                raise InputError(f"in {self.name}: {name} applies only to a data file of your own.")
            if trouble := size_trouble(name, value, defaults[name], ranges.get(name)):
                raise InputError(f"in {self.name}: {trouble}")


def _title(name: str) -> str:
    return name.replace("_", " ").capitalize()


def _heading(solve: Solver, title: str) -> tuple[str, str, str]:
    name, prompt = name_of(solve), docstring_of(solve)
    if not prompt:
        raise AuthorError(f"the part {name} has no prompt. Write one as its docstring.")
    return name, title or _title(name), prompt
