"""Tables whose rows have labels, and whose columns have names and types."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from .arrays import listed, read_all
from .kind import NEARLY, Kind, Labels, Unreadable, names, not_a, some, tally
from .labels import (
    Matcher,
    is_container,
    is_numbered,
    items,
    respelled,
)
from .plain import key_text

_SHOWN_ROWS = 20


@dataclass(frozen=True)
class DataFrame(Kind):
    """It reads as a dict of rows, each a dict of cells. A gap is None."""

    columns: Mapping[str, Kind]
    rows: Labels | None = None
    """The labels of the rows. Without them, which rows there are is part of the answer."""
    key: str = ""
    """What a row's label is called, such as "gene"."""
    gaps: bool = False
    """Whether a cell of the right answer may be empty, or NaN."""
    more_rows: bool = False
    """Whether a table may have rows besides `rows`. They are not marked."""
    nested = True

    def __post_init__(self) -> None:
        if not isinstance(self.columns, Mapping) or not self.columns or self.key in self.columns:
            raise TypeError('give each column but the key a type, as in DataFrame({"n": Number()})')
        object.__setattr__(self, "columns", dict(self.columns))

    @cached_property
    def _match(self) -> Matcher:
        return Matcher(names(self.rows))

    def read(self, value: Any) -> dict[str, dict[str, Any]]:
        if not is_container(value):
            raise not_a(self.describe(), value)
        if not value and self.rows is None:
            return {}
        index, rows = self._records(value)
        named = self._named(rows[0])
        if not named:
            raise Unreadable(f"The table has none of the columns {listed(tuple(self.columns))}.")
        found = self._labelled(index, rows)
        labels = [*names(self.rows), *(() if self.more_rows and self.rows else found)]
        table: dict[str, dict[str, Any]] = {label: {} for label in labels if label in found}
        for column, kind in self.columns.items():
            cells = [found[label].get(named.get(column)) for label in table]
            try:
                cells = read_all(kind, cells)
            except Unreadable:
                cells = [None] * len(cells)
            for row, cell in zip(table.values(), cells):
                row[column] = cell
        return table

    def _named(self, row: Any) -> dict[str, str]:
        """What the student calls each column. Its own name goes before any other spelling."""
        match = Matcher(tuple(self.columns))
        near = {column: name for name in row if (column := match(name)) and name[1:] != column}
        return near | {name: name for name in row if name in self.columns}

    def _records(self, value: Any) -> tuple[list[str] | None, list[dict[str, Any]]]:
        """The index, if there is one, and each row by the names of its columns."""
        lines = [line for _, line in items(value)]
        if not lines:
            raise Unreadable("The table has no rows.")
        by_row = isinstance(lines[0], dict) and self._named(lines[0])
        if isinstance(value, dict) and not by_row and self._named(value):
            columns = {name: dict(items(c)) for name, c in value.items() if is_container(c)}
            places = dict.fromkeys(place for column in columns.values() for place in column)
            value = {str(p): {name: c.get(p) for name, c in columns.items()} for p in places}
            if not value:
                raise Unreadable("The table has no rows.")
        rows = [self._record(line) for _, line in items(value)]
        return list(value) if isinstance(value, dict) else None, rows

    def _record(self, line: Any) -> dict[str, Any]:
        if isinstance(line, dict) and is_container(line):
            return line
        cells, columns = line if isinstance(line, list) else [line], list(self.columns)
        if len(cells) not in (len(columns), len(columns) + 1):
            raise Unreadable(f"Expected the columns {listed(tuple(columns))}, by these names.")
        return dict(zip([self.key, *columns][-len(cells) :], cells))

    def _labelled(self, index: list[str] | None, rows: list[dict[str, Any]]) -> dict[str, Any]:
        labels = self._labels(index, rows)
        if self.rows is not None:
            labels = [self._match(label) or label for label in labels]
        found = dict(zip(labels, rows))
        if len(found) < len(rows):
            twice = [label for label, count in Counter(labels).items() if count > 1]
            raise Unreadable(f"The table has more than one row for {some(twice)}.")
        return found

    def _labels(self, index: list[str] | None, rows: list[dict[str, Any]]) -> list[str]:
        """They stand in the key's column, the index or another column; or the order gives them."""
        taken = self._named(rows[0]).values()
        others = {n: [row.get(n) for row in rows] for n in rows[0] if n not in taken}
        texts = [cells for cells in others.values() if all(isinstance(c, str) for c in cells)]
        keys = [cells for name, cells in others.items() if name.lower() == self.key.lower()]
        numbered = index is None or is_numbered(index)
        candidates = [*keys, *texts, index] if numbered else [*keys, index, *texts]
        for cells in filter(None, candidates):
            labels = list(map(key_text, cells))
            if self.rows is None:
                if cells is index or cells in keys or len(set(labels)) == len(labels):
                    return labels
            elif 2 * len(set(map(self._match, labels)) - {None}) > min(
                len(rows), len(names(self.rows))
            ):
                return labels
        if self.rows is not None and numbered and len(rows) == len(names(self.rows)):
            places = list(map(int, index)) if index else list(range(len(rows)))
            by_place = dict(zip(sorted(places), names(self.rows)))
            return [by_place[place] for place in places]
        raise Unreadable(
            f"Cannot tell which row is which. Put the {self._label} in the index or a column."
        )

    @property
    def _label(self) -> str:
        return self.key or "label"

    def _compare(self, given: Any, expected: Any) -> tuple[dict[str, dict[str, float]], list[str]]:
        """The credit of each cell in the rows that belong, by column, and the other rows."""
        meant = respelled(given, expected)
        pairs = [
            (key, row, expected[meant[key]]) for key, row in given.items() if meant[key] in expected
        ]
        credits = {
            column: {
                key: float(row[column] is wanted[column])
                if row[column] is None or wanted[column] is None
                else kind.credit(row[column], wanted[column])
                for key, row, wanted in pairs
            }
            for column, kind in self.columns.items()
        }
        return credits, [key for key in given if meant[key] not in expected]

    def credit(self, given: Any, expected: Any) -> float:
        credits, extra = self._compare(given, expected)
        rights = {column: sum(each.values()) for column, each in credits.items()}
        if not extra and all(right == len(expected) for right in rights.values()):
            return 1.0
        shares = []
        for column, right in rights.items():
            luck = self._luck(column, expected) if 0 < right - len(extra) < len(expected) else 0
            shares.append(max(0, right - len(extra) - luck) / max(1, len(expected) - luck))
        return min(NEARLY, sum(shares) / len(shares))

    def _luck(self, column: str, expected: Any) -> int:
        """How many cells one value in every row would get right."""
        kind, cells = self.columns[column], (row[column] for row in expected.values())
        most = max(Counter(c if c is None else kind.show(kind.rounded(c)) for c in cells).values())
        return most if 1 < most < len(expected) else 0

    def describe(self) -> str:
        columns = "; ".join(f"`{name}`, {kind.describe()}" for name, kind in self.columns.items())
        rows = (
            f"a row for each {self._label}"
            if self.rows is None
            else (f"{len(names(self.rows)):,} rows ({listed(names(self.rows))})")
        )
        rows = "at least " * (self.more_rows and self.rows is not None) + rows
        return (
            f"a DataFrame with {rows}, in any order, and each row's {self._label} in the index or "
            f"in a column. Its columns are {columns}" + ". A cell with no value is NaN" * self.gaps
        )

    def show(self, value: Any) -> str:
        """The first rows, laid out as pandas does."""
        lines = [["", *self.columns]]
        for label, row in list(value.items())[:_SHOWN_ROWS]:
            cells = ((row[column], kind) for column, kind in self.columns.items())
            lines.append([label, *("NaN" if v is None else kind.show(v) for v, kind in cells)])
        first, *widths = (max(map(len, column)) for column in zip(*lines))
        shown = [
            "  ".join([label.ljust(first), *map(str.rjust, cells, widths)])
            for label, *cells in lines
        ]
        more = len(value) - _SHOWN_ROWS
        return "\n".join(shown + [f"… and {more:,} more"] * (more > 0))

    def rounded(self, value: Any) -> Any:
        return {
            label: {c: v if v is None else self.columns[c].rounded(v) for c, v in row.items()}
            for label, row in value.items()
        }

    def flaw(self, value: Any) -> str:
        if self.rows is not None:
            if missing := [label for label in names(self.rows) if label not in value]:
                return f"There is no row for {some(missing)}."
            if len(value) > len(labels := set(names(self.rows))):
                extra = [key for key in value if key not in labels]
                return f"There should be no row for {some(extra)}."
        for column, kind in self.columns.items():
            gaps = [label for label, row in value.items() if row[column] is None]
            if gaps and len(gaps) == len(value) and (len(gaps) > 1 or not self.gaps):
                return f"There is no column {column} in which each cell is {kind.describe()}."
            if gaps and not self.gaps:
                return f"In {column}, there is no readable value for {some(gaps)}."
        return ""

    def differences(self, given: Any, expected: Any) -> str:
        credits, extra = self._compare(given, expected)
        found = tally("rows", len(expected), len(expected) - len(given) + len(extra), extra)
        for column, each in credits.items():
            if wrong := [key for key, credit in each.items() if credit < 1]:
                found += (
                    f"{column} is wrong in {len(wrong):,} of {len(each):,} rows: {some(wrong)}. "
                )
        return found.strip()

    def misfit(self, solution: Any) -> str:
        if len(set(names(self.rows))) < len(names(self.rows)):
            return "has row labels that repeat. Make them distinct, or use a Matrix"
        return ""
