"""What simulated students write: real code, written apart from the reference, and slips in it.

A problem's `student.py` runs as it stands. What comes before its first `# %% part` line stands in
for the handout's data, and each such line starts the answer to a part. A written answer is a
string. `if makes("name")`, as a statement or an expression, is where a misconception enters.
"""

import ast
import re
from collections.abc import Collection, Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any

from biograde.autograder.problems.authoring import Problem

SIMULATED = "student.py"
"""The one file in a problem's folder that is not loaded with it."""
_CELL = re.compile(r"^# %% (\w+)$", re.MULTILINE)


def makes(*misconceptions: str) -> bool:
    """Whether the simulated student makes any of these mistakes. Run as a file, they make none."""
    return False


class Script:
    def __init__(self, file: Path) -> None:
        self._source = file.read_text(encoding="utf-8")
        _, *pieces = _CELL.split(self._source)
        self._cells = dict(zip(pieces[::2], pieces[1::2], strict=True))
        self._mistakes_in = {
            part: {name for node in ast.walk(ast.parse(code)) for name in _asked_about(node)}
            for part, code in self._cells.items()
        }
        self.mistakes: set[str] = set().union(*self._mistakes_in.values())

    def answers(self, mistakes: Iterable[str] = ()) -> dict[str, str]:
        """Each part's cell, as a student who makes these mistakes would write it."""
        made = frozenset(mistakes)
        return {
            part: _as_written(code, made & self._mistakes_in[part])
            for part, code in self._cells.items()
        }

    def program(self) -> str:
        """The whole file, with no mistakes made."""
        return _as_written(self._source, frozenset())


def script_file(problem: Problem) -> Path:
    """Only a problem with a folder of its own can have one."""
    is_folder = problem.source.stem != problem.name
    return (problem.source.parent if is_folder else problem.source.with_suffix("")) / SIMULATED


def script_for(problem: Problem) -> Script:
    return Script(script_file(problem))


def _asked_about(node: ast.AST) -> list[str]:
    match node:
        case ast.Call(ast.Name("makes"), names):
            return [ast.literal_eval(name) for name in names]
    return []


@lru_cache(maxsize=1024)
def _as_written(code: str, mistakes: frozenset[str]) -> str:
    cell = ast.parse(code)
    if len(cell.body) == 1 and (text := ast.get_docstring(cell)):
        return text
    return ast.unparse(ast.fix_missing_locations(_Student(mistakes).visit(cell))) + "\n"


class _Student(ast.NodeTransformer):
    """Takes one branch at each `makes`, and leaves out the type annotations."""

    def __init__(self, mistakes: Collection[str]) -> None:
        self.mistakes = mistakes

    def visit_If(self, node: ast.If | ast.IfExp) -> Any:
        self.generic_visit(node)
        test, wanted = node.test, True
        if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
            test, wanted = test.operand, False
        if not (names := _asked_about(test)):
            return node
        return node.body if any(name in self.mistakes for name in names) == wanted else node.orelse

    visit_IfExp = visit_If

    def visit_FunctionDef(self, node: ast.FunctionDef) -> Any:
        node.returns = None
        return self.generic_visit(node)

    def visit_arg(self, node: ast.arg) -> Any:
        return ast.arg(node.arg)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> Any:
        return node.value and ast.Assign([node.target], self.visit(node.value))
