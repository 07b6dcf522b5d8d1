"""Values under keys that the student must find, and records of several named values."""

from __future__ import annotations

from collections import namedtuple
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from math import prod
from operator import is_
from typing import Any

from .arrays import Vector, first_misfit, read_all
from .kind import NEARLY, Kind, Unreadable, is_constant, net_share, not_a, some, tally
from .labels import (
    Matcher,
    as_dict,
    by_label,
    container,
    in_order,
    is_container,
    is_numbered,
    respelled,
)
from .plain import key_text


@dataclass(frozen=True)
class Dict(Kind):
    """A dict of values of the type `of`. Its keys are read as text: `(1, 2)` becomes "1,2"."""

    of: Kind
    partial: bool = True
    nested = True

    def read(self, value: Any) -> dict[str, Any]:
        entries = self._entries(container(value, self.describe()))
        if entries is None:
            raise not_a(self.describe(), value)
        read = read_all(self.of, list(entries.values()))
        return entries if all(map(is_, read, entries.values())) else dict(zip(entries, read))

    def _entries(self, entries: Any) -> dict[str, Any] | None:
        """A list of pairs and a table of two columns are dicts too."""
        rows = in_order(entries)
        pairs = all(is_container(row) and len(row) == 2 for row in rows)
        if isinstance(entries, list):
            if not pairs:
                return None
        elif self.of.nested or not (pairs and is_numbered(entries)):
            one_row = len(rows) == 1 and isinstance(rows[0], dict) and not self.of.nested
            return dict(rows[0] if one_row and len(rows[0]) > 1 else entries)
        cells = [list(row.values()) if isinstance(row, dict) else row for row in rows]
        if cells and isinstance(rows[0], dict) and not isinstance(cells[0][0], str):
            cells = [row[::-1] for row in cells] if isinstance(cells[0][1], str) else cells
        return as_dict((key_text(key), entry) for key, entry in cells)

    def _compare(self, given: Any, expected: Any) -> tuple[dict[str, float], list[str]]:
        """The credit of each given key that belongs, and the keys that do not."""
        meant = respelled(given, expected)
        # A count of zero says that the key does not occur, unless the right answer lists such.
        nothing = () if any(entry in _NOTHING for entry in expected.values()) else _NOTHING
        credits, extra = {}, []
        for key, entry in given.items():
            if meant[key] in expected:
                wanted = expected[meant[key]]
                credits[key] = (
                    0 if entry is None or wanted is None else self.of.credit(entry, wanted)
                )
            elif entry not in nothing:
                extra.append(key)
        return credits, extra

    def credit(self, given: Any, expected: Any) -> float:
        credits, extra = self._compare(given, expected)
        share = net_share(sum(credits.values()), len(expected), len(extra))
        if share == 1 or not self.partial:
            return float(share == 1)
        guessed = is_constant(given.values()) and not is_constant(expected.values())
        return 0.0 if guessed else self.of.beyond_chance(share)

    def describe(self) -> str:
        return f"a dict; each value {self.of.describe()}"

    def show(self, value: Any) -> str:
        return "{" + Vector(self.of).show(value) + "}"

    def rounded(self, value: Any) -> Any:
        return Vector(self.of).rounded(value)

    def flaw(self, value: Any) -> str:
        return Vector(self.of).flaw(value)

    def differences(self, given: Any, expected: Any) -> str:
        credits, extra = self._compare(given, expected)
        wrong = [key for key, credit in credits.items() if credit < 1]
        keys = tally("keys", len(expected), len(expected) - len(credits), extra)
        return (keys + (f"Keys with a wrong value: {some(wrong)}." if wrong else "")).strip()

    def misfit(self, solution: Any) -> str:
        return first_misfit(self.of, solution) if isinstance(solution, dict) else ""


_NOTHING: tuple[Any, ...] = (0, [], set(), {})


