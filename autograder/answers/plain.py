"""Turn whatever a student's code made into plain JSON data."""

from __future__ import annotations

import dataclasses
import math
import numbers
from collections.abc import Iterator, Mapping, MappingView, Sequence, Set
from contextlib import suppress
from decimal import Decimal
from types import SimpleNamespace
from typing import Any

from .replay import Replay, is_iterator, replayable

MAX_ITEMS = 200_000
MAX_DEPTH = 40
MAX_TEXT = 100_000
OPAQUE = "<opaque>"
"""The only key of a dict that stands for a value with no plain form. Its value says why."""


class _NoPlainForm(Exception):
    pass


class _WouldUseUp(Exception):
    pass


def to_plain(value: object) -> Any:
    """Return None, a bool, a finite number, text, or lists and text-keyed dicts of these."""
    return _plain(value, _Converter())


def read_variable(variables: dict[str, Any], name: str) -> Any:
    """A variable as plain data. An iterator in it gets a stand-in, which later cells can use."""
    try:
        return _plain(variables.get(name), _Converter(careful=True))
    except _WouldUseUp:
        made: dict[int, Any] = {}
        with suppress(RecursionError):
            replayable(variables[name], made)
        variables.update({key: made[id(old)] for key, old in variables.items() if id(old) in made})
        return to_plain(variables[name])


def _plain(value: object, converter: _Converter) -> Any:
    try:
        return converter.convert(value, 0)
    except _WouldUseUp:
        raise
    except _NoPlainForm as error:
        return {OPAQUE: str(error)}
    except Exception:
        return _opaque(value)


def to_plain_unbounded(value: object) -> Any:
    """For the reference's own answers, which can be as large as an instructor's data."""
    return _Converter(math.inf, math.inf).convert(value, 0)


def _opaque(value: object) -> dict[str, str]:
    return {OPAQUE: f"a value of type {type(value).__name__[:40]}"}


