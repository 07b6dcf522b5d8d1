"""Refuse a declaration that cannot work, at the line where the author wrote it."""

import ast
import inspect
import math
import textwrap
from collections.abc import Sequence

from biograde.autograder.answers.kind import Kind
from biograde.autograder.problems.blame import AuthorError, place_of
from biograde.autograder.problems.hooks import Solver, name_of, signature

MAX_HIDDEN = 1000


def check_kind(part: str, kind: object) -> None:
    if not isinstance(kind, Kind):
        is_type = isinstance(kind, type) and issubclass(kind, Kind)
        remedy = f"Write {name_of(kind)}(...)" if is_type else "Give one, such as Number(places=2)"  # type: ignore[arg-type]
        raise AuthorError(f"the first argument of the part {part} is no answer type. {remedy}.")


def check_points(part: str, points: object) -> None:
    if not isinstance(points, int | float) or not 0 <= points < math.inf:
        raise AuthorError(f"the part {part} has points={points!r}. Give a number, 0 or more.")


def check_hidden(part: str, hidden: object, edges: int) -> None:
    if not isinstance(hidden, int) or not (hidden > 0 or edges) or hidden > MAX_HIDDEN:
        raise AuthorError(
            f"the part {part} has hidden={hidden!r}. Give a whole number from 1 to {MAX_HIDDEN:,}."
        )


def check_parameters(part: str, hook: Solver, given: Sequence[str]) -> None:
    """A hook may leave out the last of its arguments, but cannot ask for more."""
    found = signature(hook)
    needed = [name for name in found.positional if name not in found.defaults]
    if len(needed) > len(given):
        raise AuthorError(
            f"{name_of(hook)}, of the part {part}, is given ({', '.join(given)}), so nothing fills "
            f"its parameter {needed[len(given)]}. Take that out, or give it a default. An earlier "
            "part's answer needs follows=.",
            place_of(hook),
        )


def starter_code(part: str, text: str, parameters: Sequence[str] | None) -> str:
    """It must end by defining the answer: a function if there are `parameters`."""
    code = _unindented(text)
    try:
        statements = ast.parse(code).body
    except SyntaxError as error:
        raise AuthorError(
            f"line {error.lineno} of the starter code of {part} is not Python ({error.msg}). "
            "Write ... where the student is to go on."
        ) from None
    match statements[-1:]:
        case [ast.FunctionDef(name, arguments)] if parameters is not None:
            fits = name == part and len(arguments.args) == len(parameters)
        case [ast.Assign([ast.Name(name)])] if parameters is None:
            fits = name == part
        case _:
            fits = not code
    if not fits:
        ending = f"{part} = ..." if parameters is None else f"def {part}({', '.join(parameters)}):"
        raise AuthorError(f"the starter code of {part} must end by defining it. Write: {ending}")
    return code


def _unindented(text: str) -> str:
    """After code on the first line, an indent is either Python's own or a docstring's margin."""
    code = textwrap.dedent(text).strip("\n").rstrip()
    try:
        ast.parse(code)
    except SyntaxError as error:
        return inspect.cleandoc(text) if isinstance(error, IndentationError) else code
    return code