@dataclass(frozen=True)
class Record(Kind):
    """Several values, each with a name and a type. It reads as a named tuple; a gap is None."""

    fields: Mapping[str, Kind]
    partial: bool = True
    nested = True

    def __post_init__(self) -> None:
        object.__setattr__(self, "fields", dict(self.fields))
        if len(self.fields) < 2:
            raise TypeError("a Record needs two fields or more")
        _tuple_of(self.keys)  # This refuses a name that Python would.

    @property
    def keys(self) -> tuple[str, ...]:
        return tuple(self.fields)

    @property
    def count(self) -> int:
        return len(self.fields)

    def read(self, value: Any) -> Any:
        entries = container(value, self.describe())
        if len(entries) == 1 and is_container(only := in_order(entries)[0]):
            entries = only
        if isinstance(entries, dict) and (named := by_label(entries, Matcher(self.keys))):
            entries = [named.get(key) for key in self.keys]
        elif isinstance(entries, list) and self._is_pairs(entries):
            entries = [dict(entries)[key] for key in self.keys]
        elif isinstance(entries, list) and len(entries) < self.count:
            # A score and a pair of strings may stand for a score and two strings.
            entries = [item for e in entries for item in (e if isinstance(e, list) else [e])]
        if len(entries) != self.count:
            raise not_a(self.describe(), value)
        read, troubles = [], []
        for (key, kind), entry in zip(self.fields.items(), in_order(entries)):
            try:
                read.append(kind.read(entry))
            except Unreadable as error:
                read.append(None)
                troubles.append(f"In {key}: {error}")
        if len(troubles) == self.count:
            raise Unreadable(troubles[0])
        return _tuple_of(self.keys)(*read)

    def _is_pairs(self, entries: list[Any]) -> bool:
        pairs = [e for e in entries if isinstance(e, list) and len(e) == 2 and type(e[0]) is str]
        return len(pairs) == len(entries) and {key for key, _ in pairs} == set(self.fields)

    def _credits(self, given: Any, expected: Any) -> list[float]:
        return [
            0 if entry is None or wanted is None else kind.credit(entry, wanted)
            for kind, entry, wanted in zip(self.fields.values(), given, expected)
        ]

    def credit(self, given: Any, expected: Any) -> float:
        credits = self._credits(given, expected)
        if min(credits) == 1 or not self.partial:
            return float(min(credits) == 1)
        # A field that can be guessed earns its share only in an answer that is wholly right.
        kinds = self.fields.values()
        earned = (credit for kind, credit in zip(kinds, credits) if kind.nested or not kind.chance)
        return min(NEARLY, sum(earned) / self.count)

    def describe(self) -> str:
        forms = "; ".join(f"`{key}` is {kind.describe()}" for key, kind in self.fields.items())
        return f"a tuple `({', '.join(self.fields)})`, where {forms}"

    def show(self, value: Any) -> str:
        pairs = zip(self.fields.values(), value)
        return f"({', '.join('?' if v is None else kind.show(v) for kind, v in pairs)})"

    def rounded(self, value: Any) -> Any:
        pairs = zip(self.fields.values(), value)
        return _tuple_of(self.keys)(*(v if v is None else kind.rounded(v) for kind, v in pairs))

    def flaw(self, value: Any) -> str:
        for (key, kind), entry in zip(self.fields.items(), value):
            if entry is None:
                return f"There is no readable value for {key}, which is {kind.describe()}."
            if flaw := kind.flaw(entry):
                return f"In {key}: {flaw}"
        return ""

    def differences(self, given: Any, expected: Any) -> str:
        fields = zip(self.fields.items(), given, expected, self._credits(given, expected))
        found = []
        for (key, kind), ours, wanted, credit in fields:
            if credit < 1:
                found.append(f"Its {key} is wrong.")
                found.append("" if None in (ours, wanted) else kind.differences(ours, wanted))
        return " ".join(filter(None, found))

    def misfit(self, solution: Any) -> str:
        if not isinstance(solution, list):
            return ""
        return next(filter(None, (k.misfit(v) for k, v in zip(self.fields.values(), solution))), "")

    @property
    def chance(self) -> float:
        return prod(kind.chance for kind in self.fields.values())


@lru_cache(maxsize=64)
def _tuple_of(names: tuple[str, ...]) -> Any:
    return namedtuple("Record", names)
