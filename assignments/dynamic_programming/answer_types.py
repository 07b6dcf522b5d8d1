"""Tables of scores, alignments and structures, as students write them. Handouts carry these."""

# Students may run Python 3.9, whose zip cannot be strict.
# ruff: noqa: B905

import re
from dataclasses import dataclass
from typing import Any

from biograde import AnswerType, Letters, Matrix, Unreadable, Vector


@dataclass(frozen=True)
class ScoreTable(Matrix):
    """A table whose border is right without any work, and so earns no share of the points."""

    def takes_work(self, i: int, j: int) -> bool:
        return i > 0 and j > 0

    def listed(self, value: Any, first: int = 0) -> Any:
        """A recursion's dict of cells, keyed `(i, j)`, becomes a list of rows."""
        if not isinstance(value, dict) or not all(re.fullmatch(r"-?\d+,-?\d+", k) for k in value):
            return value
        rows, columns = (range(first, first + axis.count) for axis in (self._rows, self._row))
        return [[value.get(f"{i},{j}") for j in columns] for i in rows]

    def read(self, value: Any) -> Any:
        return super().read(self.listed(value))

    def differences(self, given: Any, expected: Any) -> str:
        """One slip spoils many later cells. The figure shows where it was made."""
        return ""

    def credit(self, given: Any, expected: Any) -> float:
        """A mere guess gets many cells right, so a wrong cell cancels two right ones."""
        share = super().credit(given, expected)
        if share in (0, 1):
            return share
        right = [
            bool(row) and row[j] is not None and self.of.credit(row[j], wanted)
            for i, (row, cells) in enumerate(zip(*map(self._upright, (given, expected))))
            for j, wanted in enumerate(cells)
            if self.takes_work(i, j)
        ]
        return share * max(0.0, 3 * sum(right) / max(1, len(right)) - 2)


@dataclass(frozen=True)
class InnerTable(ScoreTable):
    """A table without its row 0 and column 0. If they are there, they may hold anything."""

    def takes_work(self, i: int, j: int) -> bool:
        return True

    def read(self, value: Any) -> Any:
        value, height, width = self.listed(value, first=1), self._rows.count, self._row.count
        try:
            return super().read(value)
        except Unreadable as error:
            try:
                whole = Matrix(self.of, height + 1, width + 1).read(value)
            except Unreadable:
                raise error from None
        lines = whole["transposed"] if isinstance(whole, dict) else whole
        return super().read([line and line[1:] for line in lines[1:]])


@dataclass(frozen=True)
class Tables(Vector):
    """Several tables. Each is shown, and can be typed, below its name."""

    def read(self, value: Any) -> Any:
        if isinstance(value, str):
            _, *pieces = re.split(r"(?m)^[ \t]*([A-Za-z])\b[ \t]*[:=]?", value)
            value = dict(zip(pieces[::2], pieces[1::2])) or re.split(r"\n\s*\n", value.strip())
        return super().read(value)

    def show(self, value: Any) -> str:
        shown = ("?" if table is None else self.of.show(table) for table in value.values())
        return "\n\n".join(f"{name}:\n{table}" for name, table in zip(value, shown))


@dataclass(frozen=True)
class Triangle(ScoreTable):
    """A square table of which only the cells with j - i above `band` need filling."""

    band: Any = 0

    def takes_work(self, i: int, j: int) -> bool:
        return bool(j - i > self.band)

    def credit(self, given: Any, expected: Any) -> float:
        """Short stretches can be folded by eye. The cell for the whole one cannot."""
        return super().credit(given, expected) * (1 if given[0][-1] == expected[0][-1] else 0.5)

    def read(self, value: Any) -> Any:
        size = self._rows.count
        if isinstance(value, list) and all(
            isinstance(row, list) and len(row) == size - i for i, row in enumerate(value)
        ):
            value = [[0] * i + row for i, row in enumerate(value)]
        return [
            [
                0 if j < i or (cell is None and not self.takes_work(i, j)) else cell
                for j, cell in enumerate(row or [None] * size)
            ]
            for i, row in enumerate(super().read(value))
        ]


