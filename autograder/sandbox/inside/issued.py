"""Put back issued data whose values a student changed, and leave all else of theirs alone."""

import ast
import copy
import os
import pickle
from collections.abc import Callable, Iterator
from pathlib import Path, PureWindowsPath
from typing import Any

from biograde.autograder.answers.plain import read_variable, to_plain_unbounded
from biograde.autograder.answers.replay import is_iterator
from biograde.autograder.sandbox.protocol import Departure, Issued

GUARD = "<issued>"
"""The name under which a rewritten cell finds its `Guard`."""
_LITERAL = "<literal>"
_WRITTEN_OUT = ast.List | ast.Tuple | ast.Dict | ast.Set | ast.Constant | ast.UnaryOp


class Guard:
    """It runs around each statement that defines data, so later lines see the issued values."""

    def __init__(
        self, issued: Issued, namespace: dict[str, Any], depart: Callable[[Departure], None]
    ) -> None:
        self._pickled, self._namespace, self._depart = issued.values, namespace, depart
        self._values: dict[str, Any] = pickle.loads(issued.values)
        self._written = {
            ast.unparse(statement.targets[0]): [v for _, v in _literals(statement.value)]
            for statement in ast.parse(issued.source).body
            if isinstance(statement, ast.Assign)
        }
        self._waiting: list[tuple[ast.expr, dict[str, bool]]] = []
        """Each guarded value, and for each of its names whether the issued text is within it."""

    def rewrite(self, cell: ast.Module) -> None:
        used: set[str] = set()
        earlier: list[Any] = []
        for place, statement in enumerate(cell.body):
            used |= _names(statement, ast.Load)
            if not isinstance(statement, ast.Assign | ast.AnnAssign) or not statement.value:
                continue
            value, assigned = statement.value, _names(statement, ast.Store) & self._values.keys()
            literals = [literal for _, literal in _literals(value, keywords=True)]
            reached = literals + earlier if _variables(value) else literals
            earlier += literals
            if names := {
                name: all(literal in reached for literal in self._written[name])
                for name in sorted(assigned)
                if self._defines(value, name, used)
            }:
                self._waiting.append((value, names))
                guard = ast.copy_location(ast.Name(GUARD, ast.Load()), statement)
                block = ast.With([ast.withitem(guard)], [statement])
                cell.body[place] = ast.copy_location(block, statement)

    def _defines(self, value: ast.expr, name: str, used: set[str]) -> bool:
        """Once the data has been read, its name is the student's, short of writing it out anew."""
        if name not in used:
            return True
        return not _variables(value) and bool(_alike(value, self._values[name]))

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> bool:
        value, names = self._waiting.pop(0)
        if kind and not issubclass(kind, Exception):
            return False
        for name, from_issued in names.items():
            if is_iterator(self._namespace.get(name)):
                read_variable(self._namespace, name)  # Now comparing it does not use it up.
            given, issued = self._namespace.get(name), self._values[name]
            if kind or _is_elsewhere(given, issued) or not (from_issued or _holds(given, issued)):
                self._namespace[name] = self._as_issued(value, name)
                self._depart(Departure("unread data" if kind else "changed data", name))
        return True

    def _as_issued(self, value: ast.expr, name: str) -> object:
        """The issued values, in the student's own container if they were written out inside one."""
        issued = pickle.loads(self._pickled)[name]
        try:
            (literal,) = self._written[name]
            ((node, written),) = _alike(value, literal)
            swapped = copy.deepcopy(value, {id(node): ast.Name(_LITERAL, ast.Load())})
            code = compile(ast.fix_missing_locations(ast.Expression(swapped)), GUARD, "eval")
            remade = eval(code, {**self._namespace, _LITERAL: copy.deepcopy(literal)})
            same_size = isinstance(written, list | dict) and len(written) == len(literal)
            return remade if same_size or _holds(remade, issued) else issued
        except Exception:
            return issued


def _names(node: ast.AST, use: type[ast.expr_context]) -> set[str]:
    return {n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, use)}


def _variables(value: ast.expr) -> set[str]:
    """The names that an expression reads, other than those of what it calls."""
    calls = (node.func for node in ast.walk(value) if isinstance(node, ast.Call))
    called = {ast.unparse(call).partition(".")[0] for call in calls}
    return _names(value, ast.Load) - (called & {"np", "numpy", "pd", "pandas", "dict", "Counter"})


def _literals(node: ast.AST, *, keywords: bool = False) -> Iterator[tuple[ast.AST, Any]]:
    """The whole literals within an expression. Those of keyword arguments are seldom the data."""
    if isinstance(node, _WRITTEN_OUT):
        try:
            literal = ast.literal_eval(node)
        except (ValueError, TypeError):
            pass
        else:
            yield node, literal
            return
    for child in ast.iter_child_nodes(node):
        if keywords or not isinstance(child, ast.keyword):
            yield from _literals(child, keywords=keywords)


def _alike(value: ast.expr, issued: object) -> list[tuple[ast.AST, Any]]:
    """The literals that have the form of the issued value."""
    form = _form(to_plain_unbounded(issued))
    return [each for each in _literals(value) if _form(to_plain_unbounded(each[1])) == form]


def _is_elsewhere(value: object, issued: object) -> bool:
    """Whether it is the path of an issued file, but in a folder of the student's own machine."""
    if not (isinstance(issued, str) and isinstance(value, str | Path)) or str(value) == issued:
        return False
    return PureWindowsPath(value).name == issued and not os.access(value, os.R_OK)


def _form(plain: Any) -> tuple[type, ...]:
    """Such as a list of lists of numbers."""
    if isinstance(plain, list | dict):
        first = next(iter(plain.values() if isinstance(plain, dict) else plain), None)
        return type(plain), *_form(first)
    return (float if isinstance(plain, int) else type(plain),)


def _holds(value: object, issued: object) -> bool:
    """Whether the value is the issued one, in this container or in another."""
    try:
        given, wanted = to_plain_unbounded(value), to_plain_unbounded(issued)
    except Exception:
        return False
    if _form(given) == _form(wanted) and not isinstance(value, set | frozenset):
        return bool(given == wanted)
    if isinstance(wanted, str) and isinstance(given, list):
        return "".join(map(str, given)) == wanted
    # Another layout may add labels and leave out a diagonal, but it has the same entries.
    ours, theirs = set(_entries(wanted)) - {0}, set(_entries(given)) - {0}
    labels = {str(key) for key in given} if isinstance(given, dict) else set()
    numbers = {entry for entry in theirs if not isinstance(entry, str)}
    return ours <= theirs | labels and (numbers <= ours or _form(wanted)[-1] is str)


def _entries(plain: Any) -> Iterator[Any]:
    if isinstance(plain, list | dict):
        for item in plain.values() if isinstance(plain, dict) else plain:
            yield from _entries(item)
    else:
        yield plain
