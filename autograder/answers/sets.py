"""Members in any order."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from .choices import Choice
from .kind import Kind, Labels, Size, Unreadable, names, net_share, not_a, single, tally
from .labels import by_column, container, is_container, is_counter, items, respelled, unpack
from .numeric import Number


@dataclass(frozen=True)
class Set(Kind):
    """Names from `among`, values of the type `of` or, with neither, whole numbers or strings."""

    among: Labels | None = None
    size: Size | None = None
    partial: bool = True
    """Whether a set that overlaps the right one earns a share."""
    of: Kind | None = None
    nested = True

    def __post_init__(self) -> None:
        if isinstance(self.among, Kind):
            raise TypeError("give the type of a set's members by name, as in Set(of=Text())")
        if self.of and not self.of.exact:
            raise TypeError("a set cannot hold rounded numbers. Use Vector(of, any_order=True)")

    @cached_property
    def _member(self) -> Kind:
        return self.of or (_WholeOrText() if self.among is None else Choice(self.among))

    def read(self, value: Any) -> set[Any]:
        return {_frozen(self._member.read(entry)) for entry in self._entries(value)}

    def _entries(self, value: Any) -> Any:
        entries = container(value, self.describe())
        if self._member.nested:
            # A Counter holds its members as keys.
            return list(entries) if is_counter(entries) else [entry for _, entry in items(entries)]
        if isinstance(self._member, Choice):
            match = self._member.match
            if isinstance(entries, dict) and not all(map(match, entries)):
                entries = by_column(entries, match, (), 0) or entries
            elif isinstance(entries, list) and entries and isinstance(entries[0], dict):
                entries = by_column(entries, match, (), 1) or entries
            if isinstance(entries, dict) and all(map(match, entries)):
                return _chosen(entries)
        entries = unpack(entries, self.describe())
        if isinstance(entries, dict):
            # A table of scores has the names as keys; a column of names has them as values.
            cells = [single(entry) for entry in entries.values()]
            entries = cells if all(isinstance(c, str) for c in cells) else _chosen(entries)
        if len(entries) == 1 and all(len(name) == 1 for name in names(self.among) or ["no"]):
            return list(str(entries[0]))
        return entries

    def credit(self, given: set[Any], expected: set[Any]) -> float:
        right = len(expected.intersection(respelled(given, expected).values()))
        wanted, extra = len(expected), len(given) - right
        if (right == wanted and not extra) or not self.partial:
            return float(right == wanted and not extra)
        if isinstance(self.size, int) and len(given) <= self.size:
            return net_share(right, wanted, 0)
        # Where most of the names belong, there are few wrong ones with which to cancel them.
        others = len(names(self.among)) - wanted
        return net_share(right, wanted, extra * wanted / others if 0 < others < wanted else extra)

    def describe(self) -> str:
        count = f"{self.size} " if self.size else ""
        if self.of:
            return f"a list or set of {count}members, in any order; each {self.of.describe()}"
        members = "whole numbers or strings" if self.among is None else "names"
        if not self.size and isinstance(self._member, Choice) and self._member.letters:
            members = f"letters from {self._member.letters}"
        return f"a list or set of {count}{members}, in any order"

    def show(self, value: set[Any]) -> str:
        return _shown(frozenset(value))

    def flaw(self, value: set[Any]) -> str:
        if self.size is not None and len(value) != self.size:
            return f"It has {len(value)} different members, not {self.size}."
        return next(filter(None, map(self._member.flaw, value)), "") if self.of else ""

    def differences(self, given: set[Any], expected: set[Any]) -> str:
        if self.size or not self.partial:
            return ""
        meant = respelled(given, expected)
        extra = [_shown(key) for key in sorted(given, key=_order) if meant[key] not in expected]
        return tally(
            "members", len(expected), len(expected) - len(given) + len(extra), extra
        ).strip()

    def misfit(self, solution: Any) -> str:
        rows = solution if isinstance(solution, list) and not self.of else ()
        if self.among is None and any(isinstance(row, list) for row in rows):
            return "holds tuples. Give their type, as in Set(of=Vector(Number(), size=2))"
        return ""


@dataclass(frozen=True)
class Positions(Set):
    """A set of places in a sequence."""

    @cached_property
    def _member(self) -> Kind:
        return Number()

    def describe(self) -> str:
        return super().describe().replace(" or strings", "")


class _WholeOrText(Kind):
    def read(self, value: Any) -> Any:
        value = single(value)
        if is_container(value):
            raise not_a("a whole number or a string", value)
        if not isinstance(value, str):
            return Number().read(value)
        text = value.strip()
        # A binary word such as 0101 is not the number 101.
        if text.lstrip("-").replace(".", "", 1).isdecimal() and len(text) < 16:
            with suppress(Unreadable):
                return text if text[0] == "0" and text[1:].isdecimal() else Number().read(text)
        return text


def _chosen(entries: dict[str, Any]) -> list[str]:
    """A mask of True and False names its members by True."""
    return [key for key, entry in entries.items() if entry is not False]


def _frozen(value: Any) -> Any:
    if isinstance(value, set):
        return frozenset(value)
    if isinstance(value, (list, dict)):
        return tuple(_frozen(entry) for _, entry in items(value))
    return value


def _order(member: Any) -> tuple[float, str]:
    if isinstance(member, tuple) and member:
        return _order(member[0])[0], _shown(member)
    return (member, "") if isinstance(member, (int, float)) else (1e308, _shown(member))


def _shown(member: Any) -> str:
    if isinstance(member, frozenset):
        return "{" + ", ".join(map(_shown, sorted(member, key=_order))) + "}"
    return f"({', '.join(map(_shown, member))})" if isinstance(member, tuple) else str(member)
