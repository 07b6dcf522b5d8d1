"""The same solution, as written by a student who breaks its ties the other way."""

import ast
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from biograde.autograder.problems.hooks import Solver, innermost
from biograde.autograder.problems.listing import solution_code


@lru_cache(maxsize=256)
def with_other_ties(solve: Solver) -> tuple[Solver, Solver] | None:
    """The solution rebuilt as it is, and with other ties. None if it breaks none that can be seen.

    The first shows whether the rebuilding was faithful.
    """
    function, code = innermost(solve), solution_code(solve)
    turned = ast.unparse(_OtherWay().visit(ast.parse(code)))
    if turned == ast.unparse(ast.parse(code)):
        return None

    def built(source: str) -> Solver:
        variables = function.__globals__ | {"_last_best": _last_best, "_last_index": _last_index}
        exec(source, variables)
        rebuilt: Solver = variables[function.__name__]
        return rebuilt

    try:
        return built(code), built(turned)
    except Exception:  # The solution leans on something that its listing does not hold.
        return None


class _OtherWay(ast.NodeTransformer):
    def visit_If(self, node: ast.If) -> ast.AST:
        """Of two branches that test for equality, as in a traceback, the second goes first."""
        self.generic_visit(node)
        match node.orelse:
            case [ast.If() as other] if _is_match(node.test) and _is_match(other.test):
                node.test, other.test = other.test, node.test
                node.body, other.body = other.body, node.body
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        match node.func:
            case ast.Name("max" | "min") if any(each.arg == "key" for each in node.keywords):
                return ast.Call(ast.Name("_last_best"), [node.func, *node.args], node.keywords)
            case ast.Attribute(owner, "argmax" | "argmin" as name):
                array = [] if ast.unparse(owner) in ("np", "numpy") else [owner]
                arguments = [ast.Constant(name), *array, *node.args]
                return ast.Call(ast.Name("_last_index"), arguments, node.keywords)
        return node


def _is_match(test: ast.expr) -> bool:
    """Whether it asks if an entry of a table equals something that is worked out."""
    return any(
        isinstance(node, ast.Compare)
        and isinstance(node.ops[0], ast.Eq)
        and not isinstance(node.comparators[0], ast.Constant)
        and any(isinstance(each, ast.Subscript) for each in ast.walk(node))
        for node in ast.walk(test)
    )


def _last_best(best: Callable[..., Any], *items: Any, **options: Any) -> Any:
    return best(list(items[0] if len(items) == 1 else items)[::-1], **options)


def _last_index(name: str, array: Any, axis: int | None = None) -> Any:
    length = np.size(array, axis)
    return length - 1 - getattr(np, name)(np.flip(np.asarray(array), axis), axis)
