"""A solution as a program that stands alone: its function, after all that the function uses."""

import ast
import importlib.util
import inspect
import re
import symtable
import sys
import textwrap
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from biograde.autograder.problems.authoring import Problem
from biograde.autograder.problems.hooks import Solver, innermost
from biograde.autograder.problems.own_code import PREFIX
from biograde.autograder.problems.parts import AutomaticPart
from biograde.autograder.problems.simulation import script_file, script_for

_OURS = ("biograde", PREFIX)
"""Students cannot import from these, so what a solution takes from them is written out."""


def published_code(problem: Problem, part: AutomaticPart) -> str:
    """The answer in the problem's `student.py`, if it has one there, or else the solution."""
    if script_file(problem).is_file():
        program = _Module(script_for(problem).program(), {})
        if part.id in program.statements:
            return _Listing().of(program, part.id)
    return solution_code(part.solve)


def solution_code(solve: Solver) -> str:
    """Empty if the source is not at hand, or a partial or a closure holds some of it."""
    function = innermost(solve)
    if function is not inspect.unwrap(solve) or getattr(function, "__closure__", True):
        return ""
    try:
        own = textwrap.dedent(inspect.getsource(function))
        module = _Module(f"{_source_of(function.__module__)}\n{own}", function.__globals__)
    except (OSError, SyntaxError, KeyError):
        return ""
    return _Listing().of(module, function.__name__)


def _source_of(module: str) -> str:
    return importlib.util.decode_source(Path(sys.modules[module].__file__ or "").read_bytes())


@cache
def _imported(name: str) -> "_Module":
    return _Module(_source_of(name), vars(sys.modules[name]))


class _Module:
    def __init__(self, source: str, variables: Mapping[str, Any]) -> None:
        self.lines, self.variables = source.split("\n"), variables
        self.statements = {name: s for s in ast.parse(source).body for name in _defined_by(s)}

    def text(self, statement: ast.stmt) -> str:
        """As it was written, with its comments. A part becomes the plain function that it was."""
        decorators = getattr(statement, "decorator_list", [])
        kept = [f"@{ast.unparse(each)}" for each in decorators if not self._registers(each)]
        text = "\n".join([*kept, *self.lines[statement.lineno - 1 : statement.end_lineno]])
        return re.sub(r"\b(\w+)\.solve\b", lambda m: m[1] if self._is_part(m[1]) else m[0], text)

    def _is_part(self, name: str) -> bool:
        return isinstance(self.variables.get(name), AutomaticPart)

    def _registers(self, decorator: ast.expr) -> bool:
        return bool(re.match(r"\w+\.(part|function)\(", ast.unparse(decorator)))


def _defined_by(statement: ast.stmt) -> Iterator[str]:
    match statement:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            yield name
        case ast.Import(names=names) | ast.ImportFrom(names=names):
            yield from (each.asname or each.name.partition(".")[0] for each in names)
        case ast.Assign() | ast.AnnAssign():
            found = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
            used = _names_in(ast.unparse(statement), assigned=True)
            yield from (n.id for n in found if isinstance(n.ctx, ast.Store) and n.id in used)


def _names_in(code: str, *, assigned: bool = False) -> list[str]:
    """The global names that the code reads, or those that it assigns."""

    def within(table: symtable.SymbolTable) -> Iterator[str]:
        for symbol in table.get_symbols():
            if symbol.is_global() and (symbol.is_assigned if assigned else symbol.is_referenced)():
                yield symbol.get_name()
        for child in table.get_children():
            yield from within(child)

    return list(within(symtable.symtable(code, "solution", "exec")))


class _Listing:
    def __init__(self) -> None:
        self.imports: set[str] = set()
        self.definitions: list[str] = []
        self._seen: set[tuple[int, str]] = set()

    def of(self, module: _Module, name: str) -> str:
        self._add(module, name)
        imports = "\n".join(sorted(self.imports, key=lambda line: (line[0] == "f", line)))
        return "\n\n\n".join(filter(None, [imports, *dict.fromkeys(self.definitions)]))

    def _add(self, module: _Module, name: str) -> None:
        if name not in module.statements or (id(module), name) in self._seen:
            return
        self._seen.add((id(module), name))
        statement = module.statements[name]
        if isinstance(statement, ast.Import | ast.ImportFrom):
            self._add_import(module, statement, name)
            return
        text = module.text(statement)
        for used in _names_in(text):
            self._add(module, used)
        self.definitions.append(text)

    def _add_import(self, module: _Module, line: ast.Import | ast.ImportFrom, name: str) -> None:
        aliases = [a for a in line.names if name == (a.asname or a.name.partition(".")[0])]
        if isinstance(line, ast.Import):
            self.imports.add(ast.unparse(ast.Import(aliases)))
            return
        relative = "." * line.level + (line.module or "")
        origin = importlib.util.resolve_name(relative, module.variables.get("__package__"))
        is_module = inspect.ismodule(module.variables.get(name))
        if is_module or origin not in sys.modules or not origin.startswith(_OURS):
            self.imports.add(ast.unparse(ast.ImportFrom(line.module, aliases, line.level)))
            return
        self._add(_imported(origin), aliases[0].name)
        if aliases[0].asname:
            self.definitions.append(f"{name} = {aliases[0].name}")