class _Converter:
    def __init__(
        self, room: float = MAX_ITEMS, longest_text: float = MAX_TEXT, careful: bool = False
    ) -> None:
        self.room, self.longest_text, self.careful = room, longest_text, careful

    def spend(self, items: int) -> None:
        self.room -= items
        if self.room < 0:
            raise _NoPlainForm(f"a value of more than {MAX_ITEMS:,} items")

    def convert(self, value: Any, depth: int) -> Any:
        exact = type(value)
        if exact is bool or (exact is float and -math.inf < value < math.inf):
            return value
        if value is None or value is ...:
            return None
        if isinstance(value, float):
            return float(value) if math.isfinite(value) else {OPAQUE: str(float(value))}
        if isinstance(value, int):
            return int(value) if abs(value) < 2**63 else self.convert(float(value), depth)
        if isinstance(value, str):
            if len(value) > self.longest_text:
                raise _NoPlainForm(f"text of more than {MAX_TEXT:,} characters")
            self.spend(len(value) // 10)
            return str.encode(value, errors="replace").decode()
        if depth > MAX_DEPTH:
            raise _NoPlainForm("a value that is nested too deeply, or contains itself")
        if exact is list or exact is tuple:
            self.spend(len(value))
            if _all_finite(value):
                return list(value)
            return [self.convert(item, depth + 1) for item in value]
        if exact is dict and _all_words(value):
            self.spend(len(value))
            if _all_finite(value.values()):
                return dict(value)
            return {key: self.convert(item, depth + 1) for key, item in value.items()}
        if exact is not dict:
            simpler = self.simplify(value)
            if simpler is not value:
                return self.convert(simpler, depth + 1)
        if isinstance(value, Mapping):
            self.spend(len(value))
            return {self.key(k, depth): self.convert(v, depth + 1) for k, v in value.items()}
        if isinstance(value, (Sequence, Set, MappingView)):
            self.spend(len(value))
            items = [self.convert(item, depth + 1) for item in value]  # type: ignore[union-attr]
            return sorted(items, key=_order) if isinstance(value, (set, frozenset)) else items
        if is_iterator(value):
            if self.careful and exact is not Replay:
                raise _WouldUseUp
            return [self.convert(item, depth + 1) for item in self.drain(value)]
        return _opaque(value)

    def drain(self, iterator: Iterator[Any]) -> Iterator[Any]:
        try:
            for item in iterator.from_start() if type(iterator) is Replay else iterator:
                self.spend(1)
                yield item
        except _NoPlainForm:
            raise
        except Exception as error:
            if self.room == math.inf:  # This is the author's, who needs the traceback.
                raise
            raise _NoPlainForm(f"a generator that raises {type(error).__name__[:40]}") from None

    def key(self, key: object, depth: int) -> str:
        return key_text(key if type(key) is int else self.convert(key, depth + 1))

    def simplify(self, value: Any) -> Any:
        """Take one step from a library's type towards the built-in ones."""
        library = type(value).__module__.partition(".")[0]
        if library in ("numpy", "pandas") and getattr(value, "size", 0) > self.room:
            self.spend(value.size)
        if library == "pandas" and hasattr(value, "iloc"):
            return _from_pandas(value)
        if library == "sympy":
            return _from_sympy(value)
        if library == "networkx":
            return _from_networkx(value)
        if library == "Bio" and not isinstance(value, Mapping):  # motif matrices are dicts
            return _from_biopython(value)
        if isinstance(value, bytes):
            return value.decode(errors="replace")
        if hasattr(value, "tolist") and (listed := value.tolist()) is not value:
            return listed if type(listed) is not type(value) else float(value)
        if isinstance(value, (numbers.Real, Decimal)):
            return float(value)
        if isinstance(value, complex) and value.imag == 0:
            return value.real
        if isinstance(value, tuple) and hasattr(value, "_asdict"):
            return value._asdict()
        if isinstance(value, SimpleNamespace) or dataclasses.is_dataclass(type(value)):
            return vars(value)
        return value


def key_text(plain: Any) -> str:
    return ",".join(map(str, plain)) if isinstance(plain, list) else str(plain)


def _all_words(keys: Any) -> bool:
    """Most keys are short words, which need no conversion one by one."""
    return set(map(type, keys)) == {str} and max(map(len, keys)) < 99 and "".join(keys).isalnum()


def _all_finite(items: Any) -> bool:
    """Most answers are rows of one kind of number, which need no conversion one by one."""
    types = set(map(type, items))
    if types == {int}:
        return bool(max(map(abs, items)) < 2**63)
    return types == {float} and math.isfinite(sum(items))


def _order(item: Any) -> tuple[float, str]:
    return (item, "") if isinstance(item, (int, float)) else (math.inf, str(item))


def labelled(labels: list[Any], entries: list[Any]) -> Any:
    """A dict, or a list where the labels only count from 0, or repeat."""
    by_position = labels == list(range(len(labels))) or len(set(labels)) < len(labels)
    return entries if by_position else dict(zip(labels, entries))


def _from_pandas(value: Any) -> Any:
    if value.ndim == 1:
        return labelled(value.index.tolist(), value.tolist())
    columns, rows = value.columns.tolist(), value.to_numpy(dtype=object).tolist()
    return labelled(value.index.tolist(), [labelled(columns, row) for row in rows])


def _from_networkx(value: Any) -> Any:
    """A graph is the neighbours of each node, with each edge's attributes. A view is a list."""
    if not hasattr(value, "is_multigraph"):
        return value if isinstance(value, Mapping) and not isinstance(value, Set) else list(value)
    several = value.is_multigraph()
    return {
        node: [
            [end, e]
            for end, about in ends.items()
            for e in (about.values() if several else [about])
        ]
        for node, ends in value.adj.items()
    }


def _from_biopython(value: Any) -> Any:
    if hasattr(value, "get_terminals"):
        return value.format("newick")
    if hasattr(value, "coordinates"):  # This is an alignment, whose items are its rows.
        return list(value)
    return value if is_iterator(value) else str(getattr(value, "seq", value))


def _from_sympy(value: Any) -> Any:
    if hasattr(value, "tolist"):
        return value.tolist()
    if getattr(value, "is_Boolean", False) and not getattr(value, "free_symbols", None):
        return bool(value)
    if getattr(value, "is_number", False):
        return float(value)
    return list(value) if hasattr(value, "__iter__") else str(value)