@dataclass(frozen=True)
class Aligned(AnswerType):
    """The two rows of an alignment of `sequences`; if it is `local`, of a piece of each."""

    sequences: Any
    local: bool = False

    def describe(self) -> str:
        return "the alignment's two rows, as a pair of strings with `-` for each gap position"

    def read(self, value: Any) -> list[str]:
        readings = [rows for rows in self._readings(value) if len(rows) == 2]
        if not readings or not re.fullmatch(r"[A-Z*-]*", "".join(readings[0])):
            raise Unreadable('Expected the two rows of an alignment, such as ("AC-T", "A-GT").')
        either_way = [each for rows in readings for each in (rows, rows[::-1])]
        return next((rows for rows in either_way if not self.flaw(rows)), readings[0])

    def _readings(self, value: Any) -> list[list[str]]:
        """As rows, and as columns. Two columns look just like two rows."""
        if isinstance(value, str):
            value = re.split(r"[\n,;/]" if re.search(r"[\n,;/]", value.strip()) else r"\s+", value)
            value = [line.strip("()[]'\" \r") for line in value if re.search(r"[A-Za-z]", line)]
            if len(value) % 2 == 0:  # A long alignment is shown in blocks of two lines.
                value = ["".join(value[0::2]), "".join(value[1::2])]
        entries = value.values() if isinstance(value, dict) else value
        # A score may come with the rows.
        items = [item for item in entries if not isinstance(item, (int, float))]
        if len(items) == 1 and isinstance(items[0], list) and len(items[0][0]) != 1:
            return self._readings(items[0])
        rows = [re.sub(r"[_.~–—−]", "-", "".join("".join(item).split())).upper() for item in items]
        if all(len(row) == 2 for row in rows) and rows:
            return [rows, ["".join(letters) for letters in zip(*rows)]]
        return [rows]

    def flaw(self, value: list[str]) -> str:
        top, bottom = value
        if len(top) != len(bottom):
            return f"Its rows must be equally long, but have {len(top)} and {len(bottom)} places."
        if ("-", "-") in zip(top, bottom):
            return "One of its columns has a gap in both rows."
        if not (which := self._misspelt(value)):
            return ""
        if not self._misspelt([top[::-1], bottom[::-1]]):
            return "Its rows spell the sequences backwards."
        piece = "a piece of " * self.local
        return f"Without its gaps, the {which} row must spell {piece}the {which} sequence."

    def _misspelt(self, rows: list[str]) -> str:
        for which, row, sequence in zip(("first", "second"), rows, self.sequences):
            letters = row.replace("-", "")
            if letters not in sequence or not (self.local or letters == sequence):
                return which
        return ""

    def show(self, value: list[str]) -> str:
        top, bottom = value
        starts = range(0, max(len(top), len(bottom)), 80)
        return "\n\n".join(f"{top[at : at + 80]}\n{bottom[at : at + 80]}" for at in starts)


@dataclass(frozen=True)
class Brackets(Letters):
    """A structure with one mark for each of `size` bases."""

    alphabet: str = "(.)"
    size: Any = 0

    def describe(self) -> str:
        return f"a string of {self.size} dots and round brackets"

    def read(self, value: Any) -> str:
        if isinstance(value, list):  # The number of pairs may come with the structure.
            value = [item for item in value if not isinstance(item, (int, float))] or value
        return super().read(value)

    def flaw(self, value: str) -> str:
        if len(value) != self.size:
            return f"It has {len(value)} marks, but the RNA has {self.size} bases."
        depth = 0
        for position, mark in enumerate(value):
            depth += (mark == "(") - (mark == ")")
            if depth < 0:
                return f"The bracket at position {position}, counting from 0, closes no pair."
        return "It opens more brackets than it closes." if depth else ""
