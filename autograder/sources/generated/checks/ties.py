"""The same solution, as written by a student who breaks its ties the other way."""

import ast
from collections import Counter
from collections.abc import Callable
from functools import lru_cache
from typing import Any, cast

import numpy as np

from biograde.autograder.problems.hooks import Solver, innermost
from biograde.autograder.problems.listing import solution_code

_TOP_FEW = ("nlargest", "nsmallest")


@lru_cache(maxsize=256)
def with_other_ties(solve: Solver) -> tuple[Solver, Solver] | None:
    """The solution rebuilt as it is, and with other ties. None if it breaks none that can be seen.

    The first shows whether the rebuilding was faithful.
    """
    function, code = innermost(solve), solution_code(solve)
    tree = ast.parse(code)
    turned = ast.unparse(_OtherWay(_rankings(tree)).visit(tree))
    if turned == ast.unparse(ast.parse(code)):
        return None

    def built(source: str) -> Solver:
        variables = function.__globals__ | {each.__name__: each for each in _HELPERS}
        exec(source, variables)
        rebuilt: Solver = variables[function.__name__]
        return rebuilt

    try:
        return built(code), built(turned)
    except Exception:  # The solution leans on something that its listing does not hold.
        return None


def _rankings(tree: ast.AST) -> set[ast.AST]:
    """The sorts whose top or bottom is taken, directly or through a variable.

    Any other sort may rely on being stable, as one does that sorts what was sorted before.
    """
    nodes = list(ast.walk(tree))
    picked = [each for node in nodes if (each := _picked_from(node))]
    named = {each.id for each in picked if isinstance(each, ast.Name)}
    into: list[tuple[str, ast.expr]] = []
    for node in nodes:
        match node:
            case ast.Assign([ast.Name(name)], value) if any(map(_is_sort, ast.walk(value))):
                into.append((name, value))
            case ast.Call(ast.Attribute(ast.Name(name), "sort")):
                into.append((name, node))
    sorts = Counter(name for name, _ in into)
    picked += [value for name, value in into if name in named and sorts[name] == 1]

    def is_first_sort(call: ast.expr) -> bool:
        own = {name for name, value in into if value is call}
        within = [node for node in ast.walk(call) if node is not call]
        names = {node.id for node in within if isinstance(node, ast.Name)} - own
        return not names & sorts.keys() and not any(map(_is_sort, within))

    return {each for each in picked if _is_sort(each) and is_first_sort(each)}


def _picked_from(node: ast.AST) -> ast.expr | None:
    match node:
        case ast.Subscript(value, ast.Constant(int()) | ast.UnaryOp() | ast.Slice()):
            is_view = isinstance(value, ast.Attribute) and value.attr in ("index", "iloc")
            return cast(ast.Attribute, value).value if is_view else value
        case ast.Call(ast.Attribute(value, "head" | "tail")):
            return value
    return None


def _is_sort(node: ast.AST) -> bool:
    match node:
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name)):
            return name in ("sorted", "sort", "argsort", "sort_values", "value_counts")
    return False


class _OtherWay(ast.NodeTransformer):
    def __init__(self, rankings: set[ast.AST]) -> None:
        self.rankings = rankings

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
        keyed, ranks = any(each.arg == "key" for each in node.keywords), node in self.rankings
        match node.func, node.args:
            case ast.Name(name), _ if keyed and (name in ("max", "min") or ranks):
                return _call("_last_best", node.func, *node.args, like=node)
            case ast.Name("mode") | ast.Attribute(ast.Name("statistics"), "mode"), [_]:
                return _call("_last_best", node.func, *node.args, like=node)
            case ast.Attribute(owner, "argmax" | "argmin" | "argsort" as name), _:
                array = [] if ast.unparse(owner) in ("np", "numpy") else [owner]
                if name != "argsort":
                    return _call("_last_index", ast.Constant(name), *array, *node.args, like=node)
                if ranks:
                    return _call("_last_first", *array, *node.args, like=node)
            case ast.Attribute(owner, "index"), [ast.Call(ast.Name("max" | "min"), [same])] if (
                ast.dump(same) == ast.dump(owner)
            ):
                return _call("_last_place", owner, *node.args, like=node)
            case ast.Attribute(owner, "sort"), _ if keyed and ranks:
                node.func.value = _call("_turned_in_place", owner)
            case ast.Name(name) | ast.Attribute(attr=name), [_, items] if (
                keyed and name in _TOP_FEW
            ):
                node.args[1] = _call("_backwards", _call("list", items))
            case ast.Attribute(owner, name), _ if (
                name in ("most_common", *_TOP_FEW)
                or (name in ("idxmax", "idxmin") and not (node.args or node.keywords))
                or (name in ("sort_values", "value_counts") and ranks)
            ):
                node.func.value = _call("_backwards", owner)
        return node


def _call(name: str, *arguments: ast.expr, like: ast.Call | None = None) -> ast.Call:
    return ast.Call(ast.Name(name), list(arguments), like.keywords if like else [])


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


def _last_first(array: Any, axis: int = -1, **_: Any) -> Any:
    order = np.argsort(np.flip(np.asarray(array), axis), axis, kind="stable")
    return order.shape[axis] - 1 - order


def _last_place(items: Any, item: Any) -> int:
    return len(items) - 1 - list(items)[::-1].index(item)


def _backwards(items: Any) -> Any:
    if isinstance(items, Counter):
        return Counter(dict(reversed(items.items())))
    if isinstance(items, list):
        return items[::-1]
    return items.iloc[::-1] if hasattr(items, "iloc") else items


def _turned_in_place(items: list[Any]) -> list[Any]:
    items.reverse()
    return items


_HELPERS = (_last_best, _last_index, _last_first, _last_place, _backwards, _turned_in_place)
