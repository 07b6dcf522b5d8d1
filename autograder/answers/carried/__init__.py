"""What a handout carries for its self-checks: each answer type as source, and the modules in use.

This is a folder so that handouts leave it out.
"""

from __future__ import annotations

import ast
import inspect
import re
import symtable
import sys
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import MISSING, fields
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import Any, cast

from ..kind import Kind
from ..selfcheck import KINDS

_FOLDER = Path(__file__).parent.parent
_FOR_THE_GRADER = ("for_data", "with_precision", "misfit", "to_plain_unbounded")


def source_of(value: Any) -> str:
    """An expression that makes this answer type again, given `selfcheck.KINDS`."""
    if isinstance(value, Kind):
        settings = ", ".join(
            f"{field.name}={source_of(getattr(value, field.name))}"
            for field in fields(value)
            if field.default is MISSING or getattr(value, field.name) != field.default
        )
        cls: Any = type(value)
        name = cls.__name__ if _is_ours(cls) else f"own({_definition(cls)!r}, {cls.__name__!r})"
        return f"{name}({settings})"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key!r}: {source_of(item)}" for key, item in value.items()) + "}"
    return repr(tuple(map(str, value)) if hasattr(value, "tolist") else value)


def _is_ours(value: Any) -> bool:
    return KINDS.get(getattr(value, "__name__", "")) is value


@cache
def _definition(cls: type) -> str:
    """An author's class, after the imports, constants and other answer types that it names."""
    source = textwrap.dedent(inspect.getsource(cls))
    source = f"from __future__ import annotations\n{source}"
    around = vars(sys.modules[cls.__module__])
    lines = []
    for name in sorted(set(_globals(symtable.symtable(source, "", "exec"))) - {cls.__name__}):
        if name in around:
            lines.append(_binding(name, around[name], cls))
    future, _, source = source.partition("\n")
    lines = [line.replace(f"{future}\n", "") for line in lines]
    return "\n".join([future, *filter(None, lines), source])


def _globals(table: symtable.SymbolTable) -> Iterator[str]:
    for symbol in table.get_symbols():
        if symbol.is_referenced() and (symbol.is_global() or table.get_type() == "module"):
            yield symbol.get_name()
    for child in table.get_children():
        yield from _globals(child)


def _binding(name: str, value: Any, user: type) -> str:
    if _is_ours(value):
        return f"{name} = {value.__name__}"
    if isinstance(value, Kind):
        return f"{name} = {source_of(value)}"
    if isinstance(value, type) and issubclass(value, Kind):
        return _definition(cast(Any, value))
    if isinstance(value, re.Pattern):
        return f"{name} = __import__('re').compile({value.pattern!r}, {value.flags})"
    is_module = inspect.ismodule(value)
    home = value.__name__ if is_module else getattr(value, "__module__", None) or ""
    if home.partition(".")[0] in sys.stdlib_module_names and (
        own_name := getattr(value, "__name__", "")
    ):
        if is_module:
            return f"import {home} as {name}"
        if getattr(sys.modules[home], own_name, None) is value:
            return f"from {home} import {own_name} as {name}"
    try:
        ast.literal_eval(repr(value))
    except (ValueError, SyntaxError):
        line = inspect.getsourcelines(user)[1]
        raise TypeError(
            f"the answer type {user.__name__} (line {line}) uses {name}, which handouts do not "
            "have. It may use the standard library, answer types and constants. Make a helper one "
            "of its methods, which students can read, or judge the answer with @part.accepts"
        ) from None
    return f"{name} = {value!r}"


def modules_for(sources: Iterable[str]) -> tuple[Path, ...]:
    """The files that self-checks with these answer types need."""
    named = {name for source in sources for name in re.findall(r"\b[A-Z][A-Za-z]+", source)}
    return _with_imports(frozenset(KINDS[n].__module__ for n in named & KINDS.keys()))


@cache
def _with_imports(modules: frozenset[str]) -> tuple[Path, ...]:
    pending = ["__init__", "selfcheck", *(module.rpartition(".")[2] for module in modules)]
    files = set()
    while pending:
        if (file := _FOLDER / f"{pending.pop()}.py") not in files:
            files.add(file)
            pending += re.findall(r"^from \.(\w+) import", file.read_text("utf-8"), re.MULTILINE)
    return tuple(sorted(files))


def trimmed(file: Path) -> bytes:
    """A module without its docstrings, its signatures' types and the methods of the grader alone.

    It is cut, and not unparsed, since a newer Python may write what an older one cannot read.
    """
    source = file.read_bytes()
    starts = [0, 0, *accumulate(map(len, source.splitlines(keepends=True)))]
    kept, place = [], 0
    for (first, left), (last, right), filler in sorted(_needless(ast.parse(source))):
        if (start := starts[first] + left) >= place:
            kept += [source[place:start], filler]
            place = starts[last] + right
    text = b"".join([*kept, source[place:]])
    return re.sub(rb"\)\s*-> \x00", b")", text).replace(b": \x00", b"")


def _needless(tree: ast.Module) -> Iterator[tuple[tuple[int, int], tuple[int, int], bytes]]:
    """Where each such piece starts and ends, and what stands in for it. A null marks a type."""

    def span(node: Any, filler: bytes) -> tuple[tuple[int, int], tuple[int, int], bytes]:
        return (node.lineno, node.col_offset), (node.end_lineno, node.end_col_offset), filler

    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            yield span(node, b"" if node.col_offset == 0 else b"...")
        elif isinstance(node, ast.FunctionDef) and node.name in _FOR_THE_GRADER:
            yield span(node, b"")
        elif isinstance(node, ast.FunctionDef) and node.returns:
            yield span(node.returns, b"\0")
        elif isinstance(node, ast.arg) and node.annotation:
            yield span(node.annotation, b"\0")
