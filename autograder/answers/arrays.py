"""Vectors and matrices. Each entry earns its share of the points."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from .kind import NEARLY, Kind, Labels, Size, Unreadable, clip, is_constant, names, not_a, some
from .labels import (
    Matcher,
    by_column,
    by_label,
    container,
    in_order,
    is_container,
    is_counter,
    is_numbered,
    items,
    loose,
    unpack,
    without,
)
from .numeric import Number
from .plain import MAX_ITEMS

_ENCLOSED = re.compile(r"[\]}],?\s{0,20}[\]}]$")
_NAMED_ROW = re.compile(r"""["']?(\w+)["']? ?[:=| \t]""")
_FEW = 6


@dataclass(frozen=True)
class Vector(Kind):
    """Entries of one type: a dict if it has distinct `labels`, else a list. A gap reads as None."""

    of: Kind
    labels: Labels | None = None
    size: Size | None = None
    any_order: bool = False
    subset: bool = False
    """Which of the labels have an entry is part of the answer."""
    aliases: Mapping[str, str] | None = None
    partial: bool = True
    """Whether some right entries earn a share."""
    nested = True

    @cached_property
    def keys(self) -> tuple[str, ...]:
        """Labels that repeat, or are blank, cannot be keys. Such entries go by their position."""
        labels = names(self.labels)
        return labels if len(set(labels)) == len(labels) and all(labels) else ()

    @cached_property
    def count(self) -> Any:
        return len(names(self.labels)) or self.size

    @cached_property
    def match(self) -> Matcher:
        gap = {"": "-"} if "-" in self.keys else {}  # The border of a table is often left blank.
        return Matcher(self.keys, {**gap, **(self.aliases or {})})

    def read(self, value: Any) -> Any:
        labels = self.keys
        if labels and isinstance(value, dict) and tuple(value) == labels:
            return dict(zip(labels, read_all(self.of, list(value.values()))))
        entries = self._elements(value) or self._unpack(value)
        if getattr(self.of, "letters", "") and isinstance(entries, list) and len(entries) == 1:
            word = str(entries[0])  # Single letters need nothing between them.
            entries = list(word) if word.isalpha() else entries
        if not labels:
            read = read_all(self.of, self._in_order(entries))
            return sorted(read, key=self._order) if self.any_order else read
        found = by_label(entries, self.match) if isinstance(entries, dict) else {}
        if not found:
            if self.subset or (isinstance(entries, dict) and not is_numbered(entries)):
                among = "some of " * self.subset + clip(", ".join(labels), 80)
                raise not_a(f"entries named {among}", value)
            found = dict(zip(labels, self._in_order(entries)))
        keys = [label for label in labels if label in found or not self.subset]
        return dict(zip(keys, read_all(self.of, [found.get(key) for key in keys])))

    def _elements(self, value: Any) -> list[str]:
        """Each member of a Counter as often as it is counted, or none if this is no Counter."""
        if not self.any_order or self.labels or not is_counter(value):
            return []
        total = sum(value.values())
        # A Series of whole numbers is keyed by its positions, and so looks much the same.
        if is_numbered(value) and (self.count is None or set(map(int, value)) == set(range(total))):
            return []
        if total > MAX_ITEMS or (len(value) == self.count != total):
            return []
        try:
            for member in value:
                self.of.read(member)
        except Unreadable:
            return []
        return list(Counter(value).elements())

    def _unpack(self, value: Any) -> list[Any] | dict[str, Any]:
        entries = value if is_container(value) else container(value, self.describe())
        if keyed := self.by_column(entries):
            return keyed
        if isinstance(entries, dict) and len(entries) == 1 and entries.keys() <= set(self.keys):
            return entries
        if self.of.nested and (len(entries) != 1 or (self.count or 1) == 1):
            return entries
        if self.labels and not self.keys and isinstance(entries, list):
            entries = _unlabelled(entries, names(self.labels), 1)
        if self.of.nested:
            return container(in_order(entries)[0], self.describe())
        return unpack(entries, self.describe())

    def by_column(self, entries: Any) -> dict[str, Any] | None:
        """The rows by their labels, if these stand in a column beside the entries."""
        if not self.keys or not entries or not is_container(first := next(iter(items(entries)))[1]):
            return None
        if isinstance(entries, dict) and not is_numbered(entries):
            return None
        paired = isinstance(first, list) and len(first) == 2 and is_container(first[1])
        width = getattr(self.of, "count", None) if self.of.nested and not paired else 1
        if width is None or (isinstance(first, list) and len(first) != width + 1):
            return None
        return by_column(entries, self.match, getattr(self.of, "keys", ()), width)

    def _in_order(self, entries: list[Any] | dict[str, Any]) -> list[Any]:
        if self.count is not None and len(entries) != self.count:
            lost = isinstance(entries, dict) and self.labels and not self.keys
            hint = " Its labels repeat, so use a list and not a dict." if lost else ""
            raise Unreadable(f"Expected {self.count} entries, but found {len(entries)}.{hint}")
        return in_order(entries)

    def _order(self, entry: Any) -> tuple[bool, Any]:
        return entry is None, self.of.show(entry) if self.of.nested and entry is not None else entry

    def credit(self, given: Any, expected: Any) -> float:
        right = self._matched(given, expected) if self.any_order else self.right(given, expected)
        count = max(len(given), len(expected))
        if right == count:
            return 1.0
        if not self.partial or is_constant(entry for _, entry in items(given)):
            return 0.0
        if self.subset:  # Each label that does not belong cancels a right one.
            right, count = right - len(given.keys() - expected.keys()), max(1, len(expected))
        return min(NEARLY, self.of.beyond_chance(right / count))

    def right(self, given: Any, expected: Any) -> float:
        answers = dict(items(given))
        return sum(
            self.of.credit(answers[key], wanted)
            for key, wanted in items(expected)
            if answers.get(key) is not None and wanted is not None
        )

    def _matched(self, given: list[Any], expected: list[Any]) -> int:
        """How many entries can be paired off."""
        free, wanted = ([v for v in each if v is not None] for each in (given, expected))
        if isinstance(self.of, Number):  # Both are sorted, so one pass pairs off the most.
            right = 0
            while free and wanted:
                if self.of.credit(free[-1], wanted[-1]):
                    right += 1
                    del free[-1], wanted[-1]
                else:
                    (free if free[-1] > wanted[-1] else wanted).pop()
            return right
        alike: dict[Any, list[Any]] = {}
        for entry in free:
            alike.setdefault(self._likeness(entry), []).append(entry)
        right = 0
        for entry in wanted:
            others = alike.get(self._likeness(entry), [])
            for place, other in enumerate(others):
                if self.of.credit(other, entry) == 1:
                    right += 1
                    del others[place]
                    break
        return right

    def _likeness(self, entry: Any) -> Any:
        """Long lists of words are paired off by their spelling, and not each against each."""
        return loose(entry) if self.of.spelled else None

    def describe(self) -> str:
        labels = names(self.labels)
        if self.subset:
            shape = "a dict keyed by name"
        elif not self.keys:
            shape = "a list" + (f" of {self.count} entries" if self.count else "")
            shape += f" (for {listed(labels)})" if labels else ""
        elif len(labels) <= _FEW:
            shape = "a dict with the keys " + ", ".join(f'"{label}"' for label in labels)
        else:
            shape = f"a dict keyed by name, or a list or array in the order {listed(labels, _FEW)}"
        return f"{shape}; each entry {self.of.describe()}"

    def show(self, value: Any) -> str:
        shown = [(key, "?" if v is None else self.of.show(v)) for key, v in items(value)]
        if isinstance(value, dict):
            return ", ".join(f"{key}: {text}" for key, text in shown)
        return "[" + ", ".join(text for _, text in shown) + "]"

    def rounded(self, value: Any) -> Any:
        entries = {key: v if v is None else self.of.rounded(v) for key, v in items(value)}
        return entries if isinstance(value, dict) else list(entries.values())

    def flaw(self, value: Any) -> str:
        gaps = [key for key, entry in items(value) if entry is None]
        if gaps:
            places = (key if isinstance(key, str) else f"entry {key + 1}" for key in gaps)
            return f"There is no readable value for {clip(', '.join(places), 80)}."
        return next((flaw for _, entry in items(value) if (flaw := self.of.flaw(entry))), "")

    def wrong(self, given: Any, expected: Any) -> list[Any]:
        """The keys or positions at which an entry is not right."""
        wanted = dict(items(expected))
        return [
            key
            for key, entry in items(given)
            if entry is None or wanted.get(key) is None or self.of.credit(entry, wanted[key]) < 1
        ]

    def place(self, key: Any) -> str:
        if isinstance(key, str):
            return key
        return f"{key + 1} ({names(self.labels)[key]})" if self.labels else str(key + 1)

    def differences(self, given: Any, expected: Any) -> str:
        if len(expected) <= _FEW or self.any_order or not self.partial:
            return ""
        if len(given) != len(expected):
            return f"It has too {'few' if len(given) < len(expected) else 'many'} entries."
        wrong = [self.place(key) for key in self.wrong(given, expected)]
        counting = "" if self.keys else ", counting from 1"
        return f"Wrong in {len(wrong):,} of {len(expected):,} entries{counting}: {some(wrong)}."

    def misfit(self, solution: Any) -> str:
        if self.subset and not self.keys:
            return "is a subset of labels that repeat. Make them distinct, or use Dict(of)"
        if not is_container(solution):
            return ""
        if isinstance(solution, dict) and not self.labels and not self.any_order:
            counting = sorted(map(int, solution)) if is_numbered(solution) else None
            if counting not in (list(range(len(solution))), list(range(1, len(solution) + 1))):
                return (
                    "has keys, which a Vector without labels ignores. Use Dict(of) if the student "
                    "must find them, give labels=, or return a list"
                )
        return first_misfit(self.of, solution)

    @property
    def chance(self) -> float:
        return self.of.chance


@dataclass(frozen=True)
class Matrix(Kind):
    """Rows of entries: a dict of rows if `rows` are distinct labels, else a list of rows.

    A table whose labels are on its columns is read by those labels. One without labels that has
    the transposed shape is kept as it is, so that a misconception can name it, and earns half.
    """

    of: Kind
    rows: Labels | Size
    columns: Labels | Size
    by_column: bool = False
    """A column counts only as a whole, as where most of its cells could be guessed to be 0."""
    nested = True

    @cached_property
    def _row(self) -> Vector:
        return _axis(self.of, self.columns)

    @cached_property
    def _rows(self) -> Vector:
        return _axis(self._row, self.rows)

    def read(self, value: Any) -> Any:
        if isinstance(value, dict):  # a stored answer is read again
            value = value.get("transposed", value)
        if isinstance(value, str):
            value = self._split(value)
        if not is_container(value) or not value:
            raise not_a(self.describe(), value)
        height, width = self._rows.count, self._row.count
        value = self._rows.by_column(value) or self._by_row(value)
        if self._rows.labels and not self._rows.keys:
            value = _unlabelled(value, names(self._rows.labels), width)
        if self.rows == 1:
            return [self._row.read(in_order(value)[0] if len(value) == 1 else value)]
        if isinstance(value, list) and len(value) == width != height:
            return {"transposed": _axis(_axis(self.of, height), width).read(value)}
        return self._rows.read(value)

    def _by_row(self, value: Any) -> Any:
        """Turn a table that its labels show to be a collection of columns."""
        rows, named = self._rows, isinstance(value, dict) and not is_numbered(value)
        if rows.keys and isinstance(value, dict) and any(map(rows.match, value)):
            return value
        lines = dict(items(value))
        if rows.keys and all(isinstance(line, dict) for line in lines.values()):
            columns = {key: by_label(line, rows.match) for key, line in lines.items()}
            if all(columns.values()):
                table = {row: {str(k): c.get(row) for k, c in columns.items()} for row in rows.keys}
                by_position = self._row.labels and not self._row.keys
                return {
                    row: in_order(cells) if by_position else cells for row, cells in table.items()
                }
        if (
            named
            and all(is_container(line) and len(line) == rows.count for line in lines.values())
            and (rows.keys or not rows.labels or names(rows.labels) != names(self._row.labels))
            and len(set(map(self._row.match, value)) - {None}) == self._row.count
        ):
            turned = [dict(zip(lines, row)) for row in zip(*map(in_order, lines.values()))]
            return rows.by_column(turned) or {str(n): row for n, row in enumerate(turned)}
        return value

    def _split(self, text: str) -> list[str] | dict[str, str]:
        """Typed rows: one a line or in brackets, with or without their names."""
        text = text.strip()
        if text.count("[") + text.count("{") > 1 and text[0] in "[{" and _ENCLOSED.search(text):
            text = text[1:-1]
        rows = [row.strip() for row in re.split(r"[;\r\n]|(?<=[\]}]) ?,", text) if row.strip()]
        labels = [label.upper() for label in names(self._rows.labels)]
        starts = [f"{label}  ".lstrip() for label in labels]
        if len(rows) == len(labels) and all(map(str.startswith, map(str.upper, rows), starts)):
            return [row[len(start) :] for row, start in zip(rows, starts)]
        parted = (found for row in rows if (found := _NAMED_ROW.match(row)))
        named = {row[1]: row.string[row.end() :] for row in parted if row[1].upper() in labels}
        return named if len(named) == len(rows) else rows

    def _upright(self, value: Any) -> Any:
        if not _is_turned(value):
            return value
        lines = [line or [None] * self._rows.count for line in value["transposed"]]
        return self._rows.read([list(row) for row in zip(*lines)])

    def credit(self, given: Any, expected: Any) -> float:
        worth = 1 if _is_turned(given) == _is_turned(expected) else 0.5
        given, expected = self._upright(given), self._upright(expected)
        right = sum(self._row.right(given[key] or (), row or ()) for key, row in items(expected))
        share = right / (self._rows.count * self._row.count)
        if share == 1:
            return worth
        if is_constant(entry for _, row in items(given) for _, entry in items(row or ())):
            return 0.0
        if self.by_column:
            return worth * min(NEARLY, self._whole_columns(given, expected) / self._row.count)
        return worth * min(NEARLY, self.of.beyond_chance(share))

    def _whole_columns(self, given: Any, expected: Any) -> int:
        right: Counter[Any] = Counter()
        for key, row in items(expected):
            cells = dict(items(given[key] or ()))
            for column, wanted in items(row or ()):
                if cells.get(column) is not None and wanted is not None:
                    right[column] += self.of.credit(cells[column], wanted) == 1
        return sum(count == self._rows.count for count in right.values())

    def describe(self) -> str:
        rows, columns = (
            f"{axis.count} {word}" + (f" ({listed(names(axis.labels))})" if axis.labels else "")
            for axis, word in ((self._rows, "rows"), (self._row, "columns"))
        )
        return f"a table of {rows} and {columns}; each entry {self.of.describe()}"

    def show(self, value: Any) -> str:
        """A transposed table is shown as it was given."""
        turned = _is_turned(value)
        labels = names((self._row if turned else self._rows).labels)
        lines = value["transposed"] if turned else [line for _, line in items(value)]
        return "\n".join(
            (f"{labels[n]}  " if labels and not turned else "")
            + ("?" if line is None else self._row.show(line))
            for n, line in enumerate(lines)
        )

    def rounded(self, value: Any) -> Any:
        if _is_turned(value):
            return {"transposed": Vector(Vector(self.of)).rounded(value["transposed"])}
        return self._rows.rounded(value)

    def flaw(self, value: Any) -> str:
        if _is_turned(value):
            shape = f"{self._rows.count} by {self._row.count}"
            return f"Its rows and columns are exchanged: expected {shape}."
        return self._rows.flaw(value)

    def differences(self, given: Any, expected: Any) -> str:
        cells = self._rows.count * self._row.count
        if cells <= _FEW or _is_turned(given) or _is_turned(expected):
            return ""
        wrong = [
            f"[{self._rows.place(key)}, {self._row.place(column)}]"
            for key, row in items(given)
            for column in self._row.wrong(
                row or dict.fromkeys(self._row.keys or range(self._row.count)), expected[key] or ()
            )
        ]
        counting = "" if self._rows.keys and self._row.keys else " counting from 1"
        share = f"{len(wrong):,} of {cells:,} cells"
        return f"Wrong in {share}, as [row, column]{counting}: {some(wrong)}."

    def misfit(self, solution: Any) -> str:
        rows = (row for _, row in items(solution)) if is_container(solution) else ()
        return next(filter(None, (first_misfit(self.of, r) for r in rows if is_container(r))), "")


def read_all(of: Kind, entries: list[Any]) -> list[Any]:
    """An entry that cannot be read is a gap, unless none can be."""
    read: list[Any] = []
    trouble = None
    for entry in entries:
        try:
            read.append(of.read(entry))
        except Unreadable as error:
            read.append(None)
            trouble = trouble or error
    if trouble and all(entry is None for entry in read):
        raise trouble
    return read


def first_misfit(of: Kind, entries: Any) -> str:
    unusual = (entry for _, entry in items(entries) if isinstance(entry, (list, dict)))
    return next(filter(None, map(of.misfit, unusual)), "")


def listed(labels: tuple[str, ...], most: int = 30) -> str:
    shown = [label.strip() or "a blank" for label in labels]
    return ", ".join(shown if len(shown) <= most else [*shown[:3], "…", shown[-1]])


def _unlabelled(rows: Any, labels: tuple[str, ...], width: int) -> Any:
    """Rows without the column that lists their labels in order, if they have one."""
    lines = in_order(rows)
    if not all(is_container(line) and len(line) == width + 1 for line in lines):
        return rows
    firsts = [next(iter(items(line))) for line in lines]
    if tuple(cell for _, cell in firsts) != labels:
        return rows
    return [without(line, name) for line, (name, _) in zip(lines, firsts)]


def _axis(of: Kind, axis: Labels | Size) -> Vector:
    return Vector(of, size=axis) if isinstance(axis, int) else Vector(of, labels=axis)  # type: ignore[arg-type]


def _is_turned(value: Any) -> bool:
    return isinstance(value, dict) and "transposed" in value
